package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/report"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

const (
	withHandshake    = "2025-06-18"
	withoutHandshake = "2026-07-28"
)

type arguments = map[string]string

func testServer(t *testing.T, h host.Host) Server {
	t.Helper()
	return Server{Host: h, Version: "test", Warn: func(err error) { t.Error(err) }}
}

func dial(t *testing.T, h host.Host, version string) *sdk.ClientSession {
	t.Helper()
	return connect(t, version, testServer(t, h).Serve)
}

func connect(t *testing.T, version string, serve func(context.Context, io.Reader, io.Writer) error) *sdk.ClientSession {
	t.Helper()
	requests, toServer := io.Pipe()
	fromServer, responses := io.Pipe()
	ended := make(chan error)
	// The test's own context ends before its cleanup, and the server should end with its input.
	go func() { ended <- serve(context.Background(), requests, responses) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test-client"}, nil).Connect(t.Context(),
		&sdk.IOTransport{Reader: fromServer, Writer: toServer}, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(session.Close(), <-ended); err != nil {
			t.Error(err)
		}
	})
	return session
}

func callTool(t *testing.T, session *sdk.ClientSession, tool string, args arguments) (*sdk.CallToolResult, string) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		t.Fatal(err)
	}
	return result, result.Content[0].(*sdk.TextContent).Text
}

func call[Out any](t *testing.T, session *sdk.ClientSession, tool string, args arguments) (out Out) {
	t.Helper()
	result, text := callTool(t, session, tool, args)
	if err := json.Unmarshal([]byte(text), &out); err != nil || result.IsError || result.StructuredContent == nil {
		t.Fatalf("%s gives %s", tool, text)
	}
	return out
}

func expectError(t *testing.T, session *sdk.ClientSession, tool string, args arguments, want string) {
	t.Helper()
	if result, text := callTool(t, session, tool, args); !result.IsError || !strings.HasPrefix(text, "Error: ") || !strings.Contains(text, want) {
		t.Errorf("%s gives %s, want an error with %q", tool, text, want)
	}
}

func TestBothStylesOfTheProtocol(t *testing.T) {
	for _, version := range []string{"2024-11-05", withHandshake, withoutHandshake} {
		t.Run(version, func(t *testing.T) {
			box := sandbox.New(t)
			box.Files("web/src/a.go", "web/src/b.go")
			session := dial(t, box.Host, version)
			if got := session.InitializeResult().ProtocolVersion; got != version {
				t.Errorf("the session speaks %s", got)
			}

			report := call[report.Report](t, session, "check_command", arguments{"command": "rm -rf src", "cwd": box.Path("web")})
			if report.Allowed || report.Scope != "PROJECT" || report.Impact.Count != 2 || *report.Impact.Unrecoverable != 2 ||
				report.MatchedRules[0].Detail != report.Detail || !strings.HasPrefix(report.Loss, "Cannot be recovered") {
				t.Errorf("got %+v", report)
			}
			id := call[policyReport](t, session, "get_policy", arguments{}).SessionID
			log, _ := os.ReadFile(audit.Open(box.Host).Path)
			if !strings.Contains(string(log), `"agent_name":"test-client","agent_session_id":"`+id+`"`) {
				t.Errorf("the audit log holds %s", log)
			}
		})
	}
}

func TestAMeasurementWithNotesFitsTheSchema(t *testing.T) {
	box := sandbox.New(t)
	box.Files("src/a.go")
	session := dial(t, box.Host, withHandshake)
	for _, tool := range []string{"check_command", "explain_risk"} {
		got := call[report.Report](t, session, tool, arguments{"command": `rm -rf "src/$NAME"`})
		if !slices.Equal(got.Notes, []string{"Assumes that $NAME is empty."}) {
			t.Errorf("%s: got %+v", tool, got)
		}
	}
}

// JSON has a field that Go hides behind another of the same name, but the schema lacks it.
func TestNoResultHidesAField(t *testing.T) {
	var check func(result, part reflect.Type, seen map[string]bool)
	check = func(result, part reflect.Type, seen map[string]bool) {
		for field := range part.Fields() {
			if field.Anonymous {
				check(result, field.Type, seen)
			} else if seen[field.Name] {
				t.Errorf("%s has two fields named %s", result, field.Name)
			}
			seen[field.Name] = true
		}
	}
	for _, result := range []reflect.Type{
		reflect.TypeFor[checkResult](), reflect.TypeFor[explanation](), reflect.TypeFor[suggestion](),
		reflect.TypeFor[policyReport](), reflect.TypeFor[report.MatchedRule](),
	} {
		check(result, result, map[string]bool{})
	}
}

func TestToolsAreReadOnlyAndHaveSchemas(t *testing.T) {
	list, err := dial(t, sandbox.New(t).Host, withHandshake).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
		if tool.OutputSchema == nil || !tool.Annotations.ReadOnlyHint || *tool.Annotations.OpenWorldHint {
			t.Errorf("%s: %+v", tool.Name, tool)
		}
	}
	if want := []string{"check_command", "explain_risk", "get_policy", "suggest_alternative"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

func TestAdviceIsNotAudited(t *testing.T) {
	box := sandbox.New(t)
	box.Files("src/a.go")
	session := dial(t, box.Host, withHandshake)
	risky, safe := arguments{"command": "rm -rf src"}, arguments{"command": "ls"}

	if got := call[explanation](t, session, "explain_risk", risky); !got.Risky || got.Allowed || !strings.Contains(got.Explanation, got.Detail) {
		t.Errorf("got %+v", got)
	}
	if got := call[explanation](t, session, "explain_risk", safe); got.Risky || !got.Allowed {
		t.Errorf("got %+v", got)
	}
	risky["goal"] = "tidy up"
	if got := call[suggestion](t, session, "suggest_alternative", risky); len(got.Alternatives) == 0 || got.Message != "" {
		t.Errorf("got %+v", got)
	}
	if got := call[suggestion](t, session, "suggest_alternative", safe); len(got.Alternatives) > 0 || got.Message == "" {
		t.Errorf("got %+v", got)
	}
	if files := audit.Open(box.Host).Files(); len(files) > 0 {
		t.Errorf("wrote %q", files)
	}
}

func TestSettingsApplyWithoutARestart(t *testing.T) {
	box := sandbox.New(t)
	session := dial(t, box.Host, withoutHandshake)
	remove := arguments{"command": "rm -rf src"}
	before := call[policyReport](t, session, "get_policy", arguments{})
	if call[report.Report](t, session, "check_command", remove).Allowed || !slices.Contains(before.ActiveGroups, "fs") {
		t.Errorf("the defaults allow it: %+v", before)
	}

	box.Write(config.SettingsPath(box.Host), "disabled_groups: [fs]\n")
	after := call[policyReport](t, session, "get_policy", arguments{})
	if !call[report.Report](t, session, "check_command", remove).Allowed || after.ActiveChecks >= before.ActiveChecks {
		t.Errorf("the group is still on: %+v", after)
	}

	box.Write("team/.shellfirm.yaml", "version: 1\ndeny: [fs:recursively_delete]\n")
	team := call[policyReport](t, session, "get_policy", arguments{"cwd": "team"})
	if !slices.Equal(team.Denied, []string{"fs:recursively_delete"}) || len(team.TeamPolicies) != 1 || len(team.Bans) != 1 {
		t.Errorf("got %+v", team)
	}

	box.Write(config.SettingsPath(box.Host), "\nchallenge: Riddle\n")
	expectError(t, session, "check_command", arguments{"command": "ls"}, "settings.yaml:2")
	expectError(t, session, "get_policy", arguments{}, "settings.yaml:2")
}

func TestAFailedCallLeavesTheServerRunning(t *testing.T) {
	session := dial(t, sandbox.New(t).Host, withHandshake)

	expectError(t, session, "check_command", arguments{}, "command")
	expectError(t, session, "check_command", arguments{"command": "ls", "cwd": "missing"}, "missing is not a directory")
	if !call[report.Report](t, session, "check_command", arguments{"command": "ls"}).Allowed {
		t.Error("ls is refused")
	}
}

func TestAPanicIsTheErrorOfOneCall(t *testing.T) {
	server := newServer("test")
	addTool(server, "broken", "", "", func(context.Context, *sdk.CallToolRequest, placeInput) (suggestion, error) { panic("a bug") })
	session := connect(t, withHandshake, func(ctx context.Context, in io.Reader, out io.Writer) error {
		return server.Run(ctx, newLineTransport(in, out))
	})
	for range 2 {
		expectError(t, session, "broken", arguments{}, "internal error: a bug")
	}
}

func TestAPipeGetsEveryAnswer(t *testing.T) {
	requests := strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		`{"cut off`,
		``,
		`[1]`,
		strings.Repeat("x", maxLineBytes+1<<16),
		`{"jsonrpc":"2.0","id":2,"method":"nonsense"}`,
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"check_command","arguments":{"command":"rm -rf src"}}}`,
	}, "\r\n")
	var out strings.Builder
	if err := testServer(t, sandbox.New(t).Host).Serve(t.Context(), strings.NewReader(requests), &out); err != nil {
		t.Fatal(err)
	}
	wanted := []string{`"name":"shellfirm"`, `"code":-32700`, `"code":-32600`, `"code":-32601`, "past the limit", `"allowed":false`}
	for _, want := range wanted {
		if !strings.Contains(out.String(), want) || strings.Count(out.String(), "\n") != len(wanted) {
			t.Fatalf("want %d lines, one with %s:\n%s", len(wanted), want, &out)
		}
	}
}

func TestABatchGetsOneAnswer(t *testing.T) {
	const ping, initialized = `{"jsonrpc":"2.0","id":"a","method":"ping"}`, `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}`
	const check = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"check_command","arguments":{"command":"rm -rf src"}}}`
	for _, test := range []struct {
		batch     string
		responses int
		want      string
	}{
		{"[" + initialized + "," + ping + "," + check + "]", 2, `"allowed":false`},
		{" [null," + ping + ",[]]", 3, `"id":"a"`},
		{"[" + ping + "," + ping + "]", 2, "not answered yet"},
		{"[" + initialized + "]", 0, "2025-03-26"},
		{"[]", 0, "must hold 1 to 1000"},
		{"[" + strings.Repeat("1,", maxBatch) + "1]", 0, "must hold 1 to 1000"},
	} {
		var out strings.Builder
		if err := testServer(t, sandbox.New(t).Host).Serve(t.Context(), strings.NewReader(hello+"\n"+test.batch), &out); err != nil {
			t.Fatal(err)
		}
		var responses []json.RawMessage
		for line := range strings.Lines(out.String()) {
			if line[0] == '[' && (responses != nil || json.Unmarshal([]byte(line), &responses) != nil || len(responses) == 0) {
				t.Errorf("%.80s: an unexpected line %s", test.batch, line)
			}
		}
		if len(responses) != test.responses || !strings.Contains(out.String(), test.want) {
			t.Errorf("%.80s: got %s", test.batch, &out)
		}
	}
}

func TestAnAnswerNamesTheFolderThatWasMeasured(t *testing.T) {
	box := sandbox.New(t)
	box.Files("web/a.go")
	session := dial(t, box.Host, withHandshake)
	for _, tool := range []string{"check_command", "explain_risk"} {
		if got := call[placeOutput](t, session, tool, arguments{"command": "ls"}); got.MeasuredIn != box.Host.Dir || !strings.Contains(got.CwdHint, "cwd") {
			t.Errorf("%s with no cwd gives %+v", tool, got)
		}
		if got := call[placeOutput](t, session, tool, arguments{"command": "ls", "cwd": "web"}); got != (placeOutput{MeasuredIn: box.Path("web")}) {
			t.Errorf("%s with a cwd gives %+v", tool, got)
		}
	}
}
