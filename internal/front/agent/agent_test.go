package agent

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/front/audit"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

func serve(t *testing.T, hook Hook, h host.Host, stdin io.Reader) string {
	t.Helper()
	var stdout strings.Builder
	err := hook.Serve(t.Context(), h, stdin, &stdout, func(err error) { t.Log(err) })
	if objection, ok := errors.AsType[Objection](err); ok {
		quoted, _ := json.Marshal(objection)
		return "{" + objected + string(quoted) + "}"
	} else if err != nil {
		t.Fatal(err)
	}
	return stdout.String()
}

// objected marks a refusal by exit code, which serve returns as JSON like any other.
const objected = `"objection":`

var refusalForm = regexp.MustCompile(`"deny"|"block"|"cancel":true|` + objected)

// payloadFor holds a command in every place where some agent puts it.
func payloadFor(command string) string {
	return `{"command":` + command + `,"tool_input":{"command":` + command + `}}`
}

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("a bug") }

func TestWhatCannotBeCheckedIsRefusedWithItsCause(t *testing.T) {
	h := sandbox.New(t).Host
	inputs := map[string]string{
		"":                                     "holds no command",
		"{}":                                   "holds no command",
		payloadFor("null"):                     "holds no command",
		payloadFor(`["ls"]`):                   "not a string",
		`{"tool_input":{"command":"ls`:         "cut off",
		"ls":                                   "not one JSON object",
		"null":                                 "not one JSON object",
		payloadFor(`"ls"`) + "{}":              "not one JSON object",
		strings.Repeat(" ", maxPayloadBytes+1): "past the limit of 8388608 bytes",
		payloadFor(`"` + strings.Repeat("a", shell.MaxLineBytes+1) + `"`): `past the limit of 1048576 bytes\nSend it as several`,
	}
	for _, hook := range Hooks() {
		expect := func(stdin io.Reader, cause string) {
			got := serve(t, hook, h, stdin)
			if !json.Valid([]byte(got)) || !refusalForm.MatchString(got) || !strings.Contains(got, cause) {
				t.Errorf("%s: got %.300q, want a refusal with %q", hook.Name, got, cause)
			}
		}
		for input, cause := range inputs {
			expect(strings.NewReader(input), cause)
		}
		expect(panickingReader{}, "internal error: a bug")
	}
}

func TestAPayloadThatNeverComesIsRefusedAndAudited(t *testing.T) {
	h := sandbox.New(t).Host
	stdin, silent := io.Pipe()
	defer silent.Close()
	ctx, cancel := withDeadline(t.Context(), time.Millisecond)
	defer cancel()

	checked := Hooks()[0].check(ctx, h, stdin)
	if got := checked.answer(); got.decision != deny || !strings.Contains(got.reason, "gave up after 1ms") {
		t.Errorf("got %+v", got)
	}
	if got := checked.decision().Event(h); got.Outcome != audit.Denied || got.Cause != audit.Unchecked || got.AgentName != claudeCode || got.Reason != "gave up after 1ms" {
		t.Errorf("audited as %+v", got)
	}
}

func TestEveryHookReadsTheCommandThatWillRun(t *testing.T) {
	box := sandbox.New(t)
	box.Files("src/a\x1b[2J.go")
	for _, hook := range Hooks() {
		for _, input := range []string{
			"\ufeff" + payloadFor(`"rm -rf src"`) + "\r\n",
			payloadFor(`"rm -rf src","Command":"ls"`),
			payloadFor(`"ls","command":"rm -rf src"`),
		} {
			if got := serve(t, hook, box.Host, strings.NewReader(input)); !strings.Contains(got, `a\\x1b[2J.go`) {
				t.Errorf("%s: %q gives %q, want a refusal that names the file harmlessly", hook.Name, input, got)
			}
		}
	}
}

func TestReadStdin(t *testing.T) {
	for input, want := range map[string]struct {
		command, dir string
		err          error
	}{
		`{"cwd":"/p","tool_input":{"command":"ls"},"command":"no"}`: {command: "ls", dir: "/p"},
		`{"command":"ls"}`:                  {command: "ls"},
		"ls -l\n":                           {command: "ls -l"},
		"true":                              {command: "true"},
		"{ ls; }":                           {command: "{ ls; }"},
		`{ "$EDITOR" a; }`:                  {command: `{ "$EDITOR" a; }`},
		`{"a","b"}`:                         {command: `{"a","b"}`},
		`{"command": ls}`:                   {err: errNotObject},
		`{ "command" : "ls",}`:              {err: errNotObject},
		`{"command":"ls"} {"command":"rm"}`: {err: errNotObject},
		`{"tool_in`:                         {err: errCutOff},
		`{"cursor_version":"2","tool_name":"Shell","tool_input":{"command":"ls","working_directory":"/p"}}`: {command: "ls", dir: "/p"},
		`"unclosed`:                    {command: `"unclosed`},
		" \n":                          {err: ErrNoCommand},
		`{"tool_input":{"path":"a"}}`:  {err: ErrNoCommand},
		`{"tool_input":{"command":"rm`: {err: errCutOff},
	} {
		call, err := ReadStdin(strings.NewReader(input))
		if call.Command != want.command || call.Dir != want.dir || !errors.Is(err, want.err) {
			t.Errorf("%q gives %+v, %v; want %+v", input, call, err, want)
		}
	}
}

// FuzzPayload checks that only whole JSON is accepted, and that a command comes through unchanged.
func FuzzPayload(f *testing.F) {
	f.Add(payloadFor(`"ls"`))
	f.Add(`{"toolName":"bash","toolArgs":"{\"command\":\"ls\"}","cwd":"/p"}`)
	f.Add(`{"cursor_version":"2","workspace_roots":["/p"],"tool_name":"Shell","tool_input":{"command":"ls"}}`)
	f.Add("{ ls; }")
	f.Fuzz(func(t *testing.T, text string) {
		for _, hook := range Hooks() {
			if call, err := hook.readCall(strings.NewReader(text)); err == nil && !call.After && !json.Valid([]byte(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")))) {
				t.Errorf("%s accepts %q", hook.Name, text)
			}
		}
		quoted, _ := json.Marshal(text)
		payload := payloadFor(string(quoted))
		if call, err := ReadStdin(strings.NewReader(payload)); err != nil || call.Command != string([]rune(text)) {
			t.Errorf("%s gives %q, %v", payload, call.Command, err)
		}
		cut := payload[:1+len(text)%(len(payload)-1)]
		if call, err := ReadStdin(strings.NewReader(cut)); err == nil {
			t.Errorf("%s, which is cut off, gives %q", cut, call.Command)
		}
	})
}
