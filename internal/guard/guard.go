// Package guard checks a command line. [Guard.Check] is the only way that any
// front end gets an answer, so a person, a script and an agent get the same one.
//
// The line is traced into a plan. Rules are matched against the plan, the plan
// is measured into a ledger, and the policy decides. Nothing on the line is ever
// run. An error is never a pass.
package guard

import (
	"context"
	"fmt"
	"slices"

	"shellfirm/internal/config"
	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/policy/surroundings"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/trace"
	"shellfirm/internal/undo"
)

// Guard checks lines as they would run on one host, under one configuration.
type Guard struct {
	Host   host.Host
	Config config.Config
	// Installed lists the program and the files that hold its hooks. An agent's line needs it.
	Installed func(host.Host) []policy.Protected
	// Checkpointed, if set, is told of each entry that a checkpoint adds to the undo store.
	Checkpointed func(undo.Summary)
}

// Check assesses a line, under the team policies of every directory that it
// works in as well. Input past a limit gives a [*shell.LimitError].
func (g Guard) Check(ctx context.Context, request Request) (Assessment, error) {
	view := disk.NewView(g.Host)
	plan, err := trace.Plan(ctx, view, request.traced())
	if err != nil {
		return Assessment{}, err
	}
	a, err := g.assess(ctx, view, request, plan)
	if err != nil || request.Dialect != "" || request.Caller != policy.Agent || !shell.MayDifferInZsh(request.Line) {
		return a, err
	}

	request.Dialect = shell.Zsh
	zshPlan, err := trace.Plan(ctx, view, request.traced())
	if err != nil || sameCommands(plan, zshPlan) {
		return a, err
	}
	inZsh, err := g.assess(ctx, view, request, zshPlan)
	if err != nil || slices.Compare(gravity(inZsh), gravity(a)) > 0 {
		inZsh.Notes = append(inZsh.Notes, "The line was read as zsh, which may be the shell that runs it.")
		return inZsh, err
	}
	return a, nil
}

// assess judges one reading of a line.
func (g Guard) assess(ctx context.Context, view disk.View, request Request, plan effect.Plan) (Assessment, error) {
	a := Assessment{Line: request.Line, Dir: g.Host.Dir, Plan: plan, View: view}
	if plan.ParseError != nil {
		a.Notes = append(a.Notes, fmt.Sprintf("The line does not parse (%v), so it was checked as well as it could be.", plan.ParseError))
	}

	if plan.CutShort {
		a.Notes = append(a.Notes, "Not all of what the line runs was read, since its files are too long or too deeply nested.")
	}
	matches, err := g.match(ctx, view, request, &a)
	if err != nil {
		return Assessment{}, err
	}
	settings := g.Config.Settings
	a.Origins = settings.Origins
	// Some rules count only if something is lost, so those are measured whatever the settings say.
	dependsOnLoss := slices.ContainsFunc(matches, func(m rule.Match) bool { return m.IfLost && settings.Active(m.Rule) })
	needed := dependsOnLoss || (request.Hook || request.Preview) && settings.Undo.Enabled && undo.Applies(plan)
	var measured measurement
	if detailed := len(a.Findings) > 0 && (!request.VerdictOnly || settings.AllowsRecoverable()); detailed || needed {
		measured = g.measure(ctx, view, request, a, settings.BlastRadius && detailed || needed)
		if a.Ledger = measured.ledger; dependsOnLoss {
			a.Selection = settings.Select(slices.DeleteFunc(matches, measured.losesNothing), request.Caller)
		}
		measured.attach(&a, settings.BlastRadius)
	}
	if request.Hook && settings.Undo.Enabled && (needed || request.Caller == policy.Agent) {
		a.Undo = g.draft(view, request, plan, measured.ledger)
	}
	if request.Caller == policy.Agent {
		if len(g.Config.Errors) > 0 && !a.DenyListed() {
			return Assessment{}, g.Config.Errors[0]
		}
		g.protect(ctx, view, request, plan, &a.Selection)
	}
	settings.StandInForLostChecks(&a.Selection, plan)
	a.noteListed(settings.Precious)

	switch {
	case request.VerdictOnly:
	case len(a.Findings) > 0:
		a.Context = surroundings.Detect(ctx, view, settings, a.Findings)
	default: // The audit log has the context of a skipped line too.
		a.Context = surroundings.Detect(ctx, view, settings, a.Minor)
	}
	g.decide(ctx, view, request, &a, measured.ledger)
	if a.DenyListed() {
		a.OwnDenyList = g.Config.DenyListPlaces()
	}
	if request.Caller == policy.Person && a.Verdict.Action == policy.Ask && !request.Preview {
		a.Remedies = remedies(view, settings, a, request.Hook)
	}
	return a, nil
}

// match applies the rules, and selects among their matches. It adds the team policies that the line reaches to the configuration.
func (g *Guard) match(ctx context.Context, view disk.View, request Request, a *Assessment) ([]rule.Match, error) {
	plan := a.Plan
	g.reach(view, a)
	outcome := rule.MatchBuiltin(plan).Join(rule.MatchCustom(plan, g.Config.Custom))
	regexes, unfinished := rule.MatchRegexes(ctx, g.Config.Regexes, g.Host, request.Line, plan)

	settings := &g.Config.Settings
	matches := withoutUnsure(slices.Concat(outcome.Matches, regexes))
	// Looking up ids takes time, and no ban could apply to a line that matches nothing.
	if len(matches) > 0 || g.Config.MayHaveDeadBans() {
		dead, faults := g.Config.DeadBans()
		settings.Faults, a.Mistakes = slices.Concat(settings.Faults, faults), append(a.Mistakes, dead...)
		for _, problem := range dead {
			a.Notes = append(a.Notes, fmt.Sprintf("This does not apply as it is written: %v (%s).", problem, problem.Fix))
		}
	}
	branches := surroundings.BranchFinder{View: view, Assumed: request.branch}
	settings.Team = settings.Team.ForLine(matches, func(m rule.Match) policy.BranchSet { return branches.Of(ctx, m) })
	a.Excuses, a.Selection = outcome.Excuses, settings.Select(matches, request.Caller)
	// A slow check in a nested policy must not turn a deny into a mere error.
	if unfinished != nil && !a.DenyListed() {
		return nil, unfinished
	}
	return matches, nil
}
