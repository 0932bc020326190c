package guard

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

// order says which commands of a line meet the machine as it is now.
type order struct {
	position map[*shell.Command]int
	// changes and reshapes list the steps that may alter something, and those
	// that do so other than by a removal that is itself measured.
	changes, reshapes []int
	// dropsRefs is set when a step may take away a ref that makes commits recoverable.
	dropsRefs bool
}

func (r *reading) order(findings []policy.Finding) order {
	measured := map[*shell.Command]int{}
	for _, finding := range findings {
		for _, match := range finding.Matches {
			measured[match.Command] = max(measured[match.Command], len(match.Ops))
		}
	}
	o := order{position: map[*shell.Command]int{}}
	for i, step := range r.steps {
		o.position[step.Command] = i
		o.dropsRefs = o.dropsRefs || argv.MayDropRefs(step.Command)
		removals, others := 0, 0
		for _, op := range step.Ops {
			if op.Act.Removes() {
				removals++
			} else if path.Dir(op.Path) != "/dev" && path.Dir(op.Path) != "/dev/fd" {
				others++
			}
		}
		if removals+others == 0 && argv.OnlyReads(step.Command) {
			continue
		}
		o.changes = append(o.changes, i)
		if removals == 0 || others > 0 || measured[step.Command] < removals {
			o.reshapes = append(o.reshapes, i)
		}
	}
	return o
}

// unsettled reports whether another command may change what a match acts on before it runs.
func (o order) unsettled(match rule.Match) bool {
	others := o.changes
	if len(match.Ops) > 0 { // One removal cannot add to what another loses.
		others = o.reshapes
	}
	own := o.position[match.Command]
	// The lists are in order, so their first two entries tell all.
	return slices.ContainsFunc(others[:min(2, len(others))], func(other int) bool {
		return other < own || other > own && match.Command.Unordered
	})
}

// qualify adds what a probe cannot know from its own targets, and takes back a
// claim that nothing is lost unless the whole line bears it out.
func (p plan) qualify(radius *loss.Radius, line *reading, o order) *loss.Radius {
	if len(p.assumed) > 0 {
		if radius.Impact.Count == 0 {
			return nil
		}
		verb := " is empty."
		if len(p.assumed) > 1 {
			verb = " are empty."
		}
		radius.Notes = append(radius.Notes, "Assumes that "+strings.Join(p.assumed, " and ")+verb)
	}
	if p.partial {
		radius.Impact.AtLeast = true
		radius.Notes = append(radius.Notes, "Leaves out what runs on another machine or in a container.")
	}
	unsettled := !p.job.Probe.WholeLine && slices.ContainsFunc(p.finding.Matches, o.unsettled)
	if unsettled {
		radius.Notes = append(radius.Notes, "Measured before the other commands on the line have run.")
	}
	supposed := slices.ContainsFunc(p.finding.Matches, func(m rule.Match) bool { return m.Command.Supposed })
	if supposed && len(p.assumed) == 0 {
		radius.Notes = append(radius.Notes, "Counts each value that a branch or a default may give a variable.")
	}
	guessed := supposed || len(p.assumed) > 0 || line.shell.ParseError() != nil || slices.ContainsFunc(p.finding.Matches, line.hasUnsureWord)
	if radius.Recoverable && (unsettled || guessed || p.partial || o.dropsRefs && radius.RestsOnRefs) {
		radius.Recoverable, radius.Loss, radius.Impact.Unrecoverable = false, "", nil
	}
	return radius
}

// hasUnsureWord passes over a feed, which the probe has worked out or else refused.
// "**/" was read as bash reads it, and zsh and fish take it to every depth.
func (r *reading) hasUnsureWord(match rule.Match) bool {
	return slices.ContainsFunc(match.Command.Words, func(word shell.Word) bool {
		return !word.Known() && word.Feed() == nil || r.anyDialect && strings.Contains(word.Glob, "**/")
	})
}
