package e2e

import (
	"os"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// The guarded program is a stand-in for git that only writes down its arguments.
const (
	risky     = "git reset --hard"
	riskyRun  = "reset --hard"
	banner    = "RISKY COMMAND DETECTED"
	escape    = "\x1b"
	interrupt = "\x03"
)

// hookedShell is a real shell, and how to set it up.
type hookedShell struct {
	command []string
	// startupFile gets prompt, then a test's own lines around the loader.
	startupFile string
	// prompt makes each prompt "ready N>", N being the last status.
	prompt string
	loader string
}

func bashAs(command ...string) hookedShell {
	return hookedShell{command, ".bashrc", `PS1='ready $?> ' PS2='more> '`, `eval "$(shellfirm init bash)"`}
}

// session is a hooked shell that a test types into.
type session struct {
	*terminal
	box *sandbox.Sandbox
}

// start runs the shell with lines of start-up file before and after the hook's.
func (sh hookedShell) start(t *testing.T, before, after string) *session {
	t.Helper()
	box := sandbox.New(t)
	box.Setenv("TERM", "xterm")
	box.Setenv("fish_features", "no-query-term") // Nothing here answers a terminal's queries.
	box.Setenv("skip_global_compinit", "1")
	box.StandIn("git", `echo "$*" >>"$HOME/ran"`)
	box.Write("../ran", "")
	box.Write("../.local/share/fish/generated_completions/.keep", "") // Or fish makes them in the background.
	box.Write("../.cache/fish/generated_completions/.keep", "")
	box.Write("../"+sh.startupFile, strings.Join([]string{sh.prompt, before, sh.loader, after, ""}, "\n"))
	s := &session{startTerminal(t, box.Command(sh.command[0], sh.command[1:]...)), box}
	s.expect("ready ")
	return s
}

// run types a line that has to run unchallenged, and returns what it showed.
// The line ends in a command whose output differs from its echo.
func (s *session) run(line string) string {
	s.t.Helper()
	s.send(line + "; printf '%s-%s\\n' has run\r")
	shown := s.expect("has-run")
	if strings.Contains(shown, banner) {
		s.t.Fatalf("%q was challenged", line)
	}
	s.expect("ready ")
	return shown
}

// refuse waits for the challenge and answers it with a key.
func (s *session) refuse(key string) {
	s.t.Helper()
	s.expect(banner)
	s.sum()
	s.send(key)
	s.expect("ready ")
}

func (s *session) pressCtrlC() {
	s.t.Helper()
	s.settle()
	s.send(interrupt)
}

// exit ends the shell, so that nothing writes to its home while that is removed.
func (s *session) exit() {
	s.t.Helper()
	s.send("exit\r")
	s.wait()
}

// ran checks that the shell takes another line, and what the stand-in was asked to do before it.
func (s *session) ran(want ...string) {
	s.t.Helper()
	s.run("git last")
	log, err := os.ReadFile(s.box.Path("../ran"))
	s.must(err)
	var got []string
	for line := range strings.Lines(string(log)) {
		if !strings.Contains(line, "core.hooksPath=/dev/null") { // A probe, not the shell.
			got = append(got, strings.TrimSpace(line))
		}
	}
	if got, want := strings.Join(got, "; "), strings.Join(append(want, "last"), "; "); got != want {
		s.t.Fatalf("ran %q, want %q; the screen:\n%s", got, want, s.output())
	}
}

func paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }
