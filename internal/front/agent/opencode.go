package agent

// readOpenCode reads what our plugin sends. The tool is "bash" in OpenCode 1
// and "shell" in 2. A call never asks, since version 1 has no way to.
func readOpenCode(payload object) (Call, error) {
	return payload.toolCall("workdir", "bash", "shell")
}
