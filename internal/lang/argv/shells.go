package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// ScriptSource returns where a shell or an interpreter with these operands reads its program.
func ScriptSource(cmd *shell.Command, operands []shell.Word) shell.Input {
	if len(operands) == 0 || isStandardInput(operands[0]) {
		return cmd.Stdin
	}
	return shell.FileInput(operands[0])
}

func isStandardInput(file shell.Word) bool { return file.Is("-") || file.Is("/dev/stdin") }

func shellPayload(cmd *shell.Command) []Payload {
	// "+e" and "+o name" are flags too, with the same shapes as "-e" and "-o name".
	words := slices.Clone(cmd.Args())
	for i, word := range words {
		if len(word.Text) > 1 && word.Text[0] == '+' && word.Known() {
			words[i] = shell.Literal("-" + word.Text[1:])
		}
	}
	args := inOrder("-o -O --rcfile --init-file").Parse(words)
	var payloads []Payload
	switch text, long := args.Value("--command"); {
	case args.Has("-n", "--no-execute", "--help", "--version"):
	case long:
		payloads = scripts(cmd, text)
	case args.Has("-c", "--command") && len(args.Operands) > 0:
		payloads = scripts(cmd, args.Operands[0])
		if cmd.Program() != "fish" { // The first word after the script is $0.
			args = args.After(1)
		}
		payloads[0].Script.Args = args.Operands[min(1, len(args.Operands)):]
	case args.Has("-s"):
		if payloads = fromInput(cmd, cmd.Stdin); payloads != nil {
			payloads[0].Script.Args = args.Operands
		}
	default:
		payloads = fromInput(cmd, ScriptSource(cmd, args.Operands))
	}
	if payloads == nil {
		return nil
	}
	if cmd.Program() != "fish" {
		payloads[0].Script.Flags = cmd.Args()
	}
	if dialect := shell.Dialect(cmd.Program()); dialect == shell.Zsh || dialect == shell.Fish {
		payloads[0].Script.Dialect = dialect
	}
	return payloads
}

// ScriptCall returns the file that cmd may run as a shell script, followed by its
// arguments. It is direct when the file is the program, and so chooses its own interpreter.
func ScriptCall(cmd *shell.Command) (words []shell.Word, direct bool) {
	switch cmd.Program() {
	case "sh", "bash", "dash", "zsh", "source", ".":
		if args := inOrder("-o -O").Parse(cmd.Args()); !args.Has("-n", "-c", "-s") {
			return args.Operands, false
		}
	default:
		if len(cmd.Words) > 0 && cmd.Words[0].Text != cmd.Program() {
			return cmd.Words, true
		}
	}
	return nil, false
}

func suPayload(cmd *shell.Command) []Payload {
	args := Valued("-c --command --session-command -s --shell -g --group -G --supp-group -u --user -w").Parse(cmd.Args())
	if args.Has("-l", "--login") || slices.ContainsFunc(args.Operands, func(word shell.Word) bool { return word.Is("-") }) {
		cmd = somewhere(cmd)
	}
	if text, ok := args.Value("-c", "--command", "--session-command"); ok {
		return scripts(cmd, text)
	}
	if args.Has("-u", "--user") {
		return command(cmd, inOrder("-u --user -g --group").Parse(cmd.Args()).Operands)
	}
	return fromInput(cmd, cmd.Stdin)
}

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

// expectPayloads reads what follows each "spawn" as a shell would. Tcl differs little for a plain command.
func expectPayloads(cmd *shell.Command) (payloads []Payload) {
	texts := inOrder("-c -f -b -D").Parse(cmd.Args()).Values("-c")
	if cmd.Stdin.Text != nil {
		texts = append(texts, *cmd.Stdin.Text)
	}
	for _, text := range texts {
		for statement := range strings.FieldsFuncSeq(text.Text, func(r rune) bool { return r == ';' || r == '\n' }) {
			if spawned, ok := strings.CutPrefix(strings.TrimSpace(statement), "spawn "); ok {
				payloads = append(payloads, scripts(cmd, shell.Literal(strings.TrimPrefix(spawned, "-noecho ")))...)
			}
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

// ScriptInput returns the file that a shell gets as its script by "<" or from cat.
func ScriptInput(cmd *shell.Command) (file shell.Word, ok bool) {
	if !hasField("sh bash dash zsh", cmd.Program()) {
		return file, false
	}
	switch args, in := inOrder("-o -O").Parse(cmd.Args()), cmd.Stdin; {
	case args.Has("-n", "-c") || len(args.Operands) > 0 && !args.Has("-s"):
	case in.File != nil:
		return *in.File, true
	case in.From != nil && in.From.Program() == "cat" && len(in.From.Args()) == 1:
		return in.From.Args()[0], true
	}
	return file, false
}
