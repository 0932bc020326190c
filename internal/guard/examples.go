package guard

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/config"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/printable"
)

// Trial is what came of the examples in one file.
type Trial struct {
	Examples int
	// Failures are the examples that came out wrong, and Untried the checks and bans that have none, both by line.
	Failures, Untried []*config.Problem
}

// Try checks the examples that a file gives for its checks and bans, without running them.
// Those of a policy are taken to be typed in its folder.
func (g Guard) Try(ctx context.Context, file config.File) (trial Trial) {
	if file.Kind == config.PolicyFile {
		g.Host.Dir = path.Dir(file.Path)
	}
	add := func(subject string, source config.Source, failures []*config.Problem) {
		trial.Examples, trial.Failures = trial.Examples+len(source.Examples), append(trial.Failures, failures...)
		if len(source.Examples) == 0 {
			trial.Untried = append(trial.Untried, &config.Problem{Path: source.Path, Line: source.Line, Message: subject + " has no example"})
		}
	}
	for _, check := range g.Config.Checks {
		if check.Path == file.Path {
			add("the check "+check.Rule.ID, check.Source, g.TryCheck(ctx, check))
		}
	}
	for _, ban := range g.Config.Bans {
		if ban.Path == file.Path {
			add("the ban on "+ban.ID, ban.Source, g.tryBan(ctx, ban))
		}
	}
	byLine := func(a, b *config.Problem) int { return cmp.Compare(a.Line, b.Line) }
	slices.SortStableFunc(trial.Failures, byLine)
	slices.SortStableFunc(trial.Untried, byLine)
	return trial
}

// TryCheck returns a problem for each example of a check that comes out wrong.
// The check is switched on for the purpose, whatever the settings.
func (g Guard) TryCheck(ctx context.Context, check config.Check) []*config.Problem {
	g = g.withDefaults()
	g.Config.Settings.EnabledGroups = []string{check.Rule.Group}
	return g.try(ctx, check.Source, "", check.Rule.ID, "match", func(f policy.Finding) bool { return f.Rule.ID == check.Rule.ID })
}

// tryBan does the same for a ban, which must itself refuse a line: another ban does not count.
// An example that names no branch is taken to be on one that the ban covers.
func (g Guard) tryBan(ctx context.Context, ban config.Ban) []*config.Problem {
	g = g.withDefaults()
	g.Config.Settings.Team.Bans = []policy.Ban{ban.Ban}
	covered := ""
	if len(ban.OnBranches) > 0 {
		covered = strings.Replace(ban.OnBranches[0], "*", "example", 1)
	}
	return g.try(ctx, ban.Source, covered, "the ban on "+ban.ID, "refuse", func(f policy.Finding) bool {
		return slices.ContainsFunc(f.Bans, func(other policy.Ban) bool { return other.Place == ban.Place })
	})
}

// withDefaults keeps the checks and the precious paths, and drops every other setting.
func (g Guard) withDefaults() Guard {
	old := g.Config.Settings
	g.Config.Settings = policy.Defaults()
	g.Config.Settings.Origins, g.Config.Settings.Precious = old.Origins, old.Precious
	return g
}

// try checks examples on the branch that each names, or else on a given one. What the repository has checked out plays no part.
func (g Guard) try(ctx context.Context, source config.Source, branch, subject, verb string, hits func(policy.Finding) bool) (failures []*config.Problem) {
	for _, example := range source.Examples {
		on := cmp.Or(example.Branch, branch)
		a, err := g.Check(ctx, Request{Line: example.Command, VerdictOnly: true, branch: &policy.BranchSet{Names: []string{on}}})
		if err == nil && slices.ContainsFunc(a.Findings, hits) == example.Matches {
			continue
		}
		expected := fmt.Sprintf("to %s %q", verb, example.Command)
		if !example.Matches {
			expected = "not " + expected
		}
		if on != "" {
			expected += " on branch " + on
		}
		message := fmt.Sprintf("expected %s %s, but %s", subject, expected, outcome(a, err))
		failures = append(failures, &config.Problem{Path: source.Path, Line: example.Line, Message: message})
	}
	return failures
}

// outcome says what became of an example.
func outcome(a Assessment, err error) string {
	var ids []string
	for _, finding := range a.Findings {
		ids = append(ids, finding.Rule.ID)
	}
	switch {
	case err != nil:
		return "it cannot be checked: " + err.Error()
	case len(ids) == 0:
		return "it matches no check"
	case a.DenyListed():
		return "it is refused as " + printable.Series(ids)
	}
	return "it is reported as " + printable.Series(ids)
}
