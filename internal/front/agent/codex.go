package agent

// readCodex never lets a call ask: Codex takes "ask" for a failed hook and runs
// the command. Its apply_patch tool also has a "command", which is a patch.
// The answer has Claude Code's form.
func readCodex(payload object) (Call, error) { return payload.toolCall("workdir", "Bash") }
