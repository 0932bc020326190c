// Package agent speaks the hook protocols of coding agents: it reads the
// command that one is about to run, and answers in that agent's own form.
//
// A hook fails closed. Input that cannot be read, broken settings, a panic or
// a missed deadline all give a refusal that names the cause. It never answers
// "allow" where that would skip the agent's own permission prompt.
package agent

import "io"

// The agents that also run hooks written for Claude Code.
const (
	cursor  = "cursor"
	copilot = "copilot"
)

// Hook is one agent's wire format.
type Hook struct {
	// Name is the argument of "shellfirm hook".
	Name  string
	read  func(payload object) (Call, error)
	write func(io.Writer, Call, answer) error
}

// Hooks returns every agent's hook.
func Hooks() []Hook {
	return []Hook{
		{"claude-code", readClaude, writeClaude},
		{"codex", readCodex, writeClaude},
		{"gemini", readGemini, writeDecision},
		{cursor, readCursor, writeCursor},
		{copilot, readCopilot, writeCopilot},
		{"opencode", readOpenCode, writeDecision},
	}
}
