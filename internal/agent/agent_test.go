package agent

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/host"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/shell"
)

func serve(t *testing.T, hook Hook, h host.Host, stdin io.Reader) string {
	t.Helper()
	var stdout strings.Builder
	if err := hook.Serve(t.Context(), h, stdin, &stdout); err != nil {
		t.Fatal(err)
	}
	return stdout.String()
}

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
		payloadFor(`"` + strings.Repeat("a", shell.MaxLineBytes+1) + `"`): "past the limit of 1048576 bytes",
	}
	for _, hook := range Hooks() {
		expect := func(stdin io.Reader, cause string) {
			got := serve(t, hook, h, stdin)
			if !json.Valid([]byte(got)) || !strings.Contains(got, `"deny"`) || !strings.Contains(got, cause) {
				t.Errorf("%s: got %.300q, want a refusal with %q", hook.Name, got, cause)
			}
		}
		for input, cause := range inputs {
			expect(strings.NewReader(input), cause)
		}
		expect(panickingReader{}, "internal error: a bug")
	}
}

func TestAHangBecomesAnError(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	_, err := contain(t.Context(), time.Millisecond, func(context.Context) (Checked, error) {
		<-release
		return Checked{}, nil
	})
	if err == nil || !strings.Contains(err.Error(), "no verdict within 1ms") {
		t.Errorf("got %v", err)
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
		`{"command":"ls"}`:             {command: "ls"},
		"ls -l\n":                      {command: "ls -l"},
		"true":                         {command: "true"},
		"{ ls; }":                      {command: "{ ls; }"},
		`{"command": ls}`:              {command: `{"command": ls}`},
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
