package agent

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"shellfirm/internal/sandbox"
)

func hookNamed(name string) Hook {
	return Hooks()[slices.IndexFunc(Hooks(), func(hook Hook) bool { return hook.Name == name })]
}

func TestAnAfterEventIsReadAndNeverRefused(t *testing.T) {
	const (
		input        = `{"command":"rm -rf /"}`
		bash         = `"session_id":"s","cwd":"/p","tool_name":"Bash","tool_input":` + input
		copilotBash  = `"sessionId":"s","timestamp":1,"cwd":"/p","toolName":"bash","toolArgs":` + input
		cursorCommon = `"conversation_id":"s","cursor_version":"2","workspace_roots":["/p"]`
	)
	h := sandbox.New(t).Host
	huge := strings.Repeat(`a \"\\`, maxPayloadBytes/5)
	for _, test := range []struct{ hook, id, payload string }{
		{claudeCode, "7", `{"hook_event_name":"PostToolUse",` + bash + `,"tool_response":{"stdout":"OUT"},"tool_use_id":"7"}`},
		{claudeCode, "7", `{"hook_event_name":"PostToolUseFailure",` + bash + `,"tool_use_id":"7","error":"OUT"}`},
		{claudeCode, "", `{"hook_event_name":"PostToolUse","timestamp":"t",` + bash + `,"tool_result":{"text":"OUT"}}`},
		{"codex", "7", `{"hook_event_name":"PostToolUse",` + bash + `,"tool_response":"OUT","tool_use_id":"7"}`},
		{"gemini", "", `{"hook_event_name":"AfterTool",` + strings.Replace(bash, "Bash", "run_shell_command", 1) + `,"tool_response":{"llmContent":"OUT"}}`},
		{cursor, "", `{"command":"rm -rf /","output":"OUT","hook_event_name":"afterShellExecution",` + cursorCommon + `}`},
		{cursor, "7", `{` + bash + `,"tool_output":"OUT","tool_use_id":"7","hook_event_name":"postToolUse",` + cursorCommon + `}`},
		{copilot, "", `{` + copilotBash + `,"toolResult":{"textResultForLlm":"OUT"}}`},
		{copilot, "", `{` + copilotBash + `,"error":"OUT"}`},
		{"opencode", "7", `{"hook_event_name":"tool.execute.after",` + strings.Replace(bash, "Bash", "bash", 1) + `,"tool_use_id":"7","x":"OUT"}`},
	} {
		hook := hookNamed(test.hook)
		payloads := []string{test.payload}
		if test.hook == "codex" || test.hook == cursor { // These send the id or the event's name after the output.
			payloads = append(payloads, "\ufeff"+strings.Replace(test.payload, "OUT", huge, 1))
		}
		for _, payload := range payloads {
			call, err := hook.readCall(strings.NewReader(payload))
			if err != nil || !call.After || call.ID != test.id || call.Command != "rm -rf /" || call.Dir != "/p" || call.Session != "s" {
				t.Errorf("%s, of %d bytes, gives %+v, %v", test.payload, len(payload), call, err)
			}
		}
		cut, _, _ := strings.Cut(test.payload, "OUT")
		for i, stdin := range []io.Reader{
			strings.NewReader(test.payload),
			strings.NewReader(cut),
			strings.NewReader(test.payload + "}"),
			strings.NewReader(strings.Replace(test.payload, "OUT", "\x00", 1)),
			strings.NewReader(strings.Replace(test.payload, `"rm -rf /"`, "1", 1)),
			io.MultiReader(strings.NewReader(cut), iotest.ErrReader(io.ErrNoProgress)),
		} {
			if got := serve(t, hook, h, stdin); got != "" {
				t.Errorf("form %d of %s is answered with %s", i, test.payload, got)
			}
		}
	}
}

func TestACallBeforeItRunsIsNotTakenForAnAfterEvent(t *testing.T) {
	h := sandbox.New(t).Host
	for _, payload := range []string{
		`{"hook_event_name":"PreToolUse","error":"x","tool_input":{"command":"rm -rf /"}}`,
		`{"toolName":"bash","toolArgs":{"command":"rm -rf /"},"toolResult":null}`,
		`{"tool_input":{"command":"rm -rf /","hook_event_name":"PostToolUse","output":"x"}}`,
		`{"tool_input":{"hook_event_name":"PostToolUse","output":"x","command":"rm`,
	} {
		if call := Hooks()[0].check(t.Context(), h, strings.NewReader(payload)); call.Call.After || call.answer().decision == noOpinion {
			t.Errorf("%s passes", payload)
		}
	}
}

func TestANoticeGoesOnEachAgentsChannel(t *testing.T) {
	const (
		progress = `{"type":"progress","message":"P"}` + "\n" + `{"additionalContext":"M"}`
		plugin   = `{"additionalContext":"M","systemMessage":"P"}`
	)
	nested := func(event string) string {
		return `{"hookSpecificOutput":{"hookEventName":"` + event + `","additionalContext":"M"},"systemMessage":"P"}`
	}
	after := func(event string) Call { return Call{After: true, event: event} }
	for _, test := range []struct {
		hook         string
		call         Call
		want, silent string
	}{
		{hook: claudeCode, want: nested("PreToolUse")},
		{hook: claudeCode, call: after("PostToolUse"), want: nested("PostToolUse")},
		{hook: claudeCode, call: after("PostToolUseFailure"), want: nested("PostToolUseFailure")},
		{hook: claudeCode, call: Call{Agent: copilot}, want: progress},
		{hook: claudeCode, call: Call{Agent: cursor, After: true, event: "postToolUse"}, want: `{"additional_context":"M"}`},
		{hook: "codex", want: nested("PreToolUse")},
		{hook: "codex", call: after("PostToolUse"), want: nested("PostToolUse")},
		{hook: "gemini", want: `{"systemMessage":"P"}`},
		{hook: "gemini", call: after("AfterTool"), want: nested("AfterTool")},
		{hook: cursor, want: `{"agent_message":"M","permission":"allow","user_message":"P"}`, silent: `{"permission":"allow"}`},
		{hook: cursor, call: after("afterShellExecution")},
		{hook: copilot, want: progress},
		{hook: copilot, call: after(""), want: progress},
		{hook: "opencode"},
		{hook: "opencode", call: Call{event: "tool.execute.before"}, want: plugin},
		{hook: "opencode", call: after("tool.execute.after"), want: plugin},
	} {
		for told, want := range map[notice]string{{"P", "M"}: test.want, {}: test.silent} {
			var out strings.Builder
			err := hookNamed(test.hook).write(&out, test.call, answer{decision: noOpinion, notice: told})
			if got := strings.TrimSuffix(out.String(), "\n"); err != nil || got != want {
				t.Errorf("%s, %+v, %+v: got %s (%v), want %s", test.hook, test.call, told, got, err, want)
			}
		}
	}
}
