package inline

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// kind is the class of a token.
type kind uint8

const (
	end           kind = iota // past the last token
	word                      // a name, keyword or number
	symbol                    // punctuation or an operator
	text                      // a string
	quotedName                // an SQL identifier in quotes
	shellText                 // a string that a shell runs: `ls`
	wordList                  // qw(a b)
	pattern                   // a regular expression
	clientCommand             // a line for an SQL client itself
)

type token struct {
	kind kind
	// spaced and startsLine say what comes before the token.
	spaced, startsLine bool
	// text has its quotes and escapes removed. An interpolated expression
	// stands between two interpolationMarks.
	text string
	// start and stop are offsets in the source.
	start, stop int
	// indent is the width of the blanks that the token's line starts with.
	indent int
}

// interpolationMark is a byte that no command-line argument can hold.
const interpolationMark = "\x00"

func (t token) is(symbols ...string) bool {
	return t.kind == symbol && slices.Contains(symbols, t.text)
}

func (t token) isWord(words ...string) bool {
	return t.kind == word && slices.Contains(words, t.text)
}

// lexer cuts a text into tokens, one at a time. Whatever is left unclosed takes
// the rest of its line or of the text, so that nothing is scanned twice.
type lexer struct {
	*syntax
	source   string
	at       int
	previous token
	// heredocsEnd is where to go on after this line, whose here-documents were read ahead.
	heredocsEnd int
	// lacksCopyEnd is set once the rest of the text is known to hold no end of COPY data.
	lacksCopyEnd bool
}

func newLexer(s *syntax, source string) *lexer { return &lexer{syntax: s, source: source} }

func (l *lexer) rest() string { return l.source[l.at:] }

func (l *lexer) next() token {
	from := l.at
	t := token{startsLine: l.skipBlanks() || from == 0}
	t.spaced, t.start, t.indent = l.at > from, l.at, l.previous.indent
	if blanks := l.source[from:l.at]; t.startsLine {
		t.indent = len(blanks) - len(strings.TrimRight(blanks, " \t"))
	}
	if l.at < len(l.source) {
		t.kind, t.text = l.scan(t.startsLine)
	}
	t.stop = l.at
	l.previous = t
	return t
}

// skipBlanks passes white space and comments, and reports whether a line ended.
func (l *lexer) skipBlanks() (newLine bool) {
	for l.at < len(l.source) {
		rest := l.rest()
		switch {
		case rest[0] == '\n':
			newLine, l.at = true, max(l.at+1, l.heredocsEnd)
		case rest[0] <= ' ':
			l.at++
		case strings.HasPrefix(rest, "\\\n"):
			l.at += 2
		case l.liveComments && hasAnyPrefix(rest, "/*!", "/*M!"):
			l.at = len(l.source) - len(strings.TrimLeft(rest[len("/*"):], "M!0123456789"))
		case l.blockComments && strings.HasPrefix(rest, "/*"):
			l.at += len("/*")
			l.through("*/")
		case hasAnyPrefix(rest, l.lineComments...):
			l.restOfLine()
		default:
			return newLine
		}
	}
	return newLine
}

func (l *lexer) scan(startsLine bool) (kind, string) {
	if kind, content, ok := l.quoted(); ok {
		return kind, content
	}
	start, rest := l.at, l.rest()
	switch {
	case l.clientCommands && hasAnyPrefix(rest, `\g`, `\G`) && wordLength(rest[2:], l.sigils) == 0:
		l.at += 2
		return symbol, ";"
	case l.clientCommands && l.atClientCommand(startsLine):
		return clientCommand, l.restOfLine()
	case l.heredoc != "" && hasAnyPrefix(rest, "$#", "$'", `$"`, "$`", "$/"): // The variables of Perl and Ruby.
		l.at += 2
		return word, rest[:2]
	case wordLength(rest, l.sigils) > 0:
		l.at += wordLength(rest, l.sigils)
		return word, l.source[start:l.at]
	}
	l.at++
	if hasAnyPrefix(rest, "::", "->", "=>", "?.", "==", "!=", "<>", "<=", ">=", "+=", ".=", "/=", ":=", "=~", "||", "&&") {
		l.at++
	}
	return symbol, l.source[start:l.at]
}

func (l *lexer) atClientCommand(startsLine bool) bool {
	rest := l.rest()
	startsStatement := l.previous.kind == end || l.previous.kind == clientCommand || l.previous.is(";")
	return rest[0] == '\\' || startsLine && startsStatement && hasAnyPrefix(rest, ".", "!", "system ", "host ", "HOST ")
}

// wordLength returns the length of the word that s starts with. Sigils count as letters.
func wordLength(s, sigils string) int {
	for i := range len(s) {
		if !isLetter(s[i]) && strings.IndexByte(sigils, s[i]) < 0 {
			return i
		}
	}
	return len(s)
}

// restOfLine consumes all before the next line break.
func (l *lexer) restOfLine() string {
	line, _, _ := strings.Cut(l.rest(), "\n")
	l.at += len(line)
	return strings.TrimSuffix(line, "\r")
}

// through consumes all up to and including closer, and returns what is before it.
func (l *lexer) through(closer string) string {
	content, after, _ := strings.Cut(l.rest(), closer)
	l.at = len(l.source) - len(after)
	return content
}

// expectsOperand tells a regular expression from a division.
func (l *lexer) expectsOperand() bool {
	p := l.previous
	return p.kind == end || p.kind == symbol && !p.is(")", "]", "}") ||
		p.isWord("return", "if", "unless", "while", "when", "and", "or", "not", "split", "grep")
}

func isLetter(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// leadingName returns the letters and digits that s starts with.
func leadingName(s string) string { return s[:wordLength(s, "")] }

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
