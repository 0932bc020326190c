package inline

import "strings"

// quoted reads a string of any sort, if one starts here.
func (l *lexer) quoted() (kind, string, bool) {
	rest := l.rest()
	if q, ok := l.openQuote(); ok {
		return q.kind, l.content(q, 0), true
	}
	for _, q := range l.operators {
		if l.atOperator(q) {
			return q.kind, l.operator(q), true
		}
	}
	switch {
	case l.regexps && rest[0] == '/' && l.expectsOperand():
		l.regexp()
		return pattern, "", true
	case l.dollarQuotes && rest[0] == '$':
		if tag := "$" + leadingName(rest[1:]) + "$"; strings.HasPrefix(rest, tag) {
			l.at += len(tag)
			return text, l.through(tag), true
		}
	case l.heredoc != "" && strings.HasPrefix(rest, l.heredoc):
		body, ok := l.hereDocument()
		return text, body, ok
	}
	return end, "", false
}

// openQuote consumes an opening quote and the prefix before it.
func (l *lexer) openQuote() (quote, bool) {
	rest, n := l.rest(), 0
	for n < min(2, len(rest)) && strings.IndexByte(l.prefixes, rest[n]) >= 0 {
		n++
	}
	for _, q := range l.quotes {
		if strings.HasPrefix(rest[n:], q.open) {
			if strings.ContainsAny(rest[:n], "fF") {
				q.interpolation = "{"
			}
			l.at += n + len(q.open)
			return q, true
		}
	}
	return quote{}, false
}

// content consumes the inside of a string and its closing quote. If the opening
// delimiter is a bracket, pairs of it nest.
func (l *lexer) content(q quote, bracket byte) string {
	var out strings.Builder
	for depth := 0; l.at < len(l.source); {
		rest := l.rest()
		closes := q.close != "" && strings.HasPrefix(rest, q.close)
		switch {
		case closes && q.doubled && strings.HasPrefix(rest[1:], q.close), q.interpolation == "{" && strings.HasPrefix(rest, "{{"):
			l.at++
		case closes && depth == 0:
			l.at += len(q.close)
			return out.String()
		case closes:
			depth--
		case q.oneLine && rest[0] == '\n':
			return out.String()
		case bracket != 0 && rest[0] == bracket:
			depth++
		case l.substitute(q, &out):
			continue
		}
		out.WriteByte(rest[0])
		l.at++
	}
	return out.String()
}

// substitute consumes an escape or an interpolation, if one starts here.
func (l *lexer) substitute(q quote, out *strings.Builder) bool {
	rest := l.rest()
	switch {
	case q.escapes && rest[0] == '\\' && len(rest) > 1:
		out.WriteString(unescape(rest[:2]))
		l.at += 2
	case q.interpolation != "" && strings.HasPrefix(rest, q.interpolation):
		l.at += len(q.interpolation)
		out.WriteString(interpolationMark + l.interpolation() + interpolationMark)
	case q.variables && rest[0] == '$' && leadingName(rest[1:]) != "":
		l.at += 1 + len(leadingName(rest[1:]))
		if strings.HasPrefix(rest, "$ENV{") {
			l.interpolation()
		}
		out.WriteString(interpolationMark + rest[:len(rest)-len(l.rest())] + interpolationMark)
	default:
		return false
	}
	return true
}

func unescape(escape string) string {
	switch escape[1] {
	case 'n':
		return "\n"
	case 't', 'r':
		return " "
	case '\n':
		return ""
	case '\\', '\'', '"', '`', '$':
		return escape[1:]
	case 'x', 'u', 'U', '0', '1', '2', '3': // Whether a number stands for a character depends on the language and the quote.
		return interpolationMark + interpolationMark
	}
	return escape
}

// interpolation consumes an interpolated expression and its closing brace.
func (l *lexer) interpolation() string {
	start, depth := l.at, 0
	if strings.HasSuffix(l.source[:start], "{") {
		depth++
	}
	for l.at < len(l.source) {
		c := l.source[l.at]
		l.at++
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return l.source[start : l.at-1]
			}
		case '\'', '"':
			if n := strings.IndexAny(l.rest(), string(c)+"\n"); n >= 0 && l.rest()[n] == c {
				l.at += n + 1
			}
		}
	}
	return l.source[start:]
}

func (l *lexer) atOperator(q quote) bool {
	after, ok := strings.CutPrefix(l.rest(), q.open)
	return ok && after != "" && strings.IndexByte(`/([{<|!#,:~@%'"`, after[0]) >= 0 && !l.previous.is("->", "-", "%", "&")
}

func (l *lexer) operator(q quote) string {
	l.at += len(q.open)
	content, bracketed := l.delimited(q)
	if q.twoParts {
		if bracketed {
			l.skipBlanks()
		} else {
			l.at-- // The middle delimiter opens the second part too.
		}
		l.delimited(q)
	}
	return content
}

// delimited consumes text between the next character and its counterpart.
func (l *lexer) delimited(q quote) (content string, bracketed bool) {
	if l.at == len(l.source) {
		return "", false
	}
	var bracket byte
	q.close, q.escapes = l.rest()[:1], true
	if i := strings.Index("([{<", q.close); i >= 0 {
		bracket, q.close = q.close[0], ")]}>"[i:i+1]
	}
	l.at++
	return l.content(q, bracket), bracket != 0
}

func (l *lexer) regexp() {
	inClass := false
	for l.at++; l.at < len(l.source) && l.source[l.at] != '\n'; l.at++ {
		switch c := l.source[l.at]; {
		case c == '\\' && l.at+1 < len(l.source):
			l.at++
		case c == '[', c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.at++
			return
		}
	}
}

// hereDocument consumes an opening such as <<~SQL and reads ahead for its body.
func (l *lexer) hereDocument() (string, bool) {
	opening := l.rest()[len(l.heredoc):]
	after := strings.TrimLeft(opening, `~-'"`)
	tag := leadingName(after)
	if tag == "" || tag[0] < 'A' || tag[0] > 'Z' {
		return "", false
	}
	literal := strings.HasPrefix(after[len(tag):], "'")
	l.at = len(l.source) - len(strings.TrimLeft(after[len(tag):], `'"`))

	ahead := lexer{syntax: l.syntax, source: l.source, at: l.heredocsEnd}
	if l.heredocsEnd < l.at {
		ahead.at = l.at
		ahead.through("\n")
	}
	start, stop := ahead.at, len(l.source)
	for ahead.at < len(l.source) {
		lineStart := ahead.at
		line := ahead.through("\n")
		if indented := strings.TrimLeft(line, " \t"); leadingName(indented) == tag {
			stop, ahead.at = lineStart, lineStart+len(line)-len(indented)+len(tag)
			break
		}
	}
	l.heredocsEnd = ahead.at
	if literal {
		return l.source[start:stop], true
	}
	doubleQuotes := l.quotes[1]
	return newLexer(l.syntax, l.source[start:stop]).content(quote{interpolation: doubleQuotes.interpolation, variables: doubleQuotes.variables}, 0), true
}
