package agent

import "io"

// readClaude also meets Cursor and Copilot, which run the hooks that they find
// in Claude Code's settings, and lose a question there.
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
	// In these modes a question is refused unseen or, by some versions, approved unseen.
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
