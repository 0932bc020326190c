package guard_test

import (
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
)

// To ignore a check may uncover a more general one, so a remedy has to name that too.
func TestIgnoringWhatTheRemediesNameLetsEachExampleThrough(t *testing.T) {
	box := sandbox.New(t)
	box.Setenv("PATH", "")
	g := guard.Guard{Host: box.Host, Config: config.LoadPersonal(box.Host)}
	g.Config.Settings.BlastRadius, g.Config.Settings.Undo.Enabled = false, false
	check := func(g guard.Guard, line string) guard.Assessment {
		a, err := g.Check(t.Context(), guard.Request{Line: line, Hook: true})
		if err != nil {
			t.Fatal(err)
		}
		return a
	}
	uncovering := 0
	for _, r := range rule.Builtin() {
		if len(r.Match) == 0 {
			continue
		}
		line, lenient := r.Match[0], g
		for _, remedy := range check(g, line).Remedies {
			lenient.Config.Settings.Ignored = append(lenient.Config.Settings.Ignored, remedy.Ignore...)
			uncovering += len(remedy.Ignore) - 1
		}
		if a := check(lenient, line); a.Verdict.Action.Stops() {
			t.Errorf("with %q ignored, %s is stopped by %s", lenient.Config.Settings.Ignored, line, a.Findings[0].Rule.ID)
		}
	}
	if uncovering == 0 {
		t.Error("no example uncovers another check")
	}
}
