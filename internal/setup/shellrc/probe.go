package shellrc

import (
	"context"
	"fmt"
	"strings"
	"time"

	"shellfirm/internal/sys/host"
)

// probeDeadline allows for a slow start-up file.
const probeDeadline = 10 * time.Second

// Protection is what a fresh shell turned out to do.
type Protection struct {
	Summary string
	// Problem is empty if the shell checks every line.
	Problem string
	Fix     string
}

// Probe starts the shell as a new terminal would, which runs the user's
// start-up files, and asks it whether the hook is in place.
func (s Shell) Probe(ctx context.Context, h host.Host) Protection {
	file, err := s.StartupFile(h)
	if err != nil {
		return Protection{"unknown", err.Error(), "correct that, then run \"shellfirm init " + s.Name + "\""}
	}
	const unprotected = "NOT protected"
	switch started, findsBinary, active := s.start(ctx, h, "-i"); {
	case !started:
		return Protection{"unknown", "a new shell did not finish starting, so the hook could not be tested",
			"look in " + file.Path + " for a command that waits, exits or replaces the shell"}
	case !active && file.LoaderLine() == 0:
		return Protection{unprotected, "the hook is not installed", "run \"shellfirm init " + s.Name + "\""}
	case !findsBinary:
		return Protection{unprotected, "shellfirm is not on a new shell's PATH", "add its folder to PATH at the top of " + file.Path}
	case !active:
		return Protection{unprotected, fmt.Sprintf("%s:%d does not leave the hook in place", file.Path, file.LoaderLine()),
			"check that a new shell reaches that line, that it comes after other key bindings and hooks, and that no older shellfirm is first on PATH"}
	}
	if s.loginFile != nil {
		if started, _, active := s.start(ctx, h, "-il"); started && !active {
			return Protection{"protected, except at login", "login shells (SSH, tmux, macOS terminals) do not load the hook",
				"end " + s.loginFile(h) + " with: . " + file.Path}
		}
	}
	return Protection{Summary: "protected"}
}

// start runs a new shell, and reports how far it got.
func (s Shell) start(ctx context.Context, h host.Host, flags string) (started, findsBinary, active bool) {
	ctx, cancel := context.WithTimeout(ctx, probeDeadline)
	defer cancel()
	script := "echo shellfirm:started; " + s.findsBinary + " && echo shellfirm:found; __shellfirm_active && echo shellfirm:active"
	// The shell's exit status adds nothing to what it prints.
	out, _ := h.Run(ctx, host.Call{Program: s.Name, Args: []string{flags, "-c", script}, Dir: h.Home()})
	says := func(word string) bool { return strings.Contains(string(out), "shellfirm:"+word+"\n") }
	return says("started"), says("found"), says("active")
}
