package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// osascriptPayloads returns what an AppleScript, or its JavaScript form, hands to a shell or types into a terminal.
// It reads -e and standard input, and does not open a script file.
func osascriptPayloads(cmd *shell.Command) []Payload {
	args := inOrder("-e -l -s").Parse(cmd.Args())
	source := shell.Join(args.Values("-e"), "\n")
	if len(args.Values("-e")) == 0 {
		source, _ = codeIn(ScriptSource(cmd, args.Operands), anyLine())
	}
	language, _ := args.Value("-l")
	s := appleScript{tokens: appleTokens(source, strings.EqualFold(language.Text, "JavaScript")), variables: map[string]shell.Word{}}
	var payloads []Payload
	for len(s.tokens) > 0 {
		switch {
		case s.take("do", "shell", "script"), s.take("doshellscript"):
			payloads = append(payloads, scripts(cmd, s.text())...)
		case s.take("do", "script"), s.take("write", "text"), s.take("doscript"): // A terminal's window has a folder of its own.
			payloads = append(payloads, scripts(somewhere(cmd), s.text())...)
		case s.take("set"), s.take("property"), s.take("var"), s.take("let"), s.take("const"):
			if name := s.next().name; s.take("to") || s.take(":") || s.take("=") {
				s.variables[name] = s.text()
			}
		default:
			s.next()
		}
	}
	return payloads
}

// appleToken is a name or a sign in lower case or, without a name, a string.
type appleToken struct {
	name string
	text shell.Word
}

// appleScript is the part of a script that is still to be read.
type appleScript struct {
	tokens    []appleToken
	variables map[string]shell.Word
	// joined counts the bytes of all the texts so far, which variables can double at every line.
	joined int
}

func (s *appleScript) at(names ...string) bool {
	return len(s.tokens) >= len(names) &&
		slices.EqualFunc(s.tokens[:len(names)], names, func(token appleToken, name string) bool { return token.name == name })
}

func (s *appleScript) take(names ...string) bool {
	found := s.at(names...)
	if found {
		s.tokens = s.tokens[len(names):]
	}
	return found
}

func (s *appleScript) next() (token appleToken) {
	if len(s.tokens) > 0 {
		token, s.tokens = s.tokens[0], s.tokens[1:]
	}
	return token
}

// text reads strings and variables that are joined by "&" or "+". Any other term is unknown.
func (s *appleScript) text() shell.Word {
	var terms []shell.Word
	for more := true; more; more = s.take("&") || s.take("+") {
		quoted := false
		for s.take("(") || s.take("the") || s.take("posix", "path", "of") || s.at("quoted", "form", "of") {
			quoted = s.take("quoted", "form", "of") || quoted
		}
		term := s.term()
		if quoted && term.Known() {
			term = shell.Literal("'" + strings.ReplaceAll(term.Text, "'", `'\''`) + "'")
		}
		for s.at(")") {
			s.next()
		}
		terms = append(terms, term)
	}
	return shell.Join(terms, "")
}

func (s *appleScript) term() shell.Word {
	unknown := shell.Unknown(shell.Gap{Source: "…"})
	if s.at("do") { // It starts a command of its own.
		return unknown
	}
	token := s.next()
	value, set := s.variables[token.name]
	switch s.joined += len(value.Text); {
	case token.name == "":
		return token.text
	case token.name == "space":
		return shell.Literal(" ")
	case set && s.joined <= shell.MaxLineBytes:
		return value
	}
	return unknown
}

// appleTokens cuts a script into tokens, and leaves out its comments.
func appleTokens(source shell.Word, javaScript bool) (tokens []appleToken) {
	quotes, lineComments, blockStart, blockEnd := `"`, []string{"--", "#"}, "(*", "*)"
	if javaScript {
		quotes, lineComments, blockStart, blockEnd = "\"'`", []string{"//"}, "/*", "*/"
	}
	for at := 0; at < len(source.Text); {
		rest := source.Text[at:]
		starts := func(prefix string) bool { return strings.HasPrefix(rest, prefix) }
		through := func(end string) int {
			before, _, _ := strings.Cut(rest, end)
			return len(before) + len(end)
		}
		switch {
		case slices.ContainsFunc(lineComments, starts):
			at += through("\n")
		case starts(blockStart):
			at += through(blockEnd)
		case strings.IndexByte(quotes, rest[0]) >= 0:
			var text shell.Word
			text, at = appleString(source, at)
			tokens = append(tokens, appleToken{text: text})
		case rest[0] <= ' ', rest[0] > '~': // "¬" continues a line.
			at++
		default:
			length := max(1, len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")))
			tokens, at = append(tokens, appleToken{name: strings.ToLower(rest[:length])}), at+length
		}
	}
	return tokens
}

// appleString reads the string whose quote is at start, and returns where it ends.
func appleString(source shell.Word, start int) (text shell.Word, end int) {
	var pieces []shell.Word
	from := start + 1
	for end = from; end < len(source.Text) && source.Text[end] != source.Text[start]; end++ {
		if source.Text[end] != '\\' || end+1 == len(source.Text) {
			continue
		}
		pieces = append(pieces, source.Slice(from, end))
		end++
		from = end
		if i := strings.IndexByte("nrt", source.Text[end]); i >= 0 {
			pieces, from = append(pieces, shell.Literal("\n\r\t"[i:i+1])), end+1
		}
	}
	return shell.Join(append(pieces, source.Slice(from, end)), ""), end + 1
}
