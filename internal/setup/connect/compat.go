package connect

import (
	"bytes"
	"strings"

	"shellfirm/internal/sys/userfile"
)

// upstreamEntries returns what only the Rust shellfirm writes, for an uninstall
// to remove. A file that does not mention shellfirm is left out, so that a
// syntax error in it cannot stop the uninstall.
func (a Agent) upstreamEntries() []entry {
	if text, _ := userfile.Read(a.upstreamFile); !bytes.Contains(text, []byte(serverName)) {
		return nil
	}
	return []entry{{part: MCP, path: a.upstreamFile, editor: plainServer}}
}

// isUpstreamHook recognises the Rust shellfirm's hook, "check --stdin", by its arguments.
func isUpstreamHook(args string) bool { return strings.Contains(args, "--stdin") }
