package status

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"shellfirm/internal/sys/printable"
)

// Report is the state of protection on a host.
type Report struct {
	sections []*section
	problems []problem
}

type section struct {
	title string
	rows  [][2]string
}

type problem struct{ what, fix string }

func (r *Report) section(title string) *section {
	s := &section{title: title}
	r.sections = append(r.sections, s)
	return s
}

func (s *section) add(label, value string) { s.rows = append(s.rows, [2]string{label, value}) }

func (r *Report) problem(what, fix string) { r.problems = append(r.problems, problem{what, fix}) }

// String lays the report out for a terminal, the problems last.
func (r *Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 24, 0, 2, ' ', 0)
	for _, s := range r.sections {
		fmt.Fprintf(table, "\n%s:\n", s.title)
		for _, row := range s.rows {
			fmt.Fprintf(table, "  %s:\t%s\n", row[0], printable.Line(row[1]))
		}
	}
	table.Flush()
	if len(r.problems) == 0 {
		return text.String() + "\nNo problems found.\n"
	}
	text.WriteString("\nProblems:\n")
	for _, p := range r.problems {
		fmt.Fprintf(&text, "  - %s\n    fix: %s\n", printable.Line(p.what), printable.Line(p.fix))
	}
	return text.String()
}
