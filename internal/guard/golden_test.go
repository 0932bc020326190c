package guard_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"shellfirm/internal/effect"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
	"shellfirm/internal/trace"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/golden")

// TestGolden compares what "check --json" prints for every labelled case with
// testdata/golden, so that a change shows all that it does to the output.
func TestGolden(t *testing.T) {
	byFile := map[string][]string{}
	for _, c := range labelledCases(t) {
		byFile[filepath.Base(c.file)] = append(byFile[filepath.Base(c.file)], c.line)
	}
	for name, lines := range byFile {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, golden := withOnlyGit(t, project(t)), filepath.Join("testdata/golden", name)
			var got strings.Builder
			for _, line := range lines {
				got.WriteString("$ " + strings.ReplaceAll(line, "\n", "⏎") + "\n" + reportOn(t, g, line))
			}
			if *update {
				if err := os.WriteFile(golden, []byte(got.String()), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(golden); err != nil || string(want) != got.String() {
				t.Errorf("if this is a correction, run with -update (%v)\n%s", err, diff.Diff(golden, want, "now", []byte(got.String())))
			}
		})
	}
}

// withOnlyGit keeps the measurements away from any Docker or Kubernetes client on this machine.
func withOnlyGit(t *testing.T, g guard.Guard) guard.Guard {
	t.Helper()
	bin := t.TempDir()
	git, err := exec.LookPath("git")
	if err == nil {
		err = os.Symlink(git, filepath.Join(bin, "git"))
	}
	if err != nil {
		t.Fatal(err)
	}
	g.Host.Env = append(g.Host.Env, "PATH="+bin)
	return g
}

// reportOn measures only a line that stays in the home folder, since the rest differs from machine to machine.
func reportOn(t *testing.T, g guard.Guard, line string) string {
	t.Helper()
	var a guard.Assessment
	var err error
	sandbox.Timeless(t, func() {
		g.Config.Settings.BlastRadius = staysInHome(t, g, line)
		a, err = g.Check(context.Background(), guard.Request{Line: line})
	})
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	text, err := printable.Marshal(report.Of(a), "")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), g.Host.Home(), "/home/dev")
}

func staysInHome(t *testing.T, g guard.Guard, line string) bool {
	t.Helper()
	outside := func(op effect.File) bool {
		if feed := op.Target.Feed(); feed != nil {
			return strings.Contains(feed.From.String(), " /") || !paths.Within(feed.From.Dir, g.Host.Home())
		}
		return op.Path != "" && op.Path != os.DevNull && !paths.Within(filepath.Clean(op.Path), g.Host.Home())
	}
	for _, empty := range []bool{false, true} {
		plan, err := trace.Plan(context.Background(), disk.NewView(g.Host), trace.Line{Text: line, AssumeEmpty: empty})
		if err != nil || slices.ContainsFunc(plan.Steps, func(step *effect.Step) bool { return slices.ContainsFunc(step.Files, outside) }) {
			return false
		}
	}
	return true
}
