package audit

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"shellfirm/internal/front/report"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
)

const (
	// The columns have fixed widths, so that no row waits for a later one.
	rowFormat = "%-19s  %-9s  %-8s  %-11s  %s\n"
	// commandWidth is the most that a row shows of a command.
	commandWidth = 160
)

// Table writes events for people to read.
type Table struct {
	Out  io.Writer
	Host host.Host
	// Rows counts the events written.
	Rows int

	// dir is the folder of the last event that had one, and shownDir its short name.
	dir, shownDir string
}

// Add writes an event: its row, and what is known of it under the command.
func (t *Table) Add(event Event) error {
	var text strings.Builder
	if t.Rows == 0 {
		fmt.Fprintf(&text, rowFormat, "TIME", "OUTCOME", "SEVERITY", "AGENT", "COMMAND")
	}
	t.Rows++
	fmt.Fprintf(&text, rowFormat, event.Time.In(t.Host.Now().Location()).Format(time.DateTime), printable.Line(string(event.Outcome)),
		cmp.Or(event.Severity.Upper(), "-"), cmp.Or(printable.Line(event.AgentName), "-"),
		printable.Short(event.maskedCommand(), commandWidth))

	if event.UndoID != "" && event.Outcome == Skipped { // "Cannot be recovered" would contradict the reason.
		event.Loss = ""
	}
	for _, detail := range []string{strings.Join(event.MatchedIDs, ", "), event.Detail, event.Loss, t.circumstances(event)} {
		if detail != "" {
			fmt.Fprintf(&text, rowFormat, "", "", "", "", "  "+printable.Brief(detail))
		}
	}
	_, err := io.WriteString(t.Out, text.String())
	return err
}

// circumstances gives the reason, the folder and the undo entry on one line.
func (t *Table) circumstances(event Event) string {
	var facts []string
	if event.Dir != "" {
		if event.Dir != t.dir {
			anywhere := t.Host
			anywhere.Dir = ""
			t.dir, t.shownDir = event.Dir, report.ShortPath(anywhere, event.Dir)
		}
		facts = append(facts, "in "+t.shownDir)
	}
	if event.UndoID != "" {
		facts = append(facts, "undo "+event.UndoID)
	}
	if len(facts) == 0 {
		return event.Reason
	}
	return event.Reason + " (" + strings.Join(facts, ", ") + ")"
}
