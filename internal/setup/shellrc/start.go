package shellrc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"

	"shellfirm/internal/sys/host"
)

const (
	// startDeadline allows for a slow start-up file.
	startDeadline = 10 * time.Second
	// outputGrace bounds the wait for a program that a start-up file left running with the shell's output open.
	outputGrace = 200 * time.Millisecond
	// maxOutputBytes ends a shell that prints without end.
	maxOutputBytes = 32 << 20
)

// errHangs means that a shell was still running at its deadline.
var errHangs = errors.New("the shell hangs")

// start is one run of a real shell with the user's start-up files.
type start struct {
	args, env []string
	// keys are typed, and the shell is killed when it has printed until. It never
	// exits by itself then, so it writes no history and reads no logout file.
	keys, until string
	// ready, if set, asks for a terminal. Nothing is typed until the shell has printed it,
	// since a start-up file may have handed the terminal to another program.
	ready string
}

// run returns all that the shell printed, even with an error.
func (s Shell) run(ctx context.Context, h host.Host, how start) (string, error) {
	program, err := h.LookPath(s.Name)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startDeadline, errHangs)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, how.args...)
	cmd.Dir, cmd.Env = h.Home(), slices.Concat(startEnv(h), how.env)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = outputGrace

	out := &transcript{actions: map[string]func(){how.until: cancel}, onOverflow: cancel}
	if how.ready != "" {
		err = runOnTerminal(cmd, how, out)
	} else {
		err = runOnPipes(cmd, how, out)
	}
	if errors.Is(context.Cause(ctx), errHangs) {
		err = errHangs
	}
	return out.String(), err
}

// startEnv keeps a start-up file from starting tmux or zellij: the user types into the shell inside it.
func startEnv(h host.Host) []string {
	return slices.Concat([]string{"TMUX=/dev/null,0,0", "ZELLIJ=0"}, h.Env, []string{"TERM=" + cmp.Or(h.Getenv("TERM"), "xterm")})
}

// runOnPipes fails only if the shell cannot be started. Its exit status adds nothing to what it prints.
func runOnPipes(cmd *exec.Cmd, how start, out *transcript) error {
	cmd.Stdout, cmd.Stderr = out, out
	if how.keys != "" {
		keyboard, err := cmd.StdinPipe()
		if err != nil {
			return err
		}
		if _, err := io.WriteString(keyboard, how.keys); err != nil {
			return err
		}
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Wait()
	return nil
}

func runOnTerminal(cmd *exec.Cmd, how start, out *transcript) error {
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 200})
	if err != nil {
		return err
	}
	defer terminal.Close()
	// A failure to read or write means that the shell has ended, which its output shows.
	out.actions[how.ready] = func() { _, _ = terminal.WriteString(how.keys) }
	go func() { _, _ = io.Copy(out, terminal) }()
	_ = cmd.Wait()
	return nil
}

// transcript keeps what a shell prints, and acts once on each of some texts.
type transcript struct {
	actions    map[string]func()
	onOverflow func()

	mutex sync.Mutex
	text  []byte
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.text) > maxOutputBytes {
		t.onOverflow()
		return len(data), nil
	}
	t.text = append(t.text, data...)
	for wanted, act := range t.actions {
		if recent := t.text[max(len(t.text)-len(data)-len(wanted), 0):]; wanted != "" && bytes.Contains(recent, []byte(wanted)) {
			delete(t.actions, wanted)
			act()
		}
	}
	return len(data), nil
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return strings.ReplaceAll(string(t.text), "\r", "")
}
