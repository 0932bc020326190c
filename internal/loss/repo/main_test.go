package repo_test

import (
	"os"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.SeedFor(20)
	os.Exit(m.Run())
}

// check returns the last finding on a line, with the strict rules switched on.
func check(t sandbox.T, s *sandbox.Sandbox, line string) losstest.Finding {
	t.Helper()
	s.Write(config.SettingsPath(s.Host), "enabled_groups: [git-strict]\n")
	findings := losstest.Findings(losstest.Assess(t, s, line))
	if len(findings) == 0 {
		return losstest.Finding{}
	}
	return findings[len(findings)-1]
}

// measure returns the blast radius of a program with some arguments, or nil.
func measure(t sandbox.T, s *sandbox.Sandbox, program string, args []string) *report.Measurement {
	t.Helper()
	line := program
	for _, arg := range args {
		line += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	return check(t, s, line).Radius
}

// attempt runs git in the sandbox, where it may fail, and returns its output.
func attempt(s *sandbox.Sandbox, args ...string) string {
	out, _ := s.Command("git", args...).CombinedOutput()
	return string(out)
}

// fastImport builds history in one call.
func fastImport(t sandbox.T, s *sandbox.Sandbox, stream string) {
	t.Helper()
	cmd := s.Command("git", "fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(stream)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("fast-import: %v\n%s", err, out)
	}
}

// coverage fails a property whose commands mostly went unmeasured, since
// giving no number is never wrong.
type coverage struct{ cases, measured int }

func (c *coverage) count(radius *report.Measurement) bool {
	c.cases++
	if radius != nil {
		c.measured++
	}
	return radius != nil
}

func (c *coverage) require(t *testing.T) {
	t.Helper()
	t.Logf("measured %d of %d cases", c.measured, c.cases)
	if c.measured*2 < c.cases {
		t.Error("too few cases were measured")
	}
}
