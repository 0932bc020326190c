package guard

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/database"
	"shellfirm/internal/loss/docker"
	"shellfirm/internal/loss/files"
	"shellfirm/internal/loss/kube"
	"shellfirm/internal/loss/repo"
	"shellfirm/internal/loss/terraform"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/trace"
	"shellfirm/internal/undo"
)

func measurers() []loss.Measurer {
	return []loss.Measurer{files.Measurer, repo.Measurer, docker.Measurer, kube.NewMeasurer(), database.Measurer, terraform.Measurer}
}

// measurement is the ledger of a line, and what each reported rule is about.
type measurement struct {
	ledger loss.Ledger
	// guessed is the ledger of a second plan, in which all that is unknown is empty, as "$DIR/"*
	// turns out to be /*. It gives a number to a finding whose target is unknown, and is never the line's own.
	guessed loss.Ledger
	rules   map[*rule.Rule]*measuredRule
}

type measuredRule struct {
	subject *loss.Subject
	scope   loss.Scope
	// assumed is set when the subject belongs to the second plan.
	assumed []string
}

// measure works out the scope of each finding and, if asked to count, makes the ledger.
func (g Guard) measure(ctx context.Context, view disk.View, request Request, a Assessment, count bool) measurement {
	m := measurement{ledger: loss.Ledger{Unknown: loss.Unmeasured}, rules: map[*rule.Rule]*measuredRule{}}
	line := loss.Line{View: view, Plan: a.Plan, Rebuildable: g.Config.Settings.RebuildableFolders, Scratch: scratchPaths(view, g.Config.Settings.ScratchPaths)}
	line.DatabaseHosts, line.Precious = g.Config.Settings.DatabaseHosts, g.Config.Precious(view.Paths)
	if request.Conversation != "" {
		conversation := sync.OnceValue(func() *undo.Conversation { return g.store(view).Conversation(request.Conversation) })
		line.IsLastCopy = func(file string) bool { return conversation().IsLastCopy(file) }
	}
	guess := line
	line.ForUndo = request.Hook && g.Config.Settings.Undo.Enabled
	// Below High, a file that is saved passes whether or not git has it too.
	line.Quick = line.ForUndo && (len(a.Findings) == 0 || a.Severity() < rule.High && g.Config.Settings.For(request.Caller).Relief != policy.NoRelief)
	guessedMatches := sync.OnceValue(func() []rule.Match {
		traced := request.traced()
		traced.AssumeEmpty = true
		guess.Plan, _ = trace.Plan(ctx, view, traced) // Without it there is only no number.
		return rule.MatchBuiltin(guess.Plan).Join(rule.MatchCustom(guess.Plan, g.Config.Custom)).Matches
	})
	for _, f := range a.Findings {
		r := &measuredRule{subject: subjectOf(f.Rule, f.Matches)}
		m.rules[f.Rule], r.scope, line.Subjects = r, scopeOf(view, r.subject), append(line.Subjects, r.subject)
		if r.scope == 0 || !aimsAtUnknown(f.Matches) {
			continue
		}
		matches := slices.DeleteFunc(slices.Clone(guessedMatches()), func(m rule.Match) bool { return m.Rule.ID != f.Rule.ID })
		if len(matches) > 0 && len(guess.Plan.Assumed) > 0 {
			r.subject, r.assumed = subjectOf(f.Rule, matches), assumptions(f.Matches, guess.Plan)
			r.scope, guess.Subjects = max(r.scope, scopeOf(view, r.subject)), append(guess.Subjects, r.subject)
		}
	}
	if !count {
		return m
	}
	if request.Measuring != nil {
		defer request.Measuring()()
	}
	var guessing sync.WaitGroup
	if len(guess.Subjects) > 0 {
		guessing.Go(func() { m.guessed = loss.Measure(ctx, guess, measurers()) })
	}
	m.ledger = loss.Measure(ctx, line, measurers())
	guessing.Wait()
	return m
}

// losesNothing reports whether a match counts only if something is lost, and nothing was found to be.
func (m measurement) losesNothing(match rule.Match) bool {
	if !match.IfLost {
		return false
	}
	part := m.ledger.Of(subjectOf(match.Rule, []rule.Match{match}))
	if slices.ContainsFunc(m.ledger.Entries, func(e *loss.Entry) bool { return e.Step == match.Step && e.Stack != nil && e.Touched.N > 0 }) {
		return false
	}
	if match.Step.Followed() {
		return !part.Lost().HasWork()
	}
	ranOut := len(match.Files) > 0 && part.Reasons().Has(loss.Partial) // So large a folder is not empty.
	return part.Lost().Count() == 0 && !ranOut
}

// attach gives each finding its scope and, if numbers are to be shown, its part of the ledger.
func (m measurement) attach(a *Assessment, numbers bool) {
	if !numbers {
		a.Ledger, m.ledger, m.guessed = loss.Ledger{Unknown: loss.Unmeasured}, loss.Ledger{}, loss.Ledger{}
	}
	for i := range a.Findings {
		f, ledger := &a.Findings[i], m.ledger
		r := m.rules[f.Rule]
		if r == nil { // A rule that superseded it turned out not to count.
			continue
		}
		if f.Scope, f.Assumed = r.scope, r.assumed; r.assumed != nil {
			ledger = m.guessed
		}
		f.Ledger = ledger.Of(r.subject)
		f.Recoverable = f.Scope != 0 && ledger.Recovers(f.Ledger)
	}
}

func subjectOf(r *rule.Rule, matches []rule.Match) *loss.Subject {
	subject := &loss.Subject{Probe: r.Probe}
	for _, m := range matches {
		if r.Probe == "mirror" { // Its rule goes by flags, so a match holds no files.
			m.Files = slices.DeleteFunc(slices.Clone(m.Step.Files), func(file effect.File) bool { return !file.Reach.Mirrors })
		}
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

// scratchPaths returns the real paths that the settings list. A relative one starts at the top of the repository, if there is one.
func scratchPaths(view disk.View, listed []string) (places []string) {
	for _, place := range listed {
		if rest, atHome := strings.CutPrefix(place, "~/"); atHome {
			place = view.Host.Home() + "/" + rest
		} else if at, _ := view.Git.Find(view.Host.Dir); !path.IsAbs(place) && at.Root != "" {
			place = at.Root + "/" + place
		}
		// All of a home folder is never scratch.
		if found := view.Paths.Follow(place).Path; path.IsAbs(place) && !paths.Within(view.Paths.Follow(view.Host.Home()).Path, found) {
			places = append(places, found)
		}
	}
	return places
}
