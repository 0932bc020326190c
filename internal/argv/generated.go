package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/shell"
)

// scriptIn returns the text of a stream that a shell reads: what the line spells
// out, or the command that sed, awk or a repeated echo makes of each item.
func scriptIn(in shell.Input) (shell.Word, bool) {
	if in.Text != nil {
		return *in.Text, true
	}
	if in.From == nil {
		return shell.Word{}, false
	}
	from := Peel(in.From)
	if slices.Contains([]string{"xargs", "gxargs", "find", "gfind"}, from.Program()) {
		return echoed(Carried(from))
	}
	item := shell.Unknown(shell.Gap{Source: "{}", Split: shell.AtLines})
	if operands := Valued("-F -v").Parse(from.Args()).Operands; len(operands) > 0 {
		switch from.Program() {
		case "sed", "gsed":
			return sedTemplate(operands[0].Text, item)
		case "awk", "gawk", "mawk":
			return awkTemplate(operands[0].Text, item)
		}
	}
	return shell.Word{}, false
}

// echoed returns the lines that the echo commands among payloads print.
func echoed(payloads []Payload) (shell.Word, bool) {
	var lines []shell.Word
	for _, payload := range payloads {
		if cmd := payload.Command; cmd != nil && cmd.Program() == "echo" {
			lines = append(lines, shell.Join(cmd.Args(), " "))
		}
	}
	return shell.Join(lines, "\n"), len(lines) > 0
}

// sedTemplate reads "s/^/rm /" and "s/.*/rm &/".
func sedTemplate(program string, item shell.Word) (shell.Word, bool) {
	if len(program) < 2 || program[0] != 's' {
		return shell.Word{}, false
	}
	parts := strings.Split(program[2:], program[1:2])
	switch {
	case len(parts) < 3:
		return shell.Word{}, false
	case parts[0] == "^":
		return shell.Join([]shell.Word{shell.Literal(parts[1]), item}, ""), true
	}
	return shell.Literal(parts[1]).Replace("&", item).Replace(`\1`, item), true
}

// awkTemplate reads `{print "rm " $1}` and `{printf "rm %s\n", $1}`, as far as the first string.
func awkTemplate(program string, item shell.Word) (shell.Word, bool) {
	_, printed, _ := strings.Cut(program, "print")
	printed, formats := strings.CutPrefix(printed, "f")
	printed, quoted := strings.CutPrefix(strings.TrimLeft(printed, " ("), `"`)
	text, _, _ := strings.Cut(strings.NewReplacer(`\"`, "'", `\n`, "\n").Replace(printed), `"`)
	if formats {
		return shell.Literal(text).Replace("%s", item), quoted
	}
	if strings.Count(text, "'")%2 == 1 { // The item is quoted, and a later string closes the quote.
		text = text[:strings.LastIndexByte(text, '\'')]
	}
	return shell.Join([]shell.Word{shell.Literal(text), item}, " "), quoted
}
