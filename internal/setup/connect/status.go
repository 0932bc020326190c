package connect

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/userfile"
)

// State says how far one part of an agent is connected.
type State int

// The states.
const (
	// Unavailable means that the agent has no such part.
	Unavailable State = iota
	Disconnected
	// Outdated is an entry that names another binary, or that upstream wrote.
	Outdated
	// Partial is a hook that is not called for all the events and tools that it should be.
	Partial
	Connected
)

// Status is what is known of one agent on this machine.
type Status struct {
	Agent
	// Installed is set when the agent's folder or program is there.
	Installed bool
	Hook, MCP State
	// SwitchOn is what the user must do, when the agent's own settings turn a connected hook off.
	SwitchOn string
	// Err is set when a settings file cannot be read.
	Err error
}

// Survey returns the status of every known agent. It reads only the user's
// own settings, not those of a project, and starts no process.
func Survey(h host.Host) []Status {
	if h.Home() == "" {
		return nil
	}
	binary, err := Binary(h)
	var statuses []Status
	for _, agent := range Agents(h) {
		status := Status{Agent: agent, Err: err}
		for _, e := range agent.entries {
			state := &status.MCP
			if e.part == Hook {
				state = &status.Hook
			}
			if status.Err == nil {
				*state, status.Err = e.state(binary)
			}
		}
		status.Installed = max(status.Hook, status.MCP) > Disconnected || agent.installed(h)
		if status.Hook >= Partial {
			status.SwitchOn = agent.off.fix()
		}
		statuses = append(statuses, status)
	}
	return statuses
}

func (a Agent) installed(h host.Host) bool {
	_, errFolder := os.Stat(a.folder)
	_, errProgram := h.LookPath(a.program)
	return errFolder == nil || errProgram == nil
}

func (e entry) state(binary string) (State, error) {
	text, err := userfile.Read(e.path)
	if err != nil {
		return Unavailable, err
	}
	with, err := e.editor.install(text, binary)
	if err != nil {
		return Unavailable, uneditable(e.path, err)
	}
	if bytes.Equal(text, with) {
		return Connected, nil
	}
	if hook, ok := e.editor.(hookEditor); ok && hook.starts(text, binary) {
		return Partial, nil
	}
	if without, err := e.remove(text, binary); err != nil || bytes.Equal(text, without) {
		return Disconnected, err
	}
	return Outdated, nil
}

// Summary describes the status in one line: "hook and MCP server connected".
// It may hold a raw file name.
func (s Status) Summary() string {
	switch {
	case s.Err != nil:
		return "unknown: " + s.Err.Error()
	case !s.Installed:
		return "not installed"
	case s.Hook == Outdated || s.MCP == Outdated:
		return `connected to another shellfirm; run "shellfirm connect ` + s.Name + `"`
	case s.SwitchOn != "":
		return "hook switched off; " + s.SwitchOn
	case s.Hook == Partial:
		return `hook connected but out of date; "shellfirm connect ` + s.Name + `" upgrades it`
	case s.Hook == Connected && s.MCP == Connected:
		return "hook and MCP server connected"
	case s.Hook == Connected:
		return "hook connected"
	case s.MCP == Connected:
		return "MCP server connected (advice only, no hook)"
	}
	return "not connected"
}

// offSwitch is a setting of an agent's own that turns every hook off.
type offSwitch struct {
	// path is a JSON or TOML file, and is empty for an agent that has no such setting.
	path string
	// key has dots between its names, and value is written as in the file.
	key, value string
}

// fix says how to get hooks to run again, or is empty if they are not switched off.
// An unreadable file switches nothing off, since the agent ignores it too.
func (s offSwitch) fix() string {
	text, _ := userfile.Read(s.path)
	key, value := strings.Split(s.key, "."), ""
	if filepath.Ext(s.path) == ".toml" {
		statements, _ := parseTOML(text)
		found, _ := findStatement(statements, key...)
		value = string(text[found.valueStart:found.valueEnd])
	} else {
		_, _ = editJSON(text, func(root node) error {
			value = root.text(key...)
			return nil
		})
	}
	if s.path == "" || value != s.value {
		return ""
	}
	return "remove " + s.key + " from " + s.path
}
