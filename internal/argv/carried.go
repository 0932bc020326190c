package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/shell"
)

// Payload is something that a carrier runs: a command, or else a script.
type Payload struct {
	Command *shell.Command
	Script  shell.Script
}

// Carried returns what a peeled command runs besides itself.
func Carried(cmd *shell.Command) []Payload {
	switch program := cmd.Program(); program {
	case "sh", "bash", "dash", "ash", "ksh", "mksh", "csh", "tcsh", "zsh", "fish", "source", ".":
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
	case "screen":
		args := inOrder("-S -c -e -h -p -t -T").Parse(cmd.Args())
		if args.Has("-X", "-Q", "-r", "-x") { // The operands are for screen itself.
			return nil
		}
		return command(cmd, args.Operands)
	case "nix":
		if at := slices.IndexFunc(cmd.Words, func(word shell.Word) bool { return word.Is("-c") || word.Is("--command") }); at >= 0 {
			return command(cmd, cmd.Words[at+1:])
		}
		return nil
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
	text, ok := scriptIn(in)
	if !ok {
		return nil
	}
	script := Script(carrier, text)
	script.Shell.Stdin = shell.Input{}
	return []Payload{{Script: script}}
}

// somewhere returns cmd as if it ran in an unknown folder.
func somewhere(cmd *shell.Command) *shell.Command {
	moved := *cmd
	moved.Dir = ""
	return &moved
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
