package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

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
