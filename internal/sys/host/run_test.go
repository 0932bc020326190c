package host_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

func TestRunReportsAFailureWithItsOutput(t *testing.T) {
	box := sandbox.New(t)
	box.StandIn("tool", `echo "$1 $EXTRA"; echo broken >&2; exit 3`)
	out, err := box.Host.Run(t.Context(), host.Call{Program: "tool", Args: []string{"a b"}, Env: []string{"EXTRA=c"}})
	failure, ok := errors.AsType[*host.ToolError](err)
	if string(out) != "a b c\n" || !ok || failure.ExitCode != 3 || failure.Stderr != "broken\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestTheWorkingFolderCannotSupplyATool(t *testing.T) {
	box := sandbox.New(t)
	if err := os.WriteFile(box.Path("tool"), []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(box.Host.Dir)
	box.Setenv("PATH", ".::../app")
	if _, err := box.Host.Run(t.Context(), host.Call{Program: "tool"}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestCancellingKillsTheChildrenToo(t *testing.T) {
	box := sandbox.New(t)
	if err := syscall.Mkfifo(box.Path("alive"), 0o600); err != nil {
		t.Fatal(err)
	}
	box.StandIn("tool", "sleep 3600 > alive & wait")
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := box.Host.Run(ctx, host.Call{Program: "tool"})
		result <- err
	}()

	// Opening returns when the grandchild has started, and reading when it has died.
	alive, err := os.Open(box.Path("alive"))
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	cancel()
	if _, err := io.ReadAll(alive); err != nil {
		t.Error(err)
	}
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
