package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// These agents name the members of their payloads in their own ways. A payload
// without those members is read in the shared form, so that it is still checked.

func readGoose(payload object) (Call, error) {
	name := strings.TrimPrefix(payload.text("tool_name"), "developer__")
	call, err := tool{name, payload["tool_input"]}.read([]string{"shell"})
	call.Dir, call.Session, call.ID = payload.text("working_dir"), payload.text("session_id"), payload.text("tool_call_id")
	return call, err
}

func readKiro(payload object) (Call, error) {
	dirKey := "working_dir"
	if payload.object("tool_input").has("cwd") {
		dirKey = "cwd"
	}
	return payload.toolCall(dirKey, "execute_bash", "shell")
}

// readWindsurf goes by the event, since its payloads name no tool.
func readWindsurf(payload object) (call Call, err error) {
	info := payload.object("tool_info")
	switch _, action, _ := strings.Cut(payload.text("agent_action_name"), "_"); action {
	case "":
		return payload.toolCall("cwd")
	case "run_command":
		call.Command, err = object{"command": info["command_line"]}.command()
	case "write_code":
		call, err = tool{"edit", payload["tool_info"]}.read(nil)
	default:
		err = errOtherTool
	}
	call.Dir, call.Session = info.text("cwd"), payload.text("trajectory_id")
	return call, err
}

func readCline(payload object) (call Call, err error) {
	use := payload.object("preToolUse")
	if use == nil {
		use = payload.object("postToolUse")
	}
	switch name := use.text("toolName"); name {
	case "":
		return payload.toolCall("cwd")
	case "run_commands":
		call.Command, err = joinCommands(use.object("parameters"))
	default:
		call, err = tool{name, use["parameters"]}.read([]string{"execute_command"})
	}
	call.Dir, call.Session = payload.first("workspaceRoots"), payload.text("taskId")
	return call, err
}

// joinCommands returns one line for a list of commands, which may arrive inside a string.
// Each runs in a shell of its own, so a cd in one does not move the next.
func joinCommands(parameters object) (string, error) {
	var commands []string
	text := parameters.text("commands")
	if json.Unmarshal([]byte(cmp.Or(text, string(parameters["commands"]))), &commands) != nil {
		if text == "" || json.Valid([]byte(text)) && text[0] == '[' {
			return "", errors.New("the commands in the input are not a list of strings")
		}
		return text, nil
	}
	switch len(commands) {
	case 0:
		return "", ErrNoCommand
	case 1:
		return commands[0], nil
	}
	return "( " + strings.Join(commands, "\n)\n( ") + "\n)", nil
}
