//go:build integration

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// TestInstalledProgram takes a new user from an empty home to undo, and out again, far from the checkout.
// The program is what "go install" builds, or a packaged one that SHELLFIRM_PACKAGED names.
func TestInstalledProgram(t *testing.T) {
	box := sandbox.New(t)
	u := newUser{box, t, box.Path("../go/bin/shellfirm")}
	install := exec.Command("go", "install", "../cmd/shellfirm")
	install.Env = append(os.Environ(), "GOBIN="+box.Path("../go/bin"))
	if packaged := os.Getenv("SHELLFIRM_PACKAGED"); packaged != "" {
		u.program = box.Path("../package/usr/bin/shellfirm")
		install = exec.Command("install", "-D", packaged, u.program)
	}
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	box.Setenv("PATH", "/usr/bin:/bin")
	box.Setenv("TERM", "xterm")
	box.Setenv("fish_features", "no-query-term")
	box.Setenv("skip_global_compinit", "1")
	box.Write("../.local/share/fish/generated_completions/.keep", "")
	shells := []hookedShell{bashAs("bash"), zsh(), fish()}
	for _, sh := range shells {
		box.Write("../"+sh.startupFile, sh.prompt)
	}

	if out, ok := u.run("init"); !ok || strings.Contains(out, "warning") {
		t.Fatalf("init:\n%s", out)
	}
	var open []*session
	for _, sh := range shells {
		s := &session{startTerminal(t, box.Command(sh.command[0])), box}
		open = append(open, s)
		s.expect("ready ")
		s.send("shellfirm status --exit-code\r")
		s.expect("Protected: bash, zsh and fish")
		s.expect("ready 0>")
		box.Write("notes.txt", notes)
		s.saves("rm notes.txt")
		s.expect("ready 0>")
		s.undoes()
	}

	out, ok := u.run("uninstall")
	if !ok || !strings.Contains(out, "rm "+u.program+"\n") {
		t.Fatalf("uninstall:\n%s", out)
	}
	if err := os.Remove(u.program); err != nil {
		t.Fatal(err)
	}
	for i, s := range open {
		box.Write("work/notes.txt", notes)
		s.runsInSilence("rm -r work")
		s.exit()
		if text, err := os.ReadFile(box.Path("../" + shells[i].startupFile)); string(text) != shells[i].prompt {
			t.Errorf("%s is now %q, %v", shells[i].startupFile, text, err)
		}
	}
}
