package scan

import (
	"encoding/json"
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// dockerfile reads instructions from the lines of a Dockerfile.
type dockerfile struct {
	lines []string
	// next is the index of the first line that has not been read.
	next   int
	escape string
}

// readDockerfile returns the RUN instructions, in shell form, in exec form and with heredocs.
func readDockerfile(_ file, text string) ([]script, place, error) {
	d := dockerfile{lines: strings.Split(text, "\n"), escape: `\`}
	d.readDirectives()
	var scripts []script
	hasOtherShell := false
	for d.next < len(d.lines) {
		first := d.next + 1
		whole := d.instruction()
		name, rest := cutWord(whole)
		if strings.EqualFold(name, "ONBUILD") {
			name, rest = cutWord(rest)
		}
		for flag, after := cutWord(rest); strings.HasPrefix(flag, "--"); flag, after = cutWord(rest) {
			rest = after
		}
		switch strings.ToUpper(name) {
		case "FROM":
			hasOtherShell = false
		case "SHELL":
			hasOtherShell = slices.ContainsFunc([]string{"powershell", "pwsh", "cmd"}, func(name string) bool { return strings.Contains(rest, `"`+name) })
		case "COPY", "ADD":
			d.heredocs(rest)
		case "RUN":
			if s := d.run(rest, first+strings.Count(whole[:len(whole)-len(rest)], "\n")); !hasOtherShell {
				scripts = append(scripts, s)
			}
		}
	}
	return scripts, inImage, nil
}

// readDirectives looks for "# escape=`" among the directives at the top.
func (d *dockerfile) readDirectives() {
	for _, line := range d.lines {
		directive := strings.ToLower(strings.Join(strings.Fields(line), ""))
		if !strings.HasPrefix(directive, "#") || !strings.Contains(directive, "=") {
			return
		} else if directive == "#escape=`" {
			d.escape = "`"
		}
	}
}

// instruction returns the next line with those that continue it, joined as a shell would have them.
// A comment or a blank line among them is emptied, so that the rest keep their numbers.
func (d *dockerfile) instruction() string {
	var parts []string
	for continues := true; continues && d.next < len(d.lines); d.next++ {
		line := strings.TrimRight(d.lines[d.next], " \t")
		if start := strings.TrimLeft(line, " \t"); start == "" || start[0] == '#' {
			line, continues = "", len(parts) > 0
		} else {
			line, continues = strings.CutSuffix(line, d.escape)
		}
		parts = append(parts, line)
	}
	return strings.Join(parts, "\\\n")
}

// run returns the script of a RUN whose arguments start on a line.
func (d *dockerfile) run(arguments string, line int) script {
	var words []string
	if json.Unmarshal([]byte(strings.ReplaceAll(arguments, "\\\n", "")), &words) == nil {
		for i, word := range words {
			words[i] = shell.Quote(word)
		}
		return script{text: shell.Literal(strings.Join(words, " ")), line: line, folded: true}
	}
	bodyLine := d.next + 1
	body := d.heredocs(arguments)
	if only, rest := cutWord(arguments); len(body) == 0 || rest != "" || !strings.HasPrefix(only, "<<") {
		return script{text: shell.Literal(strings.Join(append([]string{arguments}, body...), "\n")), line: line}
	}
	// A heredoc with no command is itself the script.
	text := strings.Join(body[:len(body)-1], "\n")
	if interpreter := interpreterOf(text); interpreter != "" && !isShell(interpreter) {
		return script{text: shell.Literal(shell.Quote(interpreter) + " <<'" + body[len(body)-1] + "'\n" + strings.Join(body, "\n")), line: bodyLine, folded: true}
	}
	return script{text: shell.Literal(text), line: bodyLine}
}

// heredocs reads the lines of the heredocs that an instruction opens, each with its closing line.
// A word such as the one in $((1 <<2)) closes nowhere, and opens none.
func (d *dockerfile) heredocs(arguments string) []string {
	start := d.next
	for word := range strings.FieldsSeq(arguments) {
		name, opens := strings.CutPrefix(strings.TrimLeft(word, "0123456789"), "<<")
		name, indented := strings.CutPrefix(name, "-")
		if name = strings.Trim(name, `"'`); !opens || name == "" || strings.ContainsAny(name, "<()") {
			continue
		}
		closes := func(line string) bool { return line == name || indented && strings.TrimLeft(line, "\t") == name }
		d.next += slices.IndexFunc(d.lines[d.next:], closes) + 1
	}
	return d.lines[start:d.next]
}

// cutWord returns the first word of text, and all from the start of the second.
func cutWord(text string) (word, rest string) {
	text = skipBlanks(text)
	for end := range len(text) {
		if text[end] == ' ' || text[end] == '\t' || strings.HasPrefix(text[end:], "\\\n") {
			return text[:end], skipBlanks(text[end:])
		}
	}
	return text, ""
}

func skipBlanks(text string) string {
	for continued := true; continued; {
		text, continued = strings.CutPrefix(strings.TrimLeft(text, " \t"), "\\\n")
	}
	return text
}
