package agent

import (
	"cmp"
	"encoding/json"
	"io"
)

// readCursor reads beforeShellExecution, and the general preToolUse. A call
// never asks: in some of its modes Cursor runs the command instead.
func readCursor(payload object) (call Call, err error) {
	if payload.has("tool_name") {
		call, err = payload.toolCall("working_directory", "Shell", "Bash")
	} else {
		call.Command, err = payload.command()
		call.Dir = payload.text("cwd")
	}
	// Cursor starts the hook in ~/.cursor, so the directory has to come from the payload.
	var roots []string
	if json.Unmarshal(payload["workspace_roots"], &roots) == nil && len(roots) > 0 {
		call.Dir = within(roots[0], call.Dir)
	}
	call.Session = cmp.Or(payload.text("conversation_id"), call.Session)
	return call, err
}

func writeCursor(w io.Writer, _ Call, a answer) error {
	if a.decision == noOpinion {
		// Cursor blocks the command if a fail-closed hook prints nothing, so a pass must say "allow".
		return writeJSON(w, fields{"permission": "allow"})
	}
	return writeJSON(w, fields{"permission": string(a.decision), "user_message": a.reason, "agent_message": a.reason})
}
