package agent

import "io"

// readCopilot reads preToolUse, and the Claude-style fields that Copilot sends
// to a hook registered as PreToolUse.
func readCopilot(payload object) (call Call, err error) {
	switch payload.text("toolName") {
	case "":
		call, err = payload.toolCall("cwd", "Bash", "bash", "powershell")
	case "bash", "powershell":
		call.Command, err = payload.object("toolArgs").command()
		call.Dir, call.Session = payload.text("cwd"), payload.text("sessionId")
	default:
		err = errOtherTool
	}
	call.canAsk = true
	return call, err
}

func writeCopilot(w io.Writer, _ Call, a answer) error {
	if a.decision == noOpinion {
		return nil
	}
	return writeJSON(w, fields{"permissionDecision": string(a.decision), "permissionDecisionReason": a.reason})
}
