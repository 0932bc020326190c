package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
)

// maxPayloadBytes leaves room for the longest line, escaped, and its envelope.
const maxPayloadBytes = 8 * shell.MaxLineBytes

// ErrNoCommand reports input that should hold a command and does not.
var ErrNoCommand = errors.New("the input holds no command")

var (
	errCutOff    = errors.New("the input is cut off: its JSON does not end")
	errNotObject = errors.New("the input is not one JSON object")
	// errOtherTool ends the reading of a call that neither runs a command nor changes a file.
	errOtherTool = errors.New("the call is for another tool")
	// errProbe ends a call that "shellfirm status" sent.
	errProbe = errors.New("the call is a probe")
)

// Call is a command that an agent is about to run, or has run.
type Call struct {
	Command string
	// Dir is where it will run, or empty if the agent did not say.
	Dir string
	// Agent and Session name the agent and its conversation in the audit log.
	Agent, Session string
	// After is set when the command has run.
	After bool
	// ID is the same before and after a call, or empty if the agent gives none.
	ID string

	// event is the agent's name for the hook event, or empty if it sends none.
	event string
	// isHook is set when the command runs unless the answer stops it.
	isHook bool
	// isFileTool is set when Command only stands for what a file tool does.
	isFileTool bool
	// readsClaudeForm is set when the agent sends Claude Code's fields to a hook of another form, and so reads its answer too.
	readsClaudeForm bool
	// canAsk is set when the agent is known to show an "ask" answer to its user.
	canAsk bool
}

// Host returns h as it is where the command will run.
func (c Call) Host(h host.Host) host.Host {
	if c.Dir != "" {
		h.Dir = filepath.Clean(within(h.Dir, c.Dir))
		h.Env = append(slices.Clip(h.Env), "PWD="+h.Dir)
	}
	return h
}

// dialect returns the language of the shell that will run the command, or "" if it may be bash or zsh.
func (c Call) dialect(h host.Host) shell.Dialect {
	named := func(variable string) shell.Dialect {
		return map[string]shell.Dialect{"bash": shell.Bash, "zsh": shell.Zsh}[filepath.Base(h.Getenv(variable))]
	}
	switch {
	case c.Agent == gemini, c.isFileTool:
		return shell.Bash
	case c.Agent != claudeCode:
		return "" // The others choose by settings that a hook is not shown.
	case h.Getenv("CLAUDE_CODE_SHELL") != "":
		return named("CLAUDE_CODE_SHELL")
	}
	return named("SHELL")
}

// within resolves a directory that may be relative, or empty, against base.
func within(base, dir string) string {
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(base, dir)
}

// object is a JSON object. A struct would match names in any letter case, and
// so could read a different "command" from the one that the agent runs.
type object map[string]json.RawMessage

// readInput returns what has arrived, even with an error.
func readInput(r io.Reader) ([]byte, error) {
	input, err := io.ReadAll(io.LimitReader(r, maxPayloadBytes+1))
	if len(input) > maxPayloadBytes {
		err = fmt.Errorf("the input is past the limit of %d bytes", maxPayloadBytes)
	}
	input = bytes.TrimPrefix(input, []byte("\ufeff"))
	if err != nil {
		return input, err
	}
	input = bytes.TrimSpace(input)
	if len(input) == 0 {
		return nil, ErrNoCommand
	}
	return input, nil
}

// readPayload reads a hook's payload. That of an after event gives no error:
// if it is damaged or too large, it comes back with the members that can be read.
func readPayload(r io.Reader) (object, error) {
	input, err := readInput(r)
	if err == nil {
		var payload object
		if payload, err = parseObject(input); err == nil {
			return payload, nil
		}
	}
	if !leadingMembers(input).isAfter() {
		return nil, err
	}
	// The call's id can follow the tool's output, so the rest is needed too.
	return leadingMembers(dropLongStrings(io.MultiReader(bytes.NewReader(input), r))), nil
}

func parseObject(input []byte) (object, error) {
	var o object
	decoder := json.NewDecoder(bytes.NewReader(input))
	switch err := decoder.Decode(&o); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errCutOff
	case err != nil, o == nil, decoder.InputOffset() < int64(len(input)):
		return nil, errNotObject
	}
	return o, nil
}

func (o object) has(name string) bool { return o[name] != nil }

// text returns a member that is a string, or "".
func (o object) text(name string) string {
	var text string
	_ = json.Unmarshal(o[name], &text) // Any other value counts as absent.
	return text
}

// first returns the first string of a member that is a list of them, or "".
func (o object) first(name string) string {
	var list []string
	if json.Unmarshal(o[name], &list) != nil || len(list) == 0 {
		return ""
	}
	return list[0]
}

// object returns a member that is an object or a string that holds one, or nil.
func (o object) object(name string) object {
	raw := []byte(o[name])
	if text := o.text(name); text != "" {
		raw = []byte(text)
	}
	var member object
	_ = json.Unmarshal(raw, &member) // Any other value counts as absent.
	return member
}

// command returns the member "command", which must be there.
func (o object) command() (string, error) {
	var command *string
	if o.has("command") && json.Unmarshal(o["command"], &command) != nil {
		return "", errors.New("the command in the input is not a string")
	}
	if command == nil {
		return "", ErrNoCommand
	}
	return *command, nil
}

// toolCall reads the payload that most agents share. The tool's input may name
// its own directory under dirKey. A call that names no tool is checked too.
func (o object) toolCall(dirKey string, shellTools ...string) (Call, error) {
	call, err := tool{o.text("tool_name"), o["tool_input"]}.read(shellTools)
	call.Dir, call.Session, call.ID = within(o.text("cwd"), o.object("tool_input").text(dirKey)), o.text("session_id"), o.text("tool_use_id")
	return call, err
}
