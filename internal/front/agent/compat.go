package agent

import (
	"cmp"
	"io"
	"regexp"
	"sync"
)

// ReadStdin reads the input of "check --stdin": a hook's payload,
// {"command": …}, or else the command as plain text. Empty input, and an
// object with no command, give [ErrNoCommand].
func ReadStdin(r io.Reader) (Call, error) {
	input, err := readInput(r)
	if err != nil {
		return Call{}, err
	}
	payload, err := parseObject(input)
	switch {
	case err != nil && objectStart().Match(input):
		// As plain text, the command in a damaged payload would be a quoted word, and pass.
		return Call{}, err
	case err != nil:
		return Call{Command: string(input)}, nil
	}
	// The Rust shellfirm installs this form as Claude Code's hook.
	if call, err := readClaude(payload); err == nil {
		call.Agent = cmp.Or(call.Agent, claudeCode)
		return call, nil
	}
	holder := payload
	if input := payload.object("tool_input"); input.has("command") {
		holder = input
	}
	command, err := holder.command()
	return Call{Command: command, Dir: payload.text("cwd"), Session: payload.text("session_id")}, err
}

// objectStart tells JSON from a shell's "{ ls; }": its brace is followed by a
// quoted name and a colon, unless the input ends first.
var objectStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{\s*(?:"\w*(?:"\s*(?::|$)|$)|$)`)
})

// WriteHookAnswer writes the answer of "check --format json --exit-code", in
// Claude Code's form: nothing for an allowed command, and a refusal for any other.
func (c Checked) WriteHookAnswer(w io.Writer) error { return writeToolUse(w, c.Call, c.answer()) }
