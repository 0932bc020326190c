package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/sys/printable"
)

const (
	// shownChecks and shownAdvice bound the text. The JSON has all.
	shownChecks, shownAdvice = 5, 3

	countFormat = "%-34s %7v %7v"
)

// Text words a summary for people.
func (s Summary) Text(zone *time.Location) string {
	var text strings.Builder
	row := func(name string, people, agents int, remark string) {
		text.WriteString(strings.TrimRight(fmt.Sprintf(countFormat+"  %s", name, people, agents, remark), " ") + "\n")
	}
	text.WriteString(printable.Count(s.Events, "event"))
	if !s.First.IsZero() {
		const layout = "2006-01-02 15:04"
		fmt.Fprintf(&text, ", from %s to %s", s.First.In(zone).Format(layout), s.Last.In(zone).Format(layout))
	}
	text.WriteString("\n\n")

	people, agents := s.People, s.Agents
	fmt.Fprintf(&text, countFormat+"\n", "", "PEOPLE", "AGENTS")
	row("Stopped", people.Stopped, agents.Stopped, "")
	for _, cause := range mostCounted(people.StoppedByCause, agents.StoppedByCause) {
		row("  "+string(cause), people.StoppedByCause[cause], agents.StoppedByCause[cause], cause.definition().Meaning)
	}
	row("Confirmed", people.Confirmed, agents.Confirmed, "")
	row("Let through unasked", people.Unasked, agents.Unasked, "")
	row("Saved for undo", people.Saved, agents.Saved, "")
	row("Undone", people.Undone, agents.Undone, "")
	if people.Redone+agents.Redone > 0 {
		row("Redone", people.Redone, agents.Redone, "")
	}

	checks := mostCounted(people.StoppedByCheck, agents.StoppedByCheck)
	if len(checks) > 0 {
		text.WriteString("\nStopped most often\n")
	}
	for _, check := range checks[:min(len(checks), shownChecks)] {
		row("  "+printable.Short(check, commandWidth), people.StoppedByCheck[check], agents.StoppedByCheck[check], "")
	}

	if len(s.AlwaysConfirmed) > 0 {
		text.WriteString("\nAlways confirmed\n")
	}
	for _, habit := range s.AlwaysConfirmed {
		habit.writeTo(&text)
	}
	return text.String()
}

// writeTo puts each command on a line of its own, to be pasted.
func (h Habit) writeTo(text *strings.Builder) {
	fmt.Fprintf(text, "  %s: %s, never declined\n", printable.Brief(h.Check), printable.Count(h.Confirmations, "time"))
	for _, advice := range h.Advice[:min(len(h.Advice), shownAdvice)] {
		if advice.Spares < h.Confirmations {
			advice.Effect = fmt.Sprintf("For %d of them: %s", advice.Spares, advice.Effect)
		}
		fmt.Fprintf(text, "    %s\n      %s\n", printable.Brief(advice.Effect), printable.Line(advice.Command))
	}
	if more := len(h.Advice) - shownAdvice; more > 0 {
		fmt.Fprintf(text, "    --json has %d more.\n", more)
	}
	if h.Note != "" {
		fmt.Fprintf(text, "    %s\n", h.Note)
	}
}

// mostCounted returns the keys of two maps, the one with the highest sum first.
func mostCounted[K ~string](a, b map[K]int) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.SortFunc(keys, func(x, y K) int { return cmp.Or(a[y]+b[y]-a[x]-b[x], cmp.Compare(x, y)) })
	return slices.Compact(keys)
}
