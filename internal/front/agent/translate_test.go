package agent

import (
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

func TestEachAgentsOwnPayloadIsReadAndAnswered(t *testing.T) {
	const shared = `"session_id":"s","cwd":"ROOT","tool_name":`
	box := sandbox.New(t)
	box.Files("web/src/a.go")
	for _, test := range []struct{ hook, before, after, shell, file, refusal string }{
		{
			"qwen", `"hook_event_name":"PreToolUse"`, `"hook_event_name":"PostToolUse"`,
			shared + `"run_shell_command","tool_input":{"command":"LINE","directory":"web"}`,
			shared + `"write_file","tool_input":{"file_path":"FILE"}`, `"permissionDecision":"deny"`,
		},
		{
			"crush", `"event":"PreToolUse"`, `"event":"PostToolUse"`,
			shared + `"bash","tool_input":{"command":"LINE","working_dir":"web"}`,
			shared + `"multiedit","tool_input":{"file_path":"FILE"}`, `{"decision":"deny"`,
		},
		{
			"kiro", `"hook_event_name":"preToolUse"`, `"hook_event_name":"postToolUse"`,
			shared + `"execute_bash","tool_input":{"command":"LINE","working_dir":"web"}`,
			shared + `"fs_write","tool_input":{"command":"create","path":"FILE"}`, objected,
		},
		{
			"droid", `"hook_event_name":"PreToolUse"`, `"hook_event_name":"PostToolUse"`,
			shared + `"Execute","tool_input":{"command":"LINE","cwd":"web"}`,
			shared + `"Create","tool_input":{"file_path":"FILE"}`, `"permissionDecision":"deny"`,
		},
		{
			"amp", `"hook_event_name":"PreToolUse"`, `"hook_event_name":"PostToolUse"`,
			shared + `"Bash","tool_input":{"command":"LINE","dir":"web"}`,
			shared + `"edit_file","tool_input":{"path":"FILE"}`, `"decision":"deny"`,
		},
		{
			"goose", `"event":"PreToolUse"`, `"event":"PostToolUse"`,
			`"working_dir":"ROOT/web","tool_name":"developer__shell","tool_input":{"command":"LINE"}`,
			`"working_dir":"ROOT","tool_name":"developer__write","tool_input":{"path":"FILE"}`, `{"decision":"block"`,
		},
		{
			"windsurf", `"agent_action_name":"pre_`, `"agent_action_name":"post_`,
			`run_command","tool_info":{"command_line":"LINE","cwd":"ROOT/web"}`,
			`write_code","tool_info":{"file_path":"ROOT/FILE"}`, objected,
		},
		{
			"cline", `"workspaceRoots":["ROOT/web"],"preToolUse":`, `"workspaceRoots":["ROOT/web"],"postToolUse":`,
			`{"toolName":"execute_command","parameters":{"command":"LINE"}}`,
			`{"toolName":"write_to_file","parameters":{"path":"FILE"}}`, `"cancel":true`,
		},
		{
			"cline", `"workspaceRoots":["ROOT/web"],"preToolUse":`, `"workspaceRoots":["ROOT/web"],"postToolUse":`,
			`{"toolName":"run_commands","parameters":{"commands":"[\"cd / # away\",\"LINE\"]"}}`,
			`{"toolName":"editor","parameters":{"path":"FILE"}}`, `"cancel":true`,
		},
	} {
		answer := func(event, call, target string) string {
			if strings.HasSuffix(event, `"`) {
				event += ","
			}
			payload := strings.NewReplacer("ROOT", box.Host.Dir, "LINE", target, "FILE", target).Replace("{" + event + call + "}")
			return serve(t, hookNamed(test.hook), box.Host, strings.NewReader(payload))
		}
		for _, refused := range [][3]string{{test.shell, "rm -rf src", "src/a.go"}, {test.file, ".shellfirm.yaml", "change_policy"}} {
			if got := answer(test.before, refused[0], refused[1]); !strings.Contains(got, test.refusal) || !strings.Contains(got, refused[2]) {
				t.Errorf("%s: %s gives %q", test.hook, refused[1], got)
			}
		}
		for i, got := range []string{
			answer(test.before, test.shell, "ls"), answer(test.before, test.file, "new.txt"), answer(test.after, test.shell, "rm -rf src"),
		} {
			if got != "" && got != `{"cancel":false}`+"\n" {
				t.Errorf("%s: pass %d is answered with %q", test.hook, i, got)
			}
		}
	}
}

func TestEveryRefusalIsToldToThePerson(t *testing.T) {
	h := sandbox.New(t).Host
	for payload, want := range map[string]string{
		payloadFor(`"echo x > .shellfirm.yaml"`): "shellfirm refused this command.",
		"{":                                      "shellfirm could not check this command",
	} {
		if got := serve(t, hookNamed(gemini), h, strings.NewReader(payload)); !strings.Contains(got, `"systemMessage":"`+want) {
			t.Errorf("%s gives %s", payload, got)
		}
	}
}
