package agent

import (
	"cmp"
	"errors"
)

// neverAsking returns a reader of the shared payload, for an agent that must not be answered with "ask".
func neverAsking(dirKey string, shellTools ...string) func(object) (Call, error) {
	return func(payload object) (Call, error) { return payload.toolCall(dirKey, shellTools...) }
}

// readClaude also handles Cursor and Copilot, which run the hooks that they find
// in Claude Code's settings. Neither shows the user an "ask" from such a hook.
func readClaude(payload object) (Call, error) {
	tool := payload.text("tool_name")
	if tool == "Monitor" && !payload.object("tool_input").has("command") {
		return Call{}, errOtherTool
	}
	if payload.has("cursor_version") {
		call, err := readCursor(payload)
		call.Agent = cursor
		return call, err
	}
	if payload.has("toolInput") {
		return readGrok(payload)
	}
	if payload.has("toolName") || payload.has("timestamp") && !payload.has("permission_mode") {
		call, err := readCopilot(payload)
		call.Agent, call.canAsk = copilot, false
		return call, err
	}
	call, err := payload.toolCall("workdir", "Bash", "PowerShell", "Monitor")
	// In these modes the user never sees an "ask": it is refused, and some versions approve it.
	mode := payload.text("permission_mode")
	call.canAsk = mode != "dontAsk" && mode != "bypassPermissions"
	return call, err
}

// readCursor reads the shell events, and the general tool events. A call
// never asks: in some of its modes Cursor runs the command instead.
func readCursor(payload object) (call Call, err error) {
	if payload.has("toolInput") {
		return readGrok(payload)
	}
	if payload.has("tool_name") {
		call, err = payload.toolCall("working_directory", "Shell", "Bash")
	} else {
		call.Command, err = payload.command()
		call.Dir = payload.text("cwd")
	}
	// Cursor starts the hook in ~/.cursor, so the directory has to come from the payload.
	call.Dir = within(payload.first("workspace_roots"), call.Dir)
	call.Session = cmp.Or(payload.text("conversation_id"), call.Session)
	return call, err
}

// readCopilot reads the tool events, and the Claude-style fields that Copilot sends to a hook
// registered under Claude Code's name for one. In VS Code it sends those to every hook.
func readCopilot(payload object) (call Call, err error) {
	if payload.has("toolName") {
		call, err = tool{payload.text("toolName"), payload["toolArgs"]}.read([]string{"bash", "powershell"})
		call.Dir, call.Session = payload.text("cwd"), payload.text("sessionId")
	} else {
		call, err = payload.toolCall("cwd", "Bash", "bash", "powershell", "run_in_terminal")
		call.Session, call.readsClaudeForm = cmp.Or(call.Session, payload.text("sessionId")), true
	}
	call.canAsk = true
	return call, err
}

// readGrok reads the payload that Grok sends to the hooks of Claude Code and Cursor.
func readGrok(payload object) (Call, error) {
	call, err := tool{payload.text("toolName"), payload["toolInput"]}.read([]string{"run_terminal_command"})
	if string(payload["toolInputTruncated"]) == "true" && !call.isFileTool && !errors.Is(err, errOtherTool) {
		err = errors.New("the agent sent only a part of the command")
	}
	call.Agent, call.Dir, call.Session, call.ID = grok, payload.text("cwd"), payload.text("sessionId"), payload.text("toolUseId")
	return call, err
}
