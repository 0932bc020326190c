package guard

import (
	"context"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/policy/surroundings"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/trace"
)

// Scan judges a script by rule alone, as it might run on any machine. A match of a built-in
// rule is left out if ordinary holds for it, unless it is on a deny list.
func (g Guard) Scan(ctx context.Context, script shell.Script, env *shell.Env, ordinary func(effect.Plan, rule.Match) bool) (Assessment, error) {
	plan, err := trace.Script(ctx, script, env)
	if err != nil {
		return Assessment{}, err
	}
	regexes, err := rule.MatchRegexes(ctx, g.Config.Regexes, host.Host{}, script.Text.Text, plan)
	if err != nil {
		return Assessment{}, err
	}
	var steps []*effect.Step // A regex check may bring a step of its own.
	byStep := map[*effect.Step][]rule.Match{}
	for _, m := range slices.Concat(rule.MatchBuiltin(plan).Matches, rule.MatchCustom(plan, g.Config.Custom).Matches, regexes) {
		if byStep[m.Step] = append(byStep[m.Step], m); len(byStep[m.Step]) == 1 {
			steps = append(steps, m.Step)
		}
	}
	a := Assessment{Line: script.Text.Text, Plan: plan}
	branches := surroundings.BranchFinder{Assumed: &policy.BranchSet{Unknown: true}} // A script may be run on any.
	// Each command is judged alone, since a ban may be in force for one push and not for the next.
	for _, step := range steps {
		settings := g.Config.Settings
		settings.Team = settings.Team.ForLine(byStep[step], func(m rule.Match) policy.BranchSet { return branches.Of(ctx, m) })
		matches := slices.DeleteFunc(byStep[step], func(m rule.Match) bool {
			return settings.Origins[m.Rule] == policy.FromCatalogue && (m.IfLost || !settings.Denies(m.Rule.ID) && ordinary(plan, m))
		})
		a.Findings = append(a.Findings, settings.Select(matches, policy.Person).Findings...)
	}
	return a, nil
}
