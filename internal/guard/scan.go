package guard

import (
	"context"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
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
	settings := g.Config.Settings
	builtin := slices.DeleteFunc(rule.MatchBuiltin(plan).Matches, func(m rule.Match) bool {
		return m.IfLost || !settings.Denies(m.Rule.ID) && ordinary(plan, m)
	})
	matches := slices.Concat(builtin, rule.MatchCustom(plan, g.Config.Custom).Matches, regexes)
	return Assessment{Line: script.Text.Text, Plan: plan, Selection: settings.Select(matches, policy.Person)}, nil
}
