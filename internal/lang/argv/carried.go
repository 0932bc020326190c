package argv

import (
	"slices"

	"shellfirm/internal/lang/shell"
)

// Payload is something that a carrier runs: a command, or else a script.
type Payload struct {
	Command *shell.Command
	Script  shell.Script
}

// Carried returns what a peeled command runs besides itself.
func Carried(cmd *shell.Command) []Payload {
	switch program := Tool(cmd.Program()); program {
	case "sh", "bash", "dash", "ash", "ksh", "mksh", "csh", "tcsh", "zsh", "fish", "source", ".":
		return shellPayload(cmd)
	case "su", "runuser":
		return suPayload(cmd)
	case "find", "gfind":
		return findPayloads(cmd)
	case "fd", "fdfind":
		return fdPayloads(cmd)
	case "xargs", "gxargs":
		return xargsPayloads(cmd)
	case "zargs":
		return zargsPayloads(cmd)
	case "parallel":
		return parallelPayloads(cmd)
	case "at", "batch":
		return fromInput(cmd, cmd.Stdin)
	case "env":
		return envPayload(cmd)
	case "sed", "gsed":
		return sedPayload(cmd)
	case "awk", "gawk", "mawk":
		return awkPayload(cmd)
	case "nix":
		return command(cmd, after(cmd.Words, "-c", "--command"))
	case "xterm", "konsole", "alacritty":
		return command(cmd, after(cmd.Words, "-e"))
	case "screen":
		return screenPayload(cmd)
	case "tmux":
		return tmuxPayloads(cmd)
	case "git":
		return gitPayload(cmd)
	case "hub":
		return command(cmd, slices.Concat(shell.Literals("git"), cmd.Args()))
	case "yadm": // Its repository is not the one around the working folder.
		return command(somewhere(cmd), slices.Concat(shell.Literals("git"), cmd.Args()))
	case "pnpm", "yarn", "bun", "rw", "blitz":
		return projectTool(cmd)
	case "npm":
		return npmPayload(cmd)
	default:
		remote := remoteCarriers.all(program)
		for i := range remote {
			remote[i].place = elsewhere
		}
		for _, c := range append(localCarriers.all(program), remote...) {
			if payloads, ok := c.payloads(cmd); ok {
				return payloads
			}
		}
		return remotePayloads(cmd)
	}
}

// after returns the words after the first of the markers, or none without one.
func after(words []shell.Word, markers ...string) []shell.Word {
	if at := slices.IndexFunc(words, func(word shell.Word) bool { return slices.ContainsFunc(markers, word.Is) }); at >= 0 {
		return words[at+1:]
	}
	return nil
}

// splitAt returns the runs of words between the separators.
func splitAt(words []shell.Word, separators ...string) [][]shell.Word {
	var runs [][]shell.Word
	start := 0
	for i, word := range words {
		if slices.ContainsFunc(separators, word.Is) {
			runs, start = append(runs, words[start:i]), i+1
		}
	}
	return append(runs, words[start:])
}

// carriedBy returns words as a command that outer runs. Redirections stay with outer.
func carriedBy(outer *shell.Command, words []shell.Word) *shell.Command {
	inner := within(outer, words)
	inner.Writes = nil
	return inner
}

func command(outer *shell.Command, words []shell.Word) []Payload {
	if len(words) == 0 {
		return nil
	}
	return []Payload{{Command: carriedBy(outer, words)}}
}

// Script returns text as a script that outer hands to a shell.
func Script(outer *shell.Command, text shell.Word) shell.Script {
	otherUser := slices.ContainsFunc(append(slices.Clip(outer.Via), outer.Program()), func(via string) bool {
		return slices.Contains([]string{"sudo", "doas", "su", "runuser", "pkexec", "run0", "gosu", EmptyEnv}, via)
	})
	return shell.Script{Text: text, Shell: carriedBy(outer, nil), OtherUser: otherUser}
}

func scripts(outer *shell.Command, texts ...shell.Word) []Payload {
	var payloads []Payload
	for _, text := range texts {
		payloads = append(payloads, Payload{Script: Script(outer, text)})
	}
	return payloads
}

// joined returns the script of a carrier that joins its operands and hands them to a shell.
func joined(outer *shell.Command, words []shell.Word) []Payload {
	if len(words) == 0 {
		return nil
	}
	return scripts(outer, shell.Join(words, " "))
}

// withArguments returns the script of a carrier that appends further words to a text.
func withArguments(outer *shell.Command, text shell.Word, args []shell.Word) []Payload {
	script := Script(outer, shell.Join([]shell.Word{text, shell.Literal(`"$@"`)}, " "))
	script.Args = args
	return []Payload{{Script: script}}
}

// fromInput returns the script that a shell reads from a stream, if the line spells it out.
func fromInput(outer *shell.Command, in shell.Input) []Payload {
	text, ok := codeIn(in, anyLine())
	if !ok {
		return nil
	}
	script := Script(outer, text)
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
	if args.startsWith("workspace|workspaces") { // Its name follows, or "foreach".
		args, cmd = args.resume(2), somewhere(cmd)
	}
	if args.startsWith("exec") {
		return command(cmd, args.resume(1).Operands)
	}
	if args.startsWith("run") {
		args = args.resume(1)
	}
	// These are verbs or usual script names, not the system programs of the same name.
	if args.startsWith("rm|unlink|install|env|init|npm|reboot|shutdown|halt|kill|truncate|format|service") {
		return nil
	}
	return command(cmd, args.Operands)
}

// npmPayload reads "npm exec -c", and "npm run prisma …" as a script that is named after its tool.
func npmPayload(cmd *shell.Command) []Payload {
	if inOrder("").Parse(cmd.Args()).startsWith("run") {
		tool := *cmd
		tool.Words = slices.DeleteFunc(slices.Clone(cmd.Words), func(word shell.Word) bool { return word.Is("--") })
		return projectTool(&tool)
	}
	return scripts(cmd, Valued("-c --call").Parse(cmd.Args()).Values("-c", "--call")...)
}
