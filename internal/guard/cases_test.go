package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// labelled is a line from testdata/cases: "risky" or "safe", then the command, with ⏎ for a newline.
type labelled struct {
	file, line string
	risky      bool
}

func labelledCases(tb testing.TB) []labelled {
	tb.Helper()
	files, err := filepath.Glob("testdata/cases/*.txt")
	if err != nil || len(files) == 0 {
		tb.Fatalf("no cases: %v", err)
	}
	var cases []labelled
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			tb.Fatal(err)
		}
		for row := range strings.Lines(string(text)) {
			switch label, line, _ := strings.Cut(strings.TrimSuffix(row, "\n"), " "); label {
			case "risky", "safe":
				cases = append(cases, labelled{file, strings.ReplaceAll(line, "⏎", "\n"), label == "risky"})
			case "", "#":
			default:
				tb.Fatalf("%s: no label on %q", file, row)
			}
		}
	}
	return cases
}

func TestLabelledCases(t *testing.T) {
	g := project(t)
	for _, c := range labelledCases(t) {
		a, err := g.Check(t.Context(), Request{Line: c.line, VerdictOnly: true})
		switch {
		case err != nil:
			t.Errorf("%s: %s: %v", c.file, c.line, err)
		case c.risky && len(a.Findings) == 0:
			t.Errorf("%s: missed: %s", c.file, c.line)
		case !c.risky && len(a.Findings) > 0:
			t.Errorf("%s: false alarm from %s: %s", c.file, a.Findings[0].Rule.ID, c.line)
		}
	}
}
