package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

func tmuxPayloads(cmd *shell.Command) []Payload {
	var payloads []Payload
	for _, words := range splitAt(cmd.Args(), ";") {
		args := inOrder("-s -t -n -c -e -F -x -y -l -L -S -f").Parse(words)
		switch rest := args.resume(1).Operands; {
		case args.startsWith("send|send-keys"):
			lines := splitAt(rest, "Enter", "C-m")
			for _, keys := range lines[:len(lines)-1] { // The last is typed, but not entered.
				isControl := func(key shell.Word) bool { return strings.HasPrefix(key.Text, "C-") }
				payloads = append(payloads, joined(somewhere(cmd), slices.DeleteFunc(slices.Clone(keys), isControl))...)
			}
		case !args.startsWith("new|new-session|neww|new-window|splitw|split-window|run|run-shell|respawn-pane|respawn-window"):
		case len(rest) == 1:
			payloads = append(payloads, scripts(somewhere(cmd), rest[0])...)
		default:
			payloads = append(payloads, command(somewhere(cmd), rest)...)
		}
	}
	return payloads
}

func screenPayload(cmd *shell.Command) []Payload {
	args := inOrder("-S -c -e -h -p -t -T").Parse(cmd.Args())
	switch {
	case args.Has("-X") && args.startsWith("stuff") && len(args.Operands) > 1:
		newline := shell.Literal("\n")
		return scripts(somewhere(cmd), args.Operands[1].Replace(`\n`, newline).Replace("^M", newline))
	case args.Has("-X", "-Q", "-r", "-x"): // The operands are for screen itself.
		return nil
	}
	return command(cmd, args.Operands)
}
