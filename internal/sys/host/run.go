package host

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// pipeGrace bounds the wait for a grandchild that keeps an output pipe open.
// On a busy machine it also has to cover reading what a finished tool printed.
const pipeGrace = time.Second

// Call is one run of a tool that the user has installed.
type Call struct {
	// Program is a name that shellfirm or the user's own configuration chose, never a word of the checked command.
	Program string
	Args    []string
	// Dir defaults to the host's.
	Dir string
	// Env adds NAME=value pairs to the host's environment.
	Env   []string
	Stdin io.Reader
	// Stdout, if set, takes what the tool prints, for output too long to hold.
	Stdout io.Writer
}

// ToolError reports a tool that ran and failed.
type ToolError struct {
	Program  string
	ExitCode int
	Stderr   string
}

func (e *ToolError) Error() string {
	return fmt.Sprintf("%s exited with %d: %s", e.Program, e.ExitCode, strings.TrimSpace(e.Stderr))
}

// LookPath finds a program on the host's PATH. Relative entries are skipped,
// because they would let the working directory choose what runs.
func (h Host) LookPath(program string) (string, error) {
	if filepath.IsAbs(program) {
		return exec.LookPath(program)
	}
	for _, dir := range filepath.SplitList(h.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s: %w", program, exec.ErrNotFound)
}

// Run returns what a tool prints, even when it fails with a [*ToolError].
// The tool has no terminal to prompt on, and is killed with all its children
// when ctx ends.
func (h Host) Run(ctx context.Context, call Call) ([]byte, error) {
	path, err := h.LookPath(call.Program)
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, call.Args...)
	cmd.Dir = cmp.Or(call.Dir, h.Dir)
	cmd.Env = slices.Concat(h.Env, call.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = call.Stdin, call.Stdout, &stderr
	if call.Stdout == nil {
		cmd.Stdout = &stdout
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipeGrace

	err = cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case cmd.ProcessState != nil && !cmd.ProcessState.Success():
		return stdout.Bytes(), &ToolError{call.Program, cmd.ProcessState.ExitCode(), stderr.String()}
	}
	return stdout.Bytes(), err
}
