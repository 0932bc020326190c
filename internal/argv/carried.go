package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/inline"
	"shellfirm/internal/shell"
)

// Code is a program in another language that a command hands to a database
// client or an interpreter.
type Code struct {
	Language inline.Language
	Text     shell.Word
}

// Payload is something that a carrier runs: a command, or else a script.
type Payload struct {
	Command *shell.Command
	Script  shell.Script
}

// Carried returns what a peeled command runs besides itself.
func Carried(cmd *shell.Command) []Payload {
	switch program := cmd.Program(); program {
	case "sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "fish", "source", ".":
		return shellPayload(cmd)
	case "su", "runuser":
		return suPayload(cmd)
	case "find", "gfind":
		return findPayloads(cmd)
	case "fd", "fdfind":
		return fdPayload(cmd)
	case "xargs", "gxargs":
		return xargsPayloads(cmd)
	case "parallel":
		return parallelPayloads(cmd)
	case "watch":
		return joined(cmd, inOrder("-n --interval -q --equexit").Parse(cmd.Args()).Operands)
	case "at", "batch":
		return fromInput(cmd, cmd.Stdin)
	case "script", "flock", "npx", "npm", "sg":
		return scripts(cmd, Valued("-c --command --call").Parse(cmd.Args()).Values("-c", "--command", "--call")...)
	case "nix-shell":
		return scripts(cmd, Valued("--run --command").Parse(cmd.Args()).Values("--run", "--command")...)
	case "hyperfine":
		return scripts(cmd, Grammar{}.Parse(cmd.Args()).Operands...)
	case "tmux":
		return tmuxPayload(cmd)
	case "git":
		return gitPayload(cmd)
	case "pnpm", "yarn", "bun":
		return projectTool(cmd)
	default:
		return remotePayloads(cmd)
	}
}

func inOrder(valued string) Grammar {
	grammar := Valued(valued)
	grammar.InOrder = true
	return grammar
}

// carriedBy returns words as a command that carrier runs. Redirections stay with the carrier.
func carriedBy(carrier *shell.Command, words []shell.Word) *shell.Command {
	inner := within(carrier, words)
	inner.Writes = nil
	return inner
}

func command(carrier *shell.Command, words []shell.Word) []Payload {
	if len(words) == 0 {
		return nil
	}
	return []Payload{{Command: carriedBy(carrier, words)}}
}

// Script returns text as a script that carrier hands to a shell.
func Script(carrier *shell.Command, text shell.Word) shell.Script {
	otherUser := slices.ContainsFunc(append(slices.Clip(carrier.Via), carrier.Program()), func(via string) bool {
		return slices.Contains([]string{"sudo", "doas", "su", "runuser", "pkexec", "run0", "gosu", EmptyEnv}, via)
	})
	return shell.Script{Text: text, Shell: carriedBy(carrier, nil), OtherUser: otherUser}
}

func scripts(carrier *shell.Command, texts ...shell.Word) []Payload {
	var payloads []Payload
	for _, text := range texts {
		payloads = append(payloads, Payload{Script: Script(carrier, text)})
	}
	return payloads
}

// joined is for carriers that put their operands together and hand them to a shell.
func joined(carrier *shell.Command, words []shell.Word) []Payload {
	if len(words) == 0 {
		return nil
	}
	return scripts(carrier, shell.Join(words, " "))
}

// fromInput is for a shell that reads its script from a stream.
func fromInput(carrier *shell.Command, in shell.Input) []Payload {
	if in.Text == nil {
		return nil
	}
	script := Script(carrier, *in.Text)
	script.Shell.Stdin = shell.Input{}
	return []Payload{{Script: script}}
}

// ScriptSource returns where a shell or an interpreter with these operands reads its program.
func ScriptSource(cmd *shell.Command, operands []shell.Word) shell.Input {
	if len(operands) == 0 || operands[0].Is("-") || operands[0].Is("/dev/stdin") {
		return cmd.Stdin
	}
	if gaps := operands[0].Gaps(); len(gaps) == 1 && gaps[0].Stream != nil {
		return *gaps[0].Stream
	}
	return shell.Input{File: &operands[0]}
}

func shellPayload(cmd *shell.Command) []Payload {
	// "+e" and "+o name" are flags too, with the same shapes as "-e" and "-o name".
	words := slices.Clone(cmd.Args())
	for i, word := range words {
		if word.Is("+o") || word.Is("+e") || word.Is("+x") {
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
	if dialect := shell.Dialect(cmd.Program()); payloads != nil && (dialect == shell.Zsh || dialect == shell.Fish) {
		payloads[0].Script.Dialect = dialect
	}
	return payloads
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

// somewhere returns cmd as if it ran in an unknown folder.
func somewhere(cmd *shell.Command) *shell.Command {
	moved := *cmd
	moved.Dir = ""
	return &moved
}

func tmuxPayload(cmd *shell.Command) []Payload {
	args := inOrder("-s -t -n -c -e -F -x -y -l -L -S -f").Parse(cmd.Args())
	if len(args.Operands) == 0 {
		return nil
	}
	switch verb, rest := args.Operands[0].Text, args.resume(1).Operands; verb {
	case "new", "new-session", "neww", "new-window", "splitw", "split-window", "run", "run-shell":
		return joined(somewhere(cmd), rest)
	case "send", "send-keys":
		if last := len(rest) - 1; last > 0 && (rest[last].Is("Enter") || rest[last].Is("C-m")) {
			return joined(somewhere(cmd), rest[:last])
		}
	}
	return nil
}

func gitPayload(cmd *shell.Command) []Payload {
	args := inOrder("").Parse(cmd.Args())
	if len(args.Operands) < 2 {
		return nil
	}
	switch verb, rest := args.Operands[0].Text, args.resume(1); {
	case verb == "rebase":
		return scripts(somewhere(cmd), Valued("-x --exec").Parse(cmd.Args()).Values("-x", "--exec")...)
	case verb == "submodule" && len(rest.Operands) > 0 && rest.Operands[0].Is("foreach"):
		return joined(somewhere(cmd), rest.resume(1).Operands)
	}
	return nil
}

// projectTool reads "yarn prisma …", where a word that is not one of the
// manager's own verbs is a script or a tool of the project.
func projectTool(cmd *shell.Command) []Payload {
	args := inOrder("-F --filter -C --dir --cwd").Parse(cmd.Args())
	if len(args.Flags) > 0 {
		cmd = somewhere(cmd)
	}
	if len(args.Operands) > 0 && args.Operands[0].Is("workspace") {
		args, cmd = args.resume(2), somewhere(cmd)
	}
	if len(args.Operands) > 0 && args.Operands[0].Is("run") {
		args = args.resume(1)
	}
	// These are verbs or usual script names, not the system programs of the same name.
	const namesakes = "rm unlink install env init npm reboot shutdown halt kill truncate format service"
	if len(args.Operands) == 0 || slices.Contains(strings.Fields(namesakes), args.Operands[0].Text) {
		return nil
	}
	return command(cmd, args.Operands)
}

// Called returns the command that a call in runner's code runs or amounts to.
func Called(runner *shell.Command, code Code, arguments []inline.Argument) *shell.Command {
	words := make([]shell.Word, len(arguments))
	for i, argument := range arguments {
		holdsGap := func(gap *shell.Gap) bool { return strings.Contains(argument.Text, gap.Source) }
		switch {
		case argument.Many:
			words[i] = shell.Unknown(shell.Gap{Source: argument.Text, Split: shell.AtNUL})
		case argument.Computed, slices.ContainsFunc(code.Text.Gaps(), holdsGap):
			words[i] = shell.Unknown(shell.Gap{Source: argument.Text})
		default:
			words[i] = shell.Literal(argument.Text)
		}
	}
	called := carriedBy(runner, words)
	called.Stdin = shell.Input{}
	return called
}
