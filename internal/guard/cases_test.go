package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
)

// labelled is a row of a file in testdata/cases, in which ⏎ stands for a newline:
//
//	safe COMMAND
//	risky VERDICT RULE COMMAND
//	missed COMMAND
//
// RULE is the gravest one reported. VERDICT is "ask" if only a person is stopped,
// and "refuse" if an agent is too. A missed command is risky but known to pass.
type labelled struct {
	file, line string
	// want is "VERDICT RULE", or "pass".
	want string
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
			label, rest, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(row, "\n"), "⏎", "\n"), " ")
			switch parts := strings.SplitN(rest, " ", 3); {
			case label == "safe", label == "missed":
				cases = append(cases, labelled{file, rest, "pass"})
			case label == "risky" && len(parts) == 3:
				cases = append(cases, labelled{file, parts[2], parts[0] + " " + parts[1]})
			case label != "" && label != "#":
				tb.Fatalf("%s: no label on %q", file, row)
			}
		}
	}
	return cases
}

func outcome(a guard.Assessment) string {
	switch {
	case a.Verdict.Action == policy.Pass && a.Verdict.AgentAllowed:
		return "pass"
	case a.Verdict.Action != policy.Ask:
		return "neither a pass nor a challenge"
	case a.Verdict.AgentAllowed:
		return "ask " + a.Findings[0].Rule.ID
	}
	return "refuse " + a.Findings[0].Rule.ID
}

func TestLabelledCases(t *testing.T) {
	g := project(t)
	for _, c := range labelledCases(t) {
		a, err := g.Check(t.Context(), guard.Request{Line: c.line, VerdictOnly: true})
		if got := outcome(a); err != nil || got != c.want {
			t.Errorf("%s: %s: got %s (%v), want %s", c.file, c.line, got, err, c.want)
		}
	}
}
