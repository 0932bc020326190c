package e2e

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"shellfirm/internal/front/agent"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sandbox"
)

// screenful is the most that any front end may say about one line.
const screenful = 4000

// frontEnd is one way to hand over a line, and how it refuses one that it cannot check.
type frontEnd struct {
	args    string
	input   func(line string) string
	code    int
	refusal string
}

func frontEnds() []frontEnd {
	plain := func(line string) string { return line }
	payload := func(line string) string {
		return `{"command":` + quote(line) + `,"tool_input":{"command":` + quote(line) + `}}`
	}
	ends := []frontEnd{
		{"check --stdin --test", plain, 2, "error: "},
		{"check --stdin --json", plain, 2, "error: "},
		{"check --stdin", plain, 2, "error: "},
		{"check --stdin --format json --exit-code", payload, 0, `"deny"`},
		{"pre-command --stdin", plain, 65, "This line was not checked"},
		{"mcp", mcpSession, 0, `"isError":true`},
	}
	for _, hook := range agent.Hooks() {
		end := frontEnd{"hook " + hook.Name, payload, 0, `"deny"`}
		switch hook.Name {
		case "goose":
			end.refusal = `"block"`
		case "cline":
			end.refusal = `"cancel":true`
		case "windsurf", "kiro":
			end.code, end.refusal = 2, "it is refused"
		}
		ends = append(ends, end)
	}
	return ends
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}

func mcpSession(line string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"check_command","arguments":{"command":` + quote(line) + `}}}`
}

// pipeInto runs the program without a terminal, and returns its exit code and all that it printed.
func pipeInto(box *sandbox.Sandbox, args, input string) (int, string) {
	box.Setenv(detach, "1")
	cmd := box.Command("shellfirm", strings.Fields(args)...)
	cmd.Stdin = strings.NewReader(input)
	out, _ := cmd.CombinedOutput() // The exit code tells.
	return cmd.ProcessState.ExitCode(), string(out)
}

func TestEveryFrontEndRefusesALinePastALimit(t *testing.T) {
	for limit, line := range map[string]string{
		"1048576 bytes":         "echo " + strings.Repeat("x", shell.MaxLineBytes),
		"200 levels of nesting": "echo " + strings.Repeat("$(", 300) + "ls" + strings.Repeat(")", 300),
	} {
		for _, end := range frontEnds() {
			code, out := pipeInto(sandbox.New(t), end.args, end.input(line))
			if code != end.code || !strings.Contains(out, end.refusal) || !strings.Contains(out, limit) || len(out) > screenful {
				t.Errorf("%s, past %s: exit code %d and %d bytes: %.500s", end.args, limit, code, len(out), out)
			}
		}
	}
}

func TestAHugeRiskyLineIsShownAndRecordedInBounds(t *testing.T) {
	padding := strings.Repeat("echo filler\n", 100)
	line := padding + "kubectl --context " + strings.Repeat("x", 100_000) + "-prod delete namespace shop\n" +
		risky + "\n" + risky + "\n" + padding
	box := sandbox.New(t)
	box.StandIn("kubectl", "exit 1")

	_, out := pipeInto(box, "pre-command --stdin", line)
	for _, want := range []string{`Found in: kubectl --context x+ … x+-prod delete namespace shop`, `Found in: git reset --hard \(and 1 other\)`, `Context: .*`} {
		if len(out) > screenful || !regexp.MustCompile(`(?m)^`+want+`$`).MatchString(out) {
			t.Errorf("want %s on one screen, and got %d bytes: %.4000s", want, len(out), out)
		}
	}

	pipeInto(box, "hook codex", `{"session_id":"`+strings.Repeat("s", 100_000)+`","tool_input":{"command":`+quote(line)+`}}`)
	log, err := os.ReadFile(audit.Open(box.Host).Path)
	rest := strings.ReplaceAll(string(log), quote(strings.ReplaceAll(line, "filler", "***")), "")
	if err != nil || strings.Count(rest, "\n") != 2 || len(rest) > screenful {
		t.Errorf("beside the command, the log has %d bytes (%v): %.1000s", len(rest), err, rest)
	}
}
