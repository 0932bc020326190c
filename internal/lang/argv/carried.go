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
	case "osascript":
		return osascriptPayloads(cmd)
	case "nix":
		return command(cmd, after(cmd.Words, "-c", "--command"))
	case "xterm", "konsole", "alacritty":
		return command(cmd, after(cmd.Words, "-e"))
	case "screen":
		return screenPayload(cmd)
	case "tmux":
		return tmuxPayloads(cmd)
	case "expect":
		return expectPayloads(cmd)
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
	inner.Writes, inner.Success = nil, nil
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

// carrier describes a program that runs something besides what it does itself.
type carrier struct {
	wrapper
	operands handling
	// otherwise are the flags that swap asCommand and asScript.
	otherwise string
	// script flags hold text for a shell.
	script string
	// place moves the payload, if it does not run where the carrier does.
	place func(*shell.Command) *shell.Command
}

// handling is what a carrier does with its operands.
type handling int

const (
	asCommand handling = iota // runs them
	asScript                  // joins them and hands them to a shell
	asLogin                   // the same, and with none hands over its input
	asScripts                 // hands each to a shell
	notRun                    // keeps them for itself
)

// payloads returns what cmd runs. It fails if the description is of another subcommand.
func (c carrier) payloads(cmd *shell.Command) ([]Payload, bool) {
	c.valued += " " + c.script
	args, ok := c.parse(cmd.Args())
	if !ok {
		return nil, false
	}
	if c.operands == asScripts || c.operands == notRun { // Flags may then stand anywhere.
		args = Valued(c.valued).Parse(cmd.Args())
	}
	operands := args.Operands
	if cmd = c.moved(cmd, args); c.place != nil {
		cmd = c.place(cmd)
	}
	payloads, swapped := scripts(cmd, args.Values(list(c.script)...)...), args.Has(list(c.otherwise)...)
	switch {
	case c.operands == notRun, args.Has(list(c.idle)...):
		return payloads, true
	case c.operands == asScripts:
		return append(payloads, scripts(cmd, operands...)...), true
	case c.operands == asLogin && len(operands) == 0:
		return append(payloads, fromInput(cmd, cmd.Stdin)...), true
	case (c.operands == asCommand) != swapped:
		return append(payloads, command(cmd, operands)...), true
	}
	return append(payloads, joined(cmd, operands)...), true
}

// localCarriers describes the programs that run things on this machine.
var localCarriers = table[carrier]{
	{"watch", carrier{wrapper: wrapper{valued: "-n --interval -q --equexit"}, operands: asScript, otherwise: "-x --exec"}},
	{"entr", carrier{otherwise: "-s"}},
	{"watchexec", carrier{wrapper: wrapper{valued: watchexecValued, chdir: "--workdir"}, operands: asScript, otherwise: "-n"}},
	{"nodemon", carrier{operands: notRun, script: "-x --exec"}},
	{"concurrently", carrier{wrapper: wrapper{valued: "-n --names -c --prefix-colors -p --prefix -s --success"}, operands: asScripts}},
	{"hyperfine", carrier{wrapper: wrapper{valued: "-n --command-name"}, operands: asScripts, script: "-p --prepare -s --setup -c --cleanup"}},
	{"cross-env-shell", carrier{operands: asScript}},
	{"script", carrier{wrapper: wrapper{skip: 1}, script: "-c --command"}},
	{"sg", carrier{wrapper: wrapper{skip: 1}, operands: asScript, script: "-c"}},
	{"flock npx mise", carrier{operands: notRun, script: "-c --command --call"}},
	{"nix-shell", carrier{operands: notRun, script: "--run --command"}},
	{"sops", carrier{wrapper: wrapper{subcommand: "exec-env|exec-file", skip: 1}, operands: asScript}},
	{"lerna", carrier{wrapper: wrapper{subcommand: "exec", valued: "--scope --ignore --concurrency"}, operands: asScript, place: somewhere}},
	{"gnome-terminal", carrier{wrapper: wrapper{afterDashes: true}, place: somewhere}},
}

const watchexecValued = "-e --exts -w --watch -W -i --ignore -f --filter -d --debounce -s --signal -o --on-busy-update -E --env --shell"
