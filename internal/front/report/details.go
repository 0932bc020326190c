package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/guard"
	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// Detailed is [Of] with what takes another look at the machine: the size of the loss, and advice
// that can be run. It is for showing. The audit log stores [Of], so none of this reaches it.
func Detailed(a guard.Assessment) Report {
	ctx := context.Background() // Each look has a deadline of its own.
	report := Of(a)
	if report.Measurement = lineLoss(a, report); report.Loss != "" {
		report.LossDetails = lossDetails(ctx, a)
	}
	for i := range report.Alternatives {
		report.Alternatives[i].adapt(ctx, a)
	}
	return report
}

// lineLoss also words the loss of a line that no rule matches, if it is stopped for work that cannot be saved.
func lineLoss(a guard.Assessment, report Report) Measurement {
	if len(a.Findings) == 0 && a.Verdict.UnsavedBecause != "" {
		return ofLine(a, nil)
	}
	return report.Measurement
}

// lossDetails has a line for each of the first few files, and of the first few commits.
func lossDetails(ctx context.Context, a guard.Assessment) (lines []string) {
	lost := a.Ledger.Lost()
	for _, file := range loss.Sizes(ctx, a.View, firstFew(lost.Files.Sample)) {
		line := ShortPath(a.View.Host, file.Path) + ": "
		if file.Added+file.Removed > 0 {
			line += fmt.Sprintf("%s added and %d removed since the last commit, ", printable.Count(file.Added, "line"), file.Removed)
		}
		lines = append(lines, line+"last changed "+age(a.View.Host.Now().Sub(file.Modified)))
	}
	for _, commit := range firstFew(slices.Concat(lost.Commits, lost.Overwritten, lost.Stashes)) {
		if commit.Author != "" {
			lines = appendNew(lines, fmt.Sprintf("%.7s by %s: %s", commit.ID, commit.Author, commit.Subject))
		}
	}
	return lines
}

func firstFew[T any](all []T) []T { return all[:min(len(all), namesShown)] }

func age(elapsed time.Duration) string {
	const day = 24 * time.Hour
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"year", 365 * day}, {"month", 30 * day}, {"day", day}, {"hour", time.Hour}, {"minute", time.Minute}} {
		if elapsed >= unit.length {
			return printable.Count(int(elapsed/unit.length), unit.name) + " ago"
		}
	}
	return "just now"
}

// Saving says whether a hook saves what the line destroys, or is "" if it has nothing to save.
func Saving(a guard.Assessment) string {
	switch lost := a.Ledger.Lost(); {
	case a.Verdict.UnsavedBecause != "":
		return Unsaved(a.Verdict.UnsavedBecause)
	case !a.Verdict.Saves, len(lost.Overwritten) > 0 && lost.Files.Count+len(lost.Commits)+len(lost.Stashes) == 0:
		return ""
	}
	return "If it runs, the local work is saved first, and shellfirm undo brings it back."
}

// WorstFirst puts the findings in the order in which a reader needs them: those that forbid the
// line, then those that may lose work, and within each the most severe and then the largest loss.
func WorstFirst(a guard.Assessment) guard.Assessment {
	weight := func(f policy.Finding) []int {
		class := 0
		switch stake := f.Ledger.Stake(); {
		case f.DenyListed, f.Protected:
			class = 2
		case stake == loss.Work, f.Assumed != nil, stake == loss.Uncertain && f.Rule.Severity >= rule.High:
			class = 1
		}
		return []int{class, int(f.Rule.Severity), f.Ledger.Lost().Count()}
	}
	a.Findings = slices.Clone(a.Findings)
	slices.SortStableFunc(a.Findings, func(x, y policy.Finding) int { return slices.Compare(weight(y), weight(x)) })
	return a
}

// Headline says what is at stake, as exactly as it is known: what is lost, or else what the
// worst finding touches or its rule warns of. It adds why a loss cannot be saved.
func Headline(a guard.Assessment) string {
	a = WorstFirst(a)
	report := Of(a)
	stake := lineLoss(a, report).Loss
	if (stake == "" || stake == Recoverable) && len(a.Findings) > 0 {
		stake = cmp.Or(report.MatchedRules[0].Detail, a.Findings[0].Rule.Description)
	}
	if cause := a.Verdict.UnsavedBecause; cause != "" {
		return strings.TrimSpace(Sentence(stake) + " " + Sentence(Unsaved(cause)))
	}
	return Sentence(stake)
}

// Sentence returns text on one line and with a full stop, unless it is empty.
func Sentence(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return printable.Brief(strings.TrimRight(text, ".!")) + "."
}
