package agent

import "io"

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

func writeClaude(w io.Writer, call Call, a answer) error {
	if call.Agent == copilot && a.decision != noOpinion { // It is not known to read Claude Code's form.
		return Objection(a.reason)
	}
	return writePreToolUse(w, call, a)
}

func writePreToolUse(w io.Writer, _ Call, a answer) error {
	if a.decision == noOpinion {
		return nil
	}
	return writeJSON(w, map[string]fields{"hookSpecificOutput": {
		"hookEventName":            "PreToolUse",
		"permissionDecision":       string(a.decision),
		"permissionDecisionReason": a.reason,
	}})
}
