package agent

import (
	"bytes"
	"errors"
	"io"

	"shellfirm/internal/guard"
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
	case errors.Is(err, errCutOff) && bytes.HasPrefix(input, []byte("{")):
		// As plain text, half a payload would be one quoted word, and pass.
		return Call{}, err
	case err != nil:
		return Call{Command: string(input)}, nil
	}
	holder := payload
	if input := payload.object("tool_input"); input.has("command") {
		holder = input
	}
	command, err := holder.command()
	call := Call{Command: command, Dir: payload.text("cwd"), Session: payload.text("session_id")}
	if asClaude, notClaude := readClaude(payload); notClaude == nil {
		call.canAsk = asClaude.canAsk
	}
	return call, err
}

// WriteHookAnswer writes the answer of "check --format json --exit-code", in
// Claude Code's form: nothing for an allowed command, and a refusal for any
// other, or when failure says why there is no assessment.
func WriteHookAnswer(w io.Writer, call Call, a guard.Assessment, failure error) error {
	return writeClaude(w, call, answerTo(call, a, failure))
}
