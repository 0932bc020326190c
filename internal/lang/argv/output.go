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

// anyLine stands for each line that a template is applied to.
func anyLine() shell.Word { return shell.Unknown(shell.Gap{Source: "{}", Split: shell.AtLines}) }

// codeIn returns the text of a stream that is run: what the line spells out, or
// what sed, awk, find or a repeated echo makes of each item.
func codeIn(in shell.Input, item shell.Word) (shell.Word, bool) {
	for in.Text == nil && in.From != nil {
		switch from := Peel(in.From); from.Program() {
		case "sort", "uniq", "head", "tail", "tac", "tee":
			in = from.Stdin
		case "xargs", "gxargs":
			return echoOutput(xargsPayloads(from))
		case "find", "gfind":
			if format := after(from.Words, "-printf"); len(format) > 0 {
				return format[0].Replace("%p", item).Replace(`\n`, shell.Literal("\n")), true
			}
			return echoOutput(findPayloads(from))
		case "sed", "gsed":
			text, _, ok := sedTemplate(filterProgram(from), item)
			return text, ok
		case "awk", "gawk", "mawk":
			return awkTemplate(filterProgram(from), item)
		default:
			return shell.Word{}, false
		}
	}
	if in.Text == nil {
		return shell.Word{}, false
	}
	return *in.Text, true
}

// filterProgram returns the program of a sed or an awk.
func filterProgram(cmd *shell.Command) string {
	if operands := Valued("-F -v").Parse(cmd.Args()).Operands; len(operands) > 0 {
		return operands[0].Text
	}
	return ""
}

// sedPayload reads the "e" flag of a substitution, which runs its result.
func sedPayload(cmd *shell.Command) []Payload {
	if text, flags, ok := sedTemplate(filterProgram(cmd), anyLine()); ok && slices.Contains([]string{"e", "ge", "eg"}, flags) {
		return scripts(cmd, text)
	}
	return nil
}

// awkPayload reads `print … | "sh"`.
func awkPayload(cmd *shell.Command) []Payload {
	program := filterProgram(cmd)
	if packed := strings.ReplaceAll(program, " ", ""); strings.Contains(packed, `|"sh"`) || strings.Contains(packed, `|"bash"`) {
		if text, ok := awkTemplate(program, anyLine()); ok {
			return scripts(cmd, text)
		}
	}
	return nil
}

// echoOutput returns the lines that the echo commands among payloads print.
func echoOutput(payloads []Payload) (shell.Word, bool) {
	var lines []shell.Word
	for _, payload := range payloads {
		if cmd := payload.Command; cmd != nil && cmd.Program() == "echo" {
			lines = append(lines, shell.Join(cmd.Args(), " "))
		}
	}
	return shell.Join(lines, "\n"), len(lines) > 0
}

// sedTemplate reads "s/^/rm /" and "s/.*/rm &/", and returns the flags after them too.
func sedTemplate(program string, item shell.Word) (text shell.Word, flags string, ok bool) {
	if len(program) < 2 || program[0] != 's' {
		return shell.Word{}, "", false
	}
	const escaped = "\x00" // No argument can hold it.
	delimiter := program[1:2]
	parts := strings.SplitN(strings.ReplaceAll(program[2:], `\`+delimiter, escaped), delimiter, 3)
	if len(parts) < 3 {
		return shell.Word{}, "", false
	}
	text = shell.Literal(strings.ReplaceAll(parts[1], escaped, delimiter))
	if parts[0] == "^" {
		return shell.Join([]shell.Word{text, item}, ""), parts[2], true
	}
	return text.Replace("&", item).Replace(`\1`, item), parts[2], true
}

// awkTemplate reads `{print "rm " $1}` and `{printf "rm %s\n", $1}`. Whatever
// stands between the strings of a print is taken for the item.
func awkTemplate(program string, item shell.Word) (shell.Word, bool) {
	_, printed, _ := strings.Cut(program, "print")
	printed, formats := strings.CutPrefix(printed, "f")
	printed, quoted := strings.CutPrefix(strings.TrimLeft(printed, " ("), `"`)
	if !quoted {
		return shell.Word{}, false
	}
	pieces := strings.Split(strings.NewReplacer(`\"`, "'", `\n`, "\n").Replace(printed), `"`)
	if formats {
		return shell.Literal(pieces[0]).Replace("%s", item), true
	}
	var words []shell.Word
	for i := 0; i+1 < len(pieces); i += 2 {
		code, last := pieces[i+1], false
		if end := strings.IndexAny(code, ";}|>\n"); end >= 0 {
			code, last = code[:end], true
		}
		words = append(words, shell.Literal(pieces[i]))
		if strings.Contains(code, ",") {
			words = append(words, shell.Literal(" "))
		}
		if strings.Trim(code, " ,)") != "" {
			words = append(words, item)
		}
		if last {
			break
		}
	}
	return shell.Join(words, ""), true
}
