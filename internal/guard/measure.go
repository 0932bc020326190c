package guard

import (
	"context"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/docker"
	"shellfirm/internal/loss/files"
	"shellfirm/internal/loss/kube"
	"shellfirm/internal/loss/repo"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/trace"
)

func measurers() []loss.Measurer {
	return []loss.Measurer{files.Measurer, repo.Measurer, docker.Measurer, kube.Measurer}
}

// measure gives each finding its scope and, unless the settings say not to, makes the ledger.
//
// A finding whose target is unknown is measured on a second plan, in which all that is unknown is
// empty, as "$DIR/"* turns out to be /*. That guess never goes into the line's own ledger.
func (g Guard) measure(ctx context.Context, view disk.View, request Request, a *Assessment) {
	line := loss.Line{View: view, Plan: a.Plan, Rebuildable: g.Config.Settings.RebuildableFolders}
	guess := line
	guessed := sync.OnceValue(func() []rule.Match {
		traced := request.traced()
		traced.AssumeEmpty = true
		guess.Plan, _ = trace.Plan(ctx, view, traced) // Without it there is only no number.
		return rule.MatchBuiltin(guess.Plan).Join(rule.MatchCustom(guess.Plan, g.Config.Custom)).Matches
	})
	subjects := make([]*loss.Subject, len(a.Findings))
	for i := range a.Findings {
		f := &a.Findings[i]
		subjects[i] = subjectOf(f.Rule, f.Matches)
		f.Scope, line.Subjects = scopeOf(view, subjects[i]), append(line.Subjects, subjects[i])
		if f.Scope == 0 || !aimsAtUnknown(f.Matches) {
			continue
		}
		matches := slices.DeleteFunc(slices.Clone(guessed()), func(m rule.Match) bool { return m.Rule.ID != f.Rule.ID })
		if len(matches) > 0 && len(guess.Plan.Assumed) > 0 {
			subjects[i], f.Assumed = subjectOf(f.Rule, matches), assumptions(f.Matches, guess.Plan)
			f.Scope, guess.Subjects = max(f.Scope, scopeOf(view, subjects[i])), append(guess.Subjects, subjects[i])
		}
	}
	if !g.Config.Settings.BlastRadius {
		a.Ledger.Unknown = loss.Unmeasured
		return
	}
	if request.Measuring != nil {
		defer request.Measuring()()
	}
	var guessedLedger loss.Ledger
	var guessing sync.WaitGroup
	if len(guess.Subjects) > 0 {
		guessing.Go(func() { guessedLedger = loss.Measure(ctx, guess, measurers()) })
	}
	a.Ledger = loss.Measure(ctx, line, measurers())
	guessing.Wait()
	for i := range a.Findings {
		f, ledger := &a.Findings[i], a.Ledger
		if f.Assumed != nil {
			ledger = guessedLedger
		}
		f.Ledger = ledger.Of(subjects[i])
		f.Recoverable = ledger.Recovers(f.Ledger)
	}
}

func subjectOf(r *rule.Rule, matches []rule.Match) *loss.Subject {
	subject := &loss.Subject{Probe: r.Probe}
	for _, m := range matches {
		subject.Targets = append(subject.Targets, loss.Target{Step: m.Step, Args: m.Args, Files: m.Files})
	}
	return subject
}

func scopeOf(view disk.View, subject *loss.Subject) (scope loss.Scope) {
	for _, m := range measurers() {
		scope = max(scope, m.Scope(view, subject))
	}
	return scope
}

func aimsAtUnknown(matches []rule.Match) bool {
	return anyFile(matches, func(file effect.File) bool { return file.Path == "" && file.Target.Feed() == nil })
}

func anyFile(matches []rule.Match, test func(effect.File) bool) bool {
	return slices.ContainsFunc(matches, func(m rule.Match) bool { return slices.ContainsFunc(m.Files, test) })
}

// assumptions names the first few things that a plan took to be empty, as far as they bear on matches.
func assumptions(matches []rule.Match, plan effect.Plan) []string {
	const enough = 3
	named := slices.DeleteFunc(slices.Clone(plan.Assumed), func(source string) bool {
		return !anyFile(matches, func(file effect.File) bool { return strings.Contains(file.Target.Text, source) })
	})
	if len(named) == 0 {
		named = plan.Assumed
	}
	return named[:min(len(named), enough)]
}
