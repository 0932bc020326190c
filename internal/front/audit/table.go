package audit

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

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
	Zone *time.Location
	// Rows counts the events written.
	Rows int
}

// Add writes an event: its row, and what is known of it under the command.
func (t *Table) Add(event Event) error {
	var text strings.Builder
	if t.Rows == 0 {
		fmt.Fprintf(&text, rowFormat, "TIME", "OUTCOME", "SEVERITY", "AGENT", "COMMAND")
	}
	t.Rows++
	fmt.Fprintf(&text, rowFormat, event.Time.In(t.Zone).Format(time.DateTime), printable.Line(string(event.Outcome)),
		cmp.Or(event.Severity.Upper(), "-"), cmp.Or(printable.Line(event.AgentName), "-"),
		printable.Short(event.maskedCommand(), commandWidth))

	for _, detail := range []string{strings.Join(event.MatchedIDs, ", "), event.Detail, event.Loss, event.Reason} {
		if detail != "" {
			fmt.Fprintf(&text, rowFormat, "", "", "", "", "  "+printable.Brief(detail))
		}
	}
	_, err := io.WriteString(t.Out, text.String())
	return err
}
