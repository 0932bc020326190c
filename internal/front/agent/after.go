package agent

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"shellfirm/internal/lang/shell"
)

// isAfter reports whether a payload is that of a call that has run.
func (o object) isAfter() bool {
	switch cmp.Or(o.text("hook_event_name"), o.text("hookEventName"), o.text("event"), o.text("agent_action_name")) {
	case "PostToolUse", "PostToolUseFailure", "postToolUse", "postToolUseFailure",
		"post_tool_use", "post_tool_use_failure", "AfterTool", "afterShellExecution", "tool.execute.after",
		"post_run_command", "post_write_code":
		return true
	case "":
		// Copilot and Cline name no event here, and a damaged payload may end before the name.
		results := []string{"postToolUse", "toolResult", "tool_result", "tool_response", "tool_output", "output", "error", "error_message"}
		return slices.ContainsFunc(results, func(name string) bool { return o.has(name) && string(o[name]) != "null" })
	}
	return false
}

// leadingMembers returns the members of a JSON object up to its first fault.
// The member that holds the fault is there as an empty string.
func leadingMembers(input []byte) object {
	members := object{}
	decoder := json.NewDecoder(bytes.NewReader(input))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return members
	}
	for {
		token, _ := decoder.Token()
		name, ok := token.(string)
		if !ok {
			return members
		}
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			members[name] = json.RawMessage(`""`)
			return members
		}
		members[name] = value
	}
}

// dropLongStrings reads JSON to its end or to an error, and empties each string
// that is longer than a command may be. It keeps no more than a payload's limit.
func dropLongStrings(r io.Reader) []byte {
	var kept []byte
	var inString, escaped bool
	var start, length int
	for input := bufio.NewReader(r); ; {
		b, err := input.ReadByte()
		if err != nil {
			return kept
		}
		switch {
		case len(kept) == maxPayloadBytes:
			// The rest is still read, so that the agent's write does not fail.
		case b == '"' && !escaped:
			kept = append(kept, b)
			inString, start, length = !inString, len(kept), 0
		case inString && length >= shell.MaxLineBytes:
			kept = kept[:start]
		default:
			kept = append(kept, b)
			length++
		}
		escaped = b == '\\' && !escaped
	}
}
