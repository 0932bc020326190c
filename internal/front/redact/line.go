package redact

import (
	"strings"
)

// masker rewrites a line, token by token.
type masker struct {
	understood
	// work is what is left for scripts inside strings and for comparing
	// patterns, in bytes. Once it is spent those are masked.
	work int
	// sawCarried is set on meeting a program that another command runs.
	sawCarried bool
}

// position is what the earlier words of a command say about the next.
type position struct {
	program, previous string
	// started is false while the next word may be the program.
	started bool
	// secretive is set after a word such as "token", where even an id may be a secret.
	secretive bool
}

func (p position) namesTarget(flag string) bool { return !p.secretive && namesTarget(p.program, flag) }

func (m *masker) tokens(tokens []token) string {
	var out strings.Builder
	var at position
	operator := ""
	for _, t := range tokens {
		text := t.raw
		switch t.kind {
		case blank, delimiter:
		case separator:
			// A parenthesis may as well be part of a glob or of a call in another language.
			at, operator = position{started: !m.parsed && (text == "(" || text == ")")}, ""
		case redirect:
			if !strings.Contains(text[1:], "&") && !strings.HasPrefix(text, "<<") || text == "<<<" {
				operator = text
			}
		case comment:
			text = "# " + masked
		case heredoc:
			if body := strings.TrimSuffix(text, "\n"); body != "" {
				text = m.content(token{parts: []part{{text: body}}}) + text[len(body):]
			}
		case word:
			switch {
			case operator == "":
				text = m.word(t, &at)
			case operator != "<<<" && m.isKnown(t):
				text = m.keep(t)
			default:
				text = m.content(t)
			}
			operator = ""
		}
		out.WriteString(text)
	}
	return out.String()
}

// word masks one word of a command, and moves the position past it.
func (m *masker) word(t token, at *position) string {
	text, before := t.text(), *at
	name := assignedName(text)
	at.previous, at.started = text, at.started || name == "" && !among(t.raw, keywords)
	at.secretive = at.secretive || takesSecretOperand(text)
	follows := mayTakeValue(before.previous)

	switch {
	case !before.started && among(t.raw, keywords):
		if among(t.raw, "for case select") {
			at.program, at.started = t.raw, true
		}
		return t.raw
	case before.program == "for" && (before.previous == "for" || text == "in"), among(t.raw, "{} + \\; ] ]] -"):
		return t.raw
	case isFlag(text):
		return m.flag(t, before)
	case follows && len(before.previous) > 2 && namesSecret(before.previous) && !before.namesTarget(before.previous):
		return m.content(t)
	case before.program == "set": // It is fish's assignment, unless it sets an option.
		if at.program = "export"; isPlain(text) && before.previous != "--" {
			return m.keep(t)
		}
		return m.content(t)
	case before.program != "export" && name == "" && (m.programs[text] || !before.started && m.parsed && isName(text)):
		m.sawCarried = m.sawCarried || m.carried[text] && !before.started
		if !follows || !before.namesTarget(before.previous) {
			at.program = text[strings.LastIndexByte(text, '/')+1:]
		}
		return m.keep(t)
	}
	return m.argument(t, before)
}

// argument masks a word that is neither a keyword, a flag nor a program.
func (m *masker) argument(t token, before position) string {
	text, follows := t.text(), mayTakeValue(before.previous)
	switch name := assignedName(text); {
	case before.started && before.program != "export" && m.isKnown(t), follows && before.namesTarget(before.previous) && isPlain(text):
		return m.keep(t)
	case !follows && before.program != "export" && m.code[strings.ToLower(text)]: // A statement that is typed as words.
		return m.keep(t)
	case name != "" && (!follows || name == strings.ToUpper(name)):
		head, value := t.cut(strings.IndexByte(name, '=') + 1)
		if before.program == "dd" && isPlain(value.text()) {
			return head + m.keep(value)
		}
		return withoutCredentials(head) + m.content(value)
	}
	return m.content(t)
}

// flag keeps the name of a flag, and treats what is attached to it as its value.
func (m *masker) flag(t token, at position) string {
	text := t.text()
	length := len(longFlag.get().FindString(text))
	switch {
	case m.words[text], isCluster(text), at.program == "find" && isName(text[1:]), among(text, targetFlags(at.program)):
		return m.keep(t)
	case length == len(text):
		return withoutCredentials(text)
	case length > 0:
	case isCluster(text[:2]):
		length = 2
	default:
		return m.content(t)
	}
	name, value := t.cut(length)
	if at.namesTarget(strings.TrimSuffix(name, "=")) && isPlain(value.text()) || length > 2 && !namesSecret(name) && m.isKnown(value) {
		return name + m.keep(value)
	}
	return name + m.content(value)
}

// isKnown reports whether a word as typed stands for one that is understood.
func (m *masker) isKnown(t token) bool {
	if m.words[t.text()] {
		return true
	}
	var shape strings.Builder
	for _, p := range t.parts {
		if p.expands {
			shape.WriteString("*")
		} else {
			shape.WriteString(p.text)
		}
	}
	if rest, ok := strings.CutPrefix(shape.String(), "~"); ok && (rest == "" || rest[0] == '/') {
		return m.fitsKnown("*" + rest)
	}
	return m.fitsKnown(shape.String())
}

// fitsKnown reports whether each word of a brace list fits one that is understood. "*" is any text.
func (m *masker) fitsKnown(shape string) bool {
	if m.work -= len(shape); m.work < 0 || !strings.ContainsAny(shape, "*{") {
		return m.words[shape]
	}
	if at := braceList.get().FindStringSubmatchIndex(shape); at != nil {
		for choice := range strings.SplitSeq(shape[at[2]:at[3]], ",") {
			if !m.fitsKnown(shape[:at[0]] + choice + shape[at[1]:]) {
				return false
			}
		}
		return true
	}
	pieces := strings.Split(shape, "*")
	for known := range m.words {
		if m.work -= len(known); holdsInOrder(known, pieces) {
			return true
		}
	}
	return false
}

// holdsInOrder reports whether text is the pieces with anything between them.
func holdsInOrder(text string, pieces []string) bool {
	text, ok := strings.CutPrefix(text, pieces[0])
	for i := 1; ok && i < len(pieces)-1; i++ {
		_, text, ok = strings.Cut(text, pieces[i])
	}
	return ok && len(pieces) > 1 && strings.HasSuffix(text, pieces[len(pieces)-1])
}

// keep returns a word as typed, but for the secrets that even a target may hold.
func (m *masker) keep(t token) string {
	var out strings.Builder
	for _, p := range t.parts {
		out.WriteString(m.part(p))
	}
	return withoutCredentials(out.String())
}

func (m *masker) part(p part) string {
	switch {
	case p.open == "`":
		return "`" + m.tokens(p.commands) + "`"
	case p.open != "":
		return p.open + m.tokens(p.commands) + ")"
	case p.expands && strings.HasPrefix(p.raw, "${"):
		if name := reference.get().FindString(p.raw); name+"}" != p.raw {
			return name + masked + "}"
		}
	}
	return p.raw
}

// content masks a word that is not understood as a whole. It may still hold a
// script, a matched statement, a host or a substitution.
func (m *masker) content(t token) string {
	text, quote := t.text(), t.quote()
	literal := false
	var substitutions []part
	for _, p := range t.parts {
		if literal = literal || !p.expands && p.text != ""; p.open != "" {
			substitutions = append(substitutions, p)
		}
	}
	if !literal {
		return m.keep(t)
	}
	if script, ok := m.script(text); ok {
		return quote + script + quote
	}
	if code, ok := m.inlineCode(text); ok {
		return quote + code + quote
	}
	out := masked
	if urlStart.get().MatchString(text) && !strings.ContainsAny(text, " \n") {
		out = urlHost.get().FindString(withoutCredentials(text)) + "/" + masked
	}
	for _, p := range substitutions {
		out += m.part(p)
	}
	return quote + out + quote
}

// script masks text as a line of its own, if it holds a command that the plan found inside another.
func (m *masker) script(text string) (string, bool) {
	if len(m.carried) == 0 || !strings.ContainsAny(text, " \n;") {
		return "", false
	}
	if m.work -= len(text); m.work < 0 {
		return "", false
	}
	outerSaw, outerParsed := m.sawCarried, m.parsed
	m.sawCarried, m.parsed = false, false // Only the plan's own programs count here.
	script, ok := m.tokens(split(text)), m.sawCarried
	m.sawCarried, m.parsed = outerSaw, outerParsed
	return script, ok
}

// inlineCode keeps the understood words of a program in another language and the
// calls that take them. Each stretch between those becomes one mask.
func (m *masker) inlineCode(text string) (string, bool) {
	if len(m.code) == 0 {
		return "", false
	}
	spans := codeWord.get().FindAllStringIndex(text, -1)
	kept, found := make([]bool, len(spans)+1), false
	for i := len(spans) - 1; i >= 0; i-- {
		name := strings.ToLower(text[spans[i][0]:spans[i][1]])
		method := name[strings.LastIndexByte(name, '.')+1:]
		call := kept[i+1] && strings.HasPrefix(text[spans[i][1]:], "(")
		kept[i], found = call || m.code[name] || m.code[method], found || call || m.verbs[name] || m.code[method] && method != name
	}
	if !found {
		return "", false
	}
	var out []string
	for i := 0; i < len(spans); {
		first := i
		for i < len(spans) && kept[i] == kept[first] {
			i++
		}
		if !kept[first] {
			out = append(out, masked)
			continue
		}
		start, end := spans[first][0], spans[i-1][1]
		end = len(text) - len(strings.TrimLeft(text[end:], "\"'`(){};"))
		out = append(out, withoutCredentials(text[start:end]))
	}
	return strings.Join(out, " "), true
}
