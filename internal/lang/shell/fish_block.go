package shell

import (
	"slices"
	"strings"
)

// fishWriter lays translated commands out in bash's lists and blocks.
type fishWriter struct {
	out    strings.Builder
	blocks []fishBlock
	// operator is held back, since an "and" on the next line turns ";" into
	// "&&". It is empty at the start of a list.
	operator string
	negate   bool
}

// fishBlock is a block that waits for its "end".
type fishBlock struct {
	// body is the "then" or "do" that is due when the condition is over.
	body   string
	closer string
	// hasElse is set once no further branch can follow.
	hasElse bool
}

// prefixes handles the keywords that lead up to a command, and returns the rest.
func (w *fishWriter) prefixes(words []fishWord) []fishWord {
	for ; len(words) > 0 && slices.Contains(fishPrefixes, words[0].keyword()); words = words[1:] {
		switch words[0].text {
		case "and":
			w.conjoin("&&")
		case "or":
			w.conjoin("||")
		case "not", "!":
			w.negate = !w.negate
		case "begin":
			w.open("{ ", "", "}")
		case "while":
			w.open("while ", "do", "done")
		case "if":
			w.open("if ", "then", "fi")
		case "else":
			if w.inIf() && len(words) > 1 && words[1].keyword() == "if" {
				w.branch("elif ", "then")
				words = words[1:]
			} else if w.inIf() {
				w.branch("else ", "")
				w.top().hasElse = true
			}
		}
	}
	return words
}

func (w *fishWriter) conjoin(operator string) {
	if w.operator == ";" {
		w.operator = operator
	}
}

// command writes the operator that was held back, then text.
func (w *fishWriter) command(text string) {
	if w.operator == ";" || w.operator == "&" {
		w.startBody()
	}
	switch w.operator {
	case "":
	case ";":
		w.out.WriteString("; ")
	default:
		w.out.WriteString(" " + w.operator + " ")
	}
	if w.negate && w.operator != "|" && w.operator != "|&" {
		w.out.WriteString("! ")
	}
	w.out.WriteString(text)
	w.operator, w.negate = "", false
}

func (w *fishWriter) open(opener, body, closer string) {
	w.command(opener)
	w.blocks = append(w.blocks, fishBlock{body: body, closer: closer})
}

func (w *fishWriter) branch(opener, body string) {
	w.startBody()
	w.endList(opener)
	w.top().body = body
}

func (w *fishWriter) end() {
	w.startBody()
	w.endList(w.top().closer)
	w.blocks = w.blocks[:len(w.blocks)-1]
}

// close ends the blocks that are still open, and returns the translation.
func (w *fishWriter) close() string {
	for len(w.blocks) > 0 {
		w.end()
		w.operator = ";"
	}
	if w.operator == "&" {
		w.out.WriteString(" &")
	}
	return w.out.String()
}

func (w *fishWriter) startBody() {
	if len(w.blocks) > 0 && w.top().body != "" {
		w.endList(w.top().body + " ")
		w.top().body = ""
	}
}

// endList ends a list, which bash does not allow to be empty, with a keyword.
func (w *fishWriter) endList(keyword string) {
	switch w.operator {
	case "":
		w.out.WriteString(":; ")
	case "&":
		w.out.WriteString(" & ")
	default:
		w.out.WriteString("; ")
	}
	w.out.WriteString(keyword)
	w.operator = ""
}

func (w *fishWriter) inIf() bool {
	return len(w.blocks) > 0 && w.top().closer == "fi" && !w.top().hasElse
}

func (w *fishWriter) top() *fishBlock { return &w.blocks[len(w.blocks)-1] }
