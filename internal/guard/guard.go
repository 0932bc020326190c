// Package guard checks a command line. [Guard.Check] is the only way that any
// front end gets an answer, so a person, a script and an agent get the same one.
//
// The line is read into commands, the commands are matched against rules, the
// settings select among the matches, those are measured, and the policy decides.
// Nothing on the line is ever run. An error is never a pass.
package guard

import (
	"context"
	"fmt"

	"shellfirm/internal/config"
	"shellfirm/internal/host"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/surroundings"
)

// Guard checks lines as they would run on one host, under one configuration.
type Guard struct {
	Host   host.Host
	Config config.Config
}

// Check assesses a line, under the team policies of every directory that it
// works in as well. Input past a limit gives a [*shell.LimitError].
func (g Guard) Check(ctx context.Context, request Request) (Assessment, error) {
	line, err := g.read(ctx, request, rule.NewCatalogue(g.Config.Custom), asWritten)
	if err != nil {
		return Assessment{}, err
	}
	typed := g.Config
	g.Config = typed.Reaching(line.dirsBeside(g.Host.Dir)...)
	if len(g.Config.Custom) > len(typed.Custom) {
		if line, err = g.read(ctx, request, rule.NewCatalogue(g.Config.Custom), asWritten); err != nil {
			return Assessment{}, err
		}
	}
	custom, unfinished := rule.MatchRegexes(ctx, g.Config.Regexes, g.Host, request.Line, line.commands())

	settings := g.Config.Settings
	a := Assessment{Line: request.Line, Steps: line.steps}
	a.Selection = settings.Select(append(line.matches, custom...), request.Caller)
	// A slow check in a nested policy must not turn a deny into a mere error.
	if unfinished != nil && !a.DenyListed() {
		return Assessment{}, unfinished
	}
	if err := line.shell.ParseError(); err != nil {
		a.Notes = append(a.Notes, fmt.Sprintf("The line does not parse (%v), so it was checked as well as it could be.", err))
	}
	if mistakes := g.Config.Errors[len(typed.Errors):]; len(mistakes) > 0 {
		a.Notes = append(a.Notes, fmt.Sprintf("Only the sound parts of a team policy were applied (%v).", mistakes[0]))
	}
	if len(a.Findings) > 0 && (!request.VerdictOnly || settings.AllowsRecoverable()) {
		g.measure(ctx, request, line, a.Findings)
		a.Context = surroundings.Detect(ctx, g.Host, settings, a.Findings, line.commands())
	} else if !request.VerdictOnly { // The audit log has the context of a skipped line too.
		a.Context = surroundings.Detect(ctx, g.Host, settings, a.Minor, line.commands())
	}
	a.Verdict = settings.Decide(a.Selection, a.Context, request.Caller)
	if request.Caller == policy.Agent {
		g.refuseTampering(&a)
	}
	return a, nil
}
