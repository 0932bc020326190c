package guard

import (
	"cmp"
	"slices"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/selfguard"
)

// refuseTampering overrules the verdict on an agent's line that would change
// the guard itself. It comes after the settings have had their say, because
// they are among what it protects.
func (g Guard) refuseTampering(a *Assessment) {
	watch := selfguard.New(g.Host, g.Config.Files)
	var changed []selfguard.Asset
	for _, step := range a.Steps {
		asset, changes := watch.Changes(step.Command, step.Ops, step.mayChange)
		if !changes || slices.Contains(changed, asset) {
			continue
		}
		changed = append(changed, asset)
		r := asset.Rule()
		a.Findings = append(a.Findings, policy.Finding{Rule: r, Matches: []rule.Match{{Rule: r, Command: step.Command}}})
	}
	if len(changed) == 0 {
		return
	}
	slices.SortStableFunc(a.Findings, func(a, b policy.Finding) int { return cmp.Compare(b.Rule.Severity, a.Rule.Severity) })
	a.Verdict = policy.Verdict{
		Action:       policy.Deny,
		Challenge:    a.Verdict.Challenge,
		DenialReason: "An agent may not change its own guard",
	}
}
