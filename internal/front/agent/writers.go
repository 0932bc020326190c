package agent

import (
	"cmp"
	"io"

	"shellfirm/internal/sys/printable"
)

// reply has the members of every agent's answer. A writer sets only those that
// its agent knows, since Codex runs the command if it sees any other.
type reply struct {
	Specific specificReply `json:"hookSpecificOutput,omitzero"`
	permissionReply

	Decision      decision `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	SystemMessage string   `json:"systemMessage,omitempty"`
}

type specificReply struct {
	Event string `json:"hookEventName"`
	permissionReply
}

// permissionReply is nested in Claude Code's answer, and is the whole of Copilot's.
type permissionReply struct {
	Permission       decision `json:"permissionDecision,omitempty"`
	PermissionReason string   `json:"permissionDecisionReason,omitempty"`
	Context          string   `json:"additionalContext,omitempty"`
}

type cursorReply struct {
	AgentMessage string   `json:"agent_message,omitempty"`
	Permission   decision `json:"permission,omitempty"`
	UserMessage  string   `json:"user_message,omitempty"`
	Context      string   `json:"additional_context,omitempty"`
}

type clineReply struct {
	Cancel  *bool  `json:"cancel"`
	Error   string `json:"errorMessage,omitempty"`
	Context string `json:"contextModification,omitempty"`
}

// progressLine is shown by Copilot, which does not take it for the answer.
type progressLine struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// writeJSON writes a value on one line, or nothing if it is empty.
func writeJSON[T reply | cursorReply | clineReply | progressLine](w io.Writer, value T) error {
	var empty T
	if value == empty {
		return nil
	}
	line, err := printable.Marshal(value, "")
	if err == nil {
		_, err = w.Write(line)
	}
	return err
}

// stated returns the decision as agents read it, which is empty for no opinion.
func (a answer) stated() decision {
	if a.decision == noOpinion {
		return ""
	}
	return a.decision
}

func (a answer) permission() permissionReply {
	return permissionReply{a.stated(), a.reason, a.notice.model}
}

func writeClaude(w io.Writer, call Call, a answer) error {
	switch {
	case call.Agent == grok:
		return writeDecision(w, call, a)
	case call.Agent == copilot:
		return writeCopilot(w, call, a)
	case call.Agent == cursor && call.After:
		return writeCursor(w, call, a)
	}
	return writeToolUse(w, call, a)
}

// writeToolUse writes the form that Claude Code and Codex share.
func writeToolUse(w io.Writer, call Call, a answer) error {
	r := reply{SystemMessage: a.notice.person}
	if permission := a.permission(); permission != (permissionReply{}) {
		r.Specific = specificReply{"PreToolUse", permission}
		if call.After {
			r.Specific.Event = cmp.Or(call.event, "PostToolUse")
		}
	}
	return writeJSON(w, r)
}

// writeGemini can tell the model something only after a call.
func writeGemini(w io.Writer, call Call, a answer) error {
	r := reply{Decision: a.stated(), Reason: a.reason, SystemMessage: a.notice.person}
	if call.After && a.notice.model != "" {
		r.Specific = specificReply{"AfterTool", permissionReply{Context: a.notice.model}}
	}
	return writeJSON(w, r)
}

func writeCursor(w io.Writer, call Call, a answer) error {
	if call.Agent == grok {
		return writeDecision(w, call, a)
	}
	switch {
	case call.event == "postToolUse":
		return writeJSON(w, cursorReply{Context: a.notice.model})
	case call.After: // Its other after events take no answer.
		return nil
	}
	return writeJSON(w, cursorReply{
		// Cursor blocks the command if a fail-closed hook prints nothing, so a pass must say "allow".
		Permission:   cmp.Or(a.stated(), "allow"),
		UserMessage:  cmp.Or(a.reason, a.notice.person),
		AgentMessage: cmp.Or(a.reason, a.notice.model),
	})
}

func writeCopilot(w io.Writer, call Call, a answer) error {
	if call.readsClaudeForm && a.decision != noOpinion {
		return writeToolUse(w, call, answer{decision: a.decision, reason: a.reason})
	}
	// A refusal stays one JSON object: a Copilot that cannot read it would run the command. It shows the reason anyway.
	if a.notice.person != "" && a.decision != deny {
		if err := writeJSON(w, progressLine{"progress", a.notice.person}); err != nil {
			return err
		}
	}
	return writeJSON(w, reply{permissionReply: a.permission()})
}

// writePlugin writes the form that our plugins read.
func writePlugin(w io.Writer, call Call, a answer) error {
	r := reply{Decision: a.stated(), Reason: a.reason}
	// A plugin that names no event takes any output for a refusal.
	if call.event != "" {
		r.SystemMessage, r.Context = a.notice.person, a.notice.model
	}
	return writeJSON(w, r)
}

// writeDecision writes the form that Grok and Crush share.
func writeDecision(w io.Writer, _ Call, a answer) error {
	return writeJSON(w, reply{Decision: a.stated(), Reason: a.reason})
}

// writeGoose says "block", since Goose runs the call for any other word.
func writeGoose(w io.Writer, _ Call, a answer) error {
	if a.decision == noOpinion {
		return nil
	}
	return writeJSON(w, reply{Decision: "block", Reason: a.reason})
}

func writeCline(w io.Writer, _ Call, a answer) error {
	return writeJSON(w, clineReply{new(a.decision != noOpinion), a.reason, a.notice.model})
}

// writeObjection answers an agent that reads only the exit code, and takes output as plain text.
func writeObjection(w io.Writer, _ Call, a answer) (err error) {
	if a.decision != noOpinion {
		return Objection(a.reason)
	}
	if a.notice.person != "" {
		_, err = io.WriteString(w, a.notice.person+"\n")
	}
	return err
}
