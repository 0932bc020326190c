package e2e

import (
	"strings"
	"syscall"
	"testing"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sandbox"
)

func TestPreCommandChallengesALinePastTheLimit(t *testing.T) {
	cmd := sandbox.New(t).Command("shellfirm", "pre-command", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Repeat("x", shell.MaxLineBytes+1))
	tm := startTerminal(t, cmd)
	tm.expect("past the limit")
	tm.expect("Esc to cancel")
	tm.send(escape)
	if code := tm.wait(); code != 65 {
		t.Errorf("exit code %d, want 65", code)
	}
}

// Upstream's hooks for elvish, xonsh, nushell and PowerShell do.
func TestPreCommandWarnsThoughAHookDiscardsItsOutput(t *testing.T) {
	cmd := sandbox.New(t).Command("shellfirm", "pre-command", "-c", risky)
	var discarded strings.Builder
	cmd.Stdout, cmd.Stderr = &discarded, &discarded
	tm := startTerminal(t, cmd)
	tm.expect(banner)
	tm.solve()
	if code := tm.wait(); code != 0 {
		t.Errorf("exit code %d, want 0", code)
	}
}

func TestPreCommandAsksInAShellWithoutAControllingTerminal(t *testing.T) {
	cmd := sandbox.New(t).Command("shellfirm", "pre-command", "-c", risky)
	tm := newTerminal(t)
	cmd.Stderr, cmd.SysProcAttr = tm.device, &syscall.SysProcAttr{Setsid: true}
	tm.start(cmd)
	tm.solve()
	if code := tm.wait(); code != 0 {
		t.Errorf("exit code %d, want 0", code)
	}
}
