// Package guard checks a command line. [Guard.Check] is the only way that any
// front end gets an answer, so a person, a script and an agent get the same one.
//
// The line is read into commands, the commands are matched against rules, the
// settings select among the matches, those are measured, and the policy decides.
// Nothing on the line is ever run. An error is never a pass.
package guard

import (
	"context"

	"shellfirm/internal/config"
	"shellfirm/internal/policy"
	"shellfirm/internal/policy/surroundings"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/host"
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
	if g, line, err = g.adoptPolicies(ctx, request, line); err != nil {
		return Assessment{}, err
	}
	settings, commands := g.Config.Settings, line.commands()
	a := Assessment{Line: request.Line, Steps: line.steps, Notes: line.notes}

	custom, unfinished := rule.MatchRegexes(ctx, g.Config.Regexes, g.Host, request.Line, commands)
	a.Selection = settings.Select(append(line.matches, custom...), request.Caller)
	// A slow check in a nested policy must not turn a deny into a mere error.
	if unfinished != nil && !a.DenyListed() {
		return Assessment{}, unfinished
	}

	switch {
	case len(a.Findings) > 0 && (!request.VerdictOnly || settings.AllowsRecoverable()):
		g.measure(ctx, request, line, a.Findings)
		a.Context = surroundings.Detect(ctx, g.Host, settings, a.Findings, commands)
	case len(a.Minor) > 0 && !request.VerdictOnly: // The audit log has the context of a skipped line too.
		a.Context = surroundings.Detect(ctx, g.Host, settings, a.Minor, commands)
	}

	a.Verdict = settings.Decide(a.Selection, a.Context, request.Caller)
	if request.Caller == policy.Agent {
		g.refuseTampering(&a)
	}
	return a, nil
}
