package agent

// readGemini never lets a call ask: Gemini's "ask" is undocumented, and would
// soften a refusal by the user's own policy into a question.
func readGemini(payload object) (Call, error) {
	return payload.toolCall("dir_path", "run_shell_command")
}
