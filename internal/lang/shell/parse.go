package shell

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// maxMissingClosers is how many open quotes and blocks unfinished text may have.
const maxMissingClosers = 8

// readText reads text that the parser may know. It does not fail: a shell would
// still run part of a broken line, and the line may be in another shell's language.
func (r *Reader) readText(text string, f frame) result {
	stmts, broken := r.parse(text)
	res := r.statements(stmts, f)
	pieces := splitLoosely(broken)
	if len(pieces) > maxStatements {
		r.Refuse(&LimitError{"commands", maxStatements})
	}
	// In a file, each piece starts on a line of its own.
	moveDown := func(lines int) {
		if f.position.first > 0 {
			f.position.first += lines
			f.position.Line = f.position.first
		}
	}
	if len(pieces) > 0 {
		moveDown(strings.Count(text, "\n") - strings.Count(broken, "\n"))
	}
	for _, piece := range pieces {
		if r.err != nil {
			break
		}
		res = r.statements(looseCommand(piece), f)
		end := min(len(piece)+1, len(broken))
		moveDown(strings.Count(broken[:end], "\n"))
		broken = broken[end:]
	}
	return res
}

// parse returns the statements of text, and the rest of it that does not parse.
func (r *Reader) parse(text string) (stmts []*syntax.Stmt, broken string) {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, r.gaps.marker(&Gap{Source: string(utf8.RuneError)}))
	}
	own, other := syntax.LangBash, syntax.LangZsh
	if r.dialect == Zsh {
		own, other = other, own
	}
	if holdsTooManyCommands(text, own) {
		r.Refuse(&LimitError{"commands", maxStatements})
		return nil, ""
	}
	stmts, err := parseAs(text, own, 0)
	if err == nil {
		return stmts, ""
	}
	if strings.Contains(err.Error(), "nesting is deeper") {
		r.Refuse(&LimitError{"links in a chain or levels of nesting", maxChain})
		return nil, ""
	}
	r.parseErr = cmp.Or(r.parseErr, err)
	if syntax.IsIncomplete(err) {
		if stmts, err := parseAs(text, own, maxMissingClosers); err == nil {
			return stmts, ""
		}
	}
	// zsh takes fish's "(cmd)" for a plain word, so the rest is split as well.
	if all, err := parseAs(text, other, 0); err == nil && len(all) > len(stmts) {
		return all, text[all[len(stmts)].Pos().Offset():]
	}
	if len(stmts) > 0 { // The last statement may be only the start of the broken one.
		last := len(stmts) - 1
		stmts, text = stmts[:last], text[stmts[last].Pos().Offset():]
	}
	return stmts, text
}

// parseAs returns the statements before the first error, along with the error.
func parseAs(text string, language syntax.LangVariant, missingClosers int) ([]*syntax.Stmt, error) {
	parser := syntax.NewParser(syntax.Variant(language), syntax.RecoverErrors(missingClosers))
	file, err := parser.Parse(strings.NewReader(text), "")
	if file == nil {
		return nil, err
	}
	return file.Stmts, err
}

// splitLoosely cuts text at every operator and bracket outside quotes.
func splitLoosely(text string) (pieces []string) {
	var quote, previous rune
	start := 0
	for i, char := range text {
		switch {
		case previous == '\\':
		case quote == 0 && separates(previous, char):
			pieces, start = append(pieces, text[start:i]), i+1
		case char == quote:
			quote = 0
		case quote == 0 && (char == '"' || char == '\'') && strings.ContainsRune(text[i+1:], char):
			quote = char
		}
		previous = char
	}
	if start < len(text) {
		pieces = append(pieces, text[start:])
	}
	return pieces
}

func separates(previous, char rune) bool {
	return strings.ContainsRune(";\n()`", char) || strings.ContainsRune("|&", char) && previous != '>'
}

func looseCommand(text string) []*syntax.Stmt {
	keywords := []string{"and", "or", "not", "begin", "end"}
	for {
		text = strings.TrimLeft(text, " \t\r")
		first, rest, _ := strings.Cut(text, " ")
		if !syntax.IsKeyword(first) && !slices.Contains(keywords, first) {
			break
		}
		text = rest
	}
	if stmts, err := parseAs(text, syntax.LangBash, 0); err == nil {
		return stmts
	}
	call := &syntax.CallExpr{}
	for field := range strings.FieldsSeq(text) {
		literal := &syntax.SglQuoted{Value: strings.Trim(field, `'"`)}
		call.Args = append(call.Args, &syntax.Word{Parts: []syntax.WordPart{literal}})
	}
	return []*syntax.Stmt{{Cmd: call}}
}
