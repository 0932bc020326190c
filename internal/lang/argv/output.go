package argv

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// Output returns what a peeled command prints, for the few programs whose
// output follows from the line alone.
func Output(cmd *shell.Command) (shell.Word, bool) {
	program := cmd.Program()
	if !slices.Contains([]string{"cat", "tee", "base64", "dirname", "basename"}, program) {
		return shell.Word{}, false
	}
	args, input := Grammar{}.Parse(cmd.Args()), cmd.Stdin.Text
	switch {
	case input != nil && program == "tee",
		input != nil && program == "cat" && len(args.Flags) == 0 && ScriptSource(cmd, args.Operands).File == nil:
		return *input, true
	case input != nil && program == "base64" && args.Has("-d", "-D", "--decode"):
		text, err := base64.StdEncoding.DecodeString(input.Text)
		return shell.Literal(string(text)), err == nil
	case len(args.Flags) > 0 || len(args.Operands) != 1 || !args.Operands[0].Known():
	case program == "basename":
		return shell.Literal(path.Base(args.Operands[0].Text) + "\n"), true
	case program == "dirname" && !strings.HasSuffix(args.Operands[0].Text, "."): // Cleaning would drop a level.
		return shell.Literal(path.Dir(path.Clean(args.Operands[0].Text)) + "\n"), true
	}
	return shell.Word{}, false
}

// OnlyReads reports whether a peeled command is known to change no file and no
// repository by itself. Its redirections and payloads are another matter.
func OnlyReads(cmd *shell.Command) bool {
	const readers = `cd pushd popd pwd echo printf true false : test [ set shopt shift exit return break continue read eval alias
		ls cat head tail wc du df stat file grep rg sleep date whoami which type dirname basename realpath readlink
		diff cmp tree xargs find ` + shell.Compound
	const gitReaders = "status log diff show blame shortlog describe rev-parse rev-list ls-files ls-tree cat-file show-ref for-each-ref merge-base"
	if len(cmd.Words) == 0 {
		return true
	}
	if WritesOutputFile(cmd) {
		return false
	}
	switch name := cmd.Words[0].Text; name { // Not Program: "./ls" could be anything.
	case "git":
		return len(cmd.Words) > 1 && hasField(gitReaders, cmd.Words[1].Text)
	case "sh", "bash", "zsh", "dash":
		payloads := shellPayload(cmd)
		return len(payloads) > 0 && payloads[0].Script.Text.Known()
	default:
		return hasField(readers, name)
	}
}

// WritesOutputFile reports whether a program that otherwise only reads is told to put its result in a file.
func WritesOutputFile(cmd *shell.Command) bool {
	return slices.ContainsFunc(cmd.Args(), func(arg shell.Word) bool {
		return strings.HasPrefix(arg.Text, "--output") || strings.HasPrefix(arg.Text, "-fprint") || arg.Is("-fls")
	})
}
