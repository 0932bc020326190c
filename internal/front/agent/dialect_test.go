package agent

import (
	"testing"

	"shellfirm/internal/sandbox"
)

func TestALineIsReadAsTheShellThatRunsIt(t *testing.T) {
	const (
		inZsh  = `a=(reset status); git $a[1] --hard`
		inBash = `c='git reset --hard'; $c`
	)
	for _, c := range []struct {
		agent, shell, override, line string
		allowed                      bool
	}{
		{claudeCode, "/bin/zsh", "", inZsh, false},
		{claudeCode, "/bin/zsh", "", inBash, true},
		{claudeCode, "/bin/bash", "", inZsh, true},
		{claudeCode, "/bin/bash", "/bin/zsh", inZsh, false},
		{claudeCode, "/bin/fish", "", inZsh, false},
		{claudeCode, "/bin/fish", "", inBash, false},
		{gemini, "/bin/zsh", "", inZsh, true},
		{"codex", "/bin/zsh", "", inBash, false},
		{"mcp", "", "", "=git reset --hard", false},
		{"mcp", "", "", "repeat 2 git reset --hard", false},
		{"mcp", "", "", "f=/etc/passwd/x; rm -rf $f:h:h", false},
		{"mcp", "", "", `for f in *.md; do echo "$f:h"; done`, true},
	} {
		box := sandbox.New(t)
		box.Setenv("SHELL", c.shell)
		box.Setenv("CLAUDE_CODE_SHELL", c.override)
		got := Check(t.Context(), box.Host, Call{Agent: c.agent, Command: c.line})
		if got.Err != nil || got.Assessment.Verdict.AgentAllowed != c.allowed {
			t.Errorf("%+v: allowed is %v, %v", c, got.Assessment.Verdict.AgentAllowed, got.Err)
		}
	}
}
