package connect

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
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
	// Partial lacks some of the events, tools or files that connecting would give it.
	Partial
	Connected
)

// with returns the state of a part that has entries in both states.
func (s State) with(other State) State {
	switch {
	case s == Unavailable, s == other:
		return other
	case s == Outdated, other == Outdated:
		return Outdated
	}
	return Partial
}

// Status is what is known of one agent on this machine.
type Status struct {
	Agent
	// Installed is set when the agent's folder or program is there.
	Installed bool
	Hook, MCP State
	// SwitchOn is what the user must do, when the agent will not run a hook that is in its settings.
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
				var found State
				found, status.Err = e.state(binary)
				*state = state.with(found)
			}
		}
		status.Installed = max(status.Hook, status.MCP) > Disconnected || agent.installed(h)
		if status.Hook >= Partial {
			hooks, _ := userfile.Read(agent.trust.hooksFile) // It has been read above.
			status.SwitchOn = agent.switchOn(hooks, binary)
		}
		statuses = append(statuses, status)
	}
	return statuses
}

func (a Agent) installed(h host.Host) bool {
	_, errFolder := os.Stat(a.folder)
	_, errProgram := h.LookPath(a.program)
	return errFolder == nil || a.program != "" && errProgram == nil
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
	case s.Hook == Partial || s.MCP == Partial:
		return `out of date; run "shellfirm connect ` + s.Name + `"`
	case s.SwitchOn != "":
		return "hook will not run; " + s.SwitchOn
	case s.Hook == Connected && s.MCP == Connected:
		return "hook and MCP server connected"
	case s.Hook == Connected:
		return "hook connected"
	case s.MCP == Connected:
		return "MCP server connected (advice only, no hook)"
	}
	return "not connected"
}

// switchOn says what the user must do for the agent to run our hook, or is
// empty if it will. For an agent with a trust store, hooks is the text of its hooks file.
func (a Agent) switchOn(hooks []byte, binary string) string {
	var fixes []string
	for _, s := range a.off {
		if fix := s.fix(); fix != "" {
			fixes = append(fixes, fix)
		}
	}
	if a.trust.config != "" && !a.trust.trusts(hooks, binary) {
		fixes = append(fixes, "open /hooks in Codex and trust the shellfirm hooks")
	}
	return strings.Join(fixes, ", and ")
}

// offSwitch is a setting of an agent's own that turns our hook off.
type offSwitch struct {
	// path is a JSON or TOML file.
	path string
	// key has dots between its names. The setting is value, or a list that holds it.
	key, value string
}

// fix says how to get the hook to run again, or is empty if it is not switched off.
// An unreadable file switches nothing off, since the agent ignores it too.
func (s offSwitch) fix() string {
	text, _ := userfile.Read(s.path)
	key, value, listed := strings.Split(s.key, "."), "", false
	if filepath.Ext(s.path) == ".toml" {
		statements, _ := parseTOML(text)
		found, _ := findStatement(statements, key...)
		value = string(text[found.valueStart:found.valueEnd])
	} else {
		_, _ = editJSON(text, func(root node) error {
			value = root.text(key...)
			listed = slices.ContainsFunc(root.items(key...), func(item node) bool { return item.text() == s.value })
			return nil
		})
	}
	switch {
	case listed:
		return "remove " + s.value + " from " + s.key + " in " + s.path
	case value == s.value:
		return "remove " + s.key + " from " + s.path
	}
	return ""
}
