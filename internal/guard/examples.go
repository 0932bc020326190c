package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

// Try checks a rule's examples, without running them, and reports those that
// come out wrong. The rule is switched on for the purpose, whatever the settings.
func (g Guard) Try(ctx context.Context, r *rule.Rule) error {
	origins := g.Config.Settings.Origins
	g.Config.Settings = policy.Defaults()
	g.Config.Settings.Origins, g.Config.Settings.EnabledGroups = origins, []string{r.Group}

	var failures []error
	for i, line := range slices.Concat(r.Match, r.NoMatch) {
		a, err := g.Check(ctx, Request{Line: line, VerdictOnly: true})
		reported := slices.ContainsFunc(a.Findings, func(f policy.Finding) bool { return f.Rule.ID == r.ID })
		switch wanted := i < len(r.Match); {
		case err != nil:
			failures = append(failures, fmt.Errorf("rule %s: %q: %w", r.ID, line, err))
		case wanted && !reported:
			failures = append(failures, fmt.Errorf("rule %s is not reported for %q", r.ID, line))
		case !wanted && reported:
			failures = append(failures, fmt.Errorf("rule %s is reported for %q", r.ID, line))
		}
	}
	return errors.Join(failures...)
}
