package shellrc

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"shellfirm/internal/sys/host"
)

// UnhookedParent returns the shell at whose prompt this process was started, if that has not loaded the hook.
func UnhookedParent(ctx context.Context, h host.Host) (shell Shell, found bool) {
	parent := strconv.Itoa(os.Getppid())
	// Only an interactive shell gives a command a process group of its own. The variable
	// has to name the parent, since a shell without the hook may have inherited it.
	if syscall.Getpgrp() != os.Getpid() || strings.HasSuffix(h.Getenv("SHELLFIRM_SHELL"), ":"+parent) {
		return Shell{}, false
	}
	// With no name, nothing is known against the parent.
	var name []byte
	if h.System == host.MacOS {
		name, _ = h.Run(ctx, host.Call{Program: "ps", Args: []string{"-o", "comm=", "-p", parent}})
	} else {
		name, _ = os.ReadFile("/proc/" + parent + "/comm")
	}
	shell, err := Named(strings.Trim(filepath.Base(string(name)), "-\n"))
	return shell, err == nil
}
