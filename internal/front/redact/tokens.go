package redact

import "strings"

// The splitter is not the shell's parser, because it must take every dialect and
// lines that do not parse. Where it splits wrongly, the pieces are words that the
// plan does not know, and so are masked.

// maxNesting bounds the recursion through substitutions. What is deeper is a literal.
const maxNesting = 32

type kind int

const (
	blank     kind = iota
	separator      // it ends a command: ";", "&&", "|", a parenthesis, a line break
	redirect
	comment
	delimiter // the word that opens or closes a heredoc
	heredoc
	word
)

// token is a piece of a line. Joined, the raw texts of all tokens are the line.
type token struct {
	kind  kind
	raw   string
	parts []part
}

// part is a piece of a word: a quotation mark, a literal or an expansion.
type part struct {
	// text is raw less quoting.
	raw, text string
	expands   bool
	// open and commands are set for a substitution.
	open     string
	commands []token
}

// text returns a word without its quoting, and with its expansions as typed.
func (t token) text() string {
	var text strings.Builder
	for _, p := range t.parts {
		text.WriteString(p.text)
	}
	return text.String()
}

// quote returns the first quotation mark in a word, or "".
func (t token) quote() string {
	for _, p := range t.parts {
		if p.raw == `'` || p.raw == `"` {
			return p.raw
		}
	}
	return ""
}

// cut splits a word after n bytes of its text, which must be literal.
func (t token) cut(n int) (head string, rest token) {
	rest.kind = word
	head = t.text()[:n]
	for _, p := range t.parts {
		if skip := min(n, len(p.text)); skip > 0 {
			n, p.text = n-skip, p.text[skip:]
			p.raw = p.text
		}
		rest.parts = append(rest.parts, p)
	}
	return head, rest
}

type splitter struct {
	rest  string
	depth int
	// heredocs holds the delimiters of those that start at the next line break.
	heredocs []string
}

func split(line string) []token { return (&splitter{rest: line}).commands("") }

// commands reads up to the closer of a substitution, or else the end.
func (s *splitter) commands(closer string) (tokens []token) {
	add := func(k kind, length int) { tokens = append(tokens, token{kind: k, raw: s.take(length)}) }
	for open := 0; s.rest != "" && (open > 0 || s.rest[:1] != closer); {
		switch c := s.rest[0]; {
		case c == ' ', c == '\t', c == '\r':
			add(blank, s.run(0, " \t\r"))
		case s.at("\\\n"):
			add(blank, 2)
		case c == '#':
			add(comment, s.until(0, "\n"))
		case c == '\n':
			add(separator, 1)
			tokens = append(tokens, s.bodies()...)
		case s.at("<<") && !s.at("<<<"):
			add(redirect, s.run(s.run(2, "-"), " \t"))
			name := s.word(closer)
			name.kind = delimiter
			tokens, s.heredocs = append(tokens, name), append(s.heredocs, name.text())
		case s.redirectLength() > 0:
			add(redirect, s.redirectLength())
		case strings.IndexByte(";&|()", c) >= 0:
			switch c {
			case '(':
				open++
			case ')':
				open--
			}
			add(separator, 1)
		default:
			tokens = append(tokens, s.word(closer))
		}
	}
	return tokens
}

// redirectLength measures an operator such as ">", "2>&1" or "<<<", or returns 0.
func (s *splitter) redirectLength() int {
	start := 0
	if strings.IndexByte("0123456789&", s.rest[0]) >= 0 {
		start = 1
	}
	end := s.run(start, "<>")
	switch after := s.rest[end:]; {
	case end == start, end == start+1 && strings.HasPrefix(after, "("), start == 1 && s.rest[start:end] == "<<":
		return 0
	case strings.HasPrefix(after, "&"):
		return s.run(end+1, "0123456789-")
	case strings.HasPrefix(after, "|"):
		return end + 1
	}
	return end
}

// bodies reads the heredocs that are due. One that is never closed takes the rest.
func (s *splitter) bodies() (tokens []token) {
	for _, name := range s.heredocs {
		length := 0
		for line := range strings.Lines(s.rest) {
			if strings.TrimRight(strings.TrimLeft(line, "\t"), "\r\n") == name {
				break
			}
			length += len(line)
		}
		tokens = append(tokens, token{kind: heredoc, raw: s.take(length)})
		tokens = append(tokens, token{kind: delimiter, raw: s.take(s.until(0, "\n") + 1)})
	}
	s.heredocs = nil
	return tokens
}

func (s *splitter) word(closer string) token {
	t, start := token{kind: word}, s.rest
	literal := func(length int) {
		raw := s.take(length)
		t.parts = append(t.parts, part{raw: raw, text: raw})
	}
	for quote := ""; s.rest != ""; {
		switch c := s.rest[:1]; {
		case quote != "" && strings.HasSuffix(quote, c) && c != "$":
			quote, t.parts = "", append(t.parts, part{raw: s.take(1)})
		case quote == "'":
			literal(s.until(0, "'"))
		case c == `\` && len(s.rest) > 1:
			raw := s.take(2)
			if quote == "" || strings.ContainsAny(raw[1:], "\"'\\$`\n") {
				t.parts = append(t.parts, part{raw: raw, text: strings.TrimSuffix(raw[1:], "\n")})
			} else {
				t.parts = append(t.parts, part{raw: raw, text: raw})
			}
		case quote == "$'":
			literal(s.until(1, `'\`))
		case quote == "" && s.at("$'"):
			quote, t.parts = "$'", append(t.parts, part{raw: s.take(1)}, part{raw: s.take(1)})
		case quote == "" && (c == "'" || c == `"`):
			quote, t.parts = c, append(t.parts, part{raw: s.take(1)})
		case s.at("$(("):
			literal(s.balanced(1, '(', ')'))
		case s.at("$("), quote == "" && (s.at("<(") || s.at(">(")):
			t.parts = append(t.parts, s.substitution(2, ")"))
		case c == "`" && closer != "`":
			t.parts = append(t.parts, s.substitution(1, "`"))
		case c == "$":
			t.parts = append(t.parts, s.variable())
		case quote != "":
			literal(s.until(1, "\"\\$`"))
		case c == "(" && strings.HasSuffix(start[:len(start)-len(s.rest)], "="): // An array.
			literal(s.balanced(0, '(', ')'))
		case strings.Contains(wordEnds, c):
			t.raw = start[:len(start)-len(s.rest)]
			return t
		default:
			literal(s.until(1, wordEnds+`'"\$`))
		}
	}
	t.raw = start
	return t
}

const (
	wordEnds  = " \t\r\n;&|()<>`"
	nameChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
)

func (s *splitter) substitution(opening int, closer string) part {
	start := s.rest
	if s.depth == maxNesting {
		return part{raw: s.take(len(start)), text: start}
	}
	p := part{expands: true, open: s.take(opening)}
	s.depth++
	p.commands = s.commands(closer)
	s.depth--
	s.take(1)
	p.raw = start[:len(start)-len(s.rest)]
	p.text = p.raw
	return p
}

func (s *splitter) variable() part {
	length := s.run(1, nameChars)
	if s.at("${") {
		length = s.balanced(1, '{', '}')
	} else if length == 1 {
		length = min(s.run(1, "@*#?$!"), 2)
	}
	raw := s.take(length)
	return part{raw: raw, text: raw, expands: length > 1}
}

func (s *splitter) at(prefix string) bool { return strings.HasPrefix(s.rest, prefix) }

func (s *splitter) take(length int) (taken string) {
	length = min(length, len(s.rest))
	taken, s.rest = s.rest[:length], s.rest[length:]
	return taken
}

// run returns the end of the run of chars that starts at from.
func (s *splitter) run(from int, chars string) int {
	return len(s.rest) - len(strings.TrimLeft(s.rest[from:], chars))
}

// until returns the index of the first of chars at or after from, or the end.
func (s *splitter) until(from int, chars string) int {
	if i := strings.IndexAny(s.rest[from:], chars); i >= 0 {
		return from + i
	}
	return len(s.rest)
}

// balanced returns the end of the brackets that open at from.
func (s *splitter) balanced(from int, opener, closer byte) int {
	for i, open := from, 0; i < len(s.rest); i++ {
		switch s.rest[i] {
		case opener:
			open++
		case closer:
			if open--; open == 0 {
				return i + 1
			}
		}
	}
	return len(s.rest)
}
