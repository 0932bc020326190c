package inline

import "strings"

// expression consumes operands and the operators that build strings and paths.
func (p *program) expression() value {
	first := p.current
	v := p.operand()
	for first.kind != symbol || first.is("(", "[") {
		operator := p.joiner()
		if operator == "" {
			break
		}
		switch right := p.operand(); operator {
		case "/":
			v = value{parts: joinPath(v.asParts(), right, true)}
		case "%":
			v = fill(p.reuse(v), cutPercent, value{items: []value{right}}.positional())
		default:
			v = concatenate(v, right)
		}
	}
	v.key, v.source = "", p.since(first)
	return v
}

// joiner consumes the operator that joins the next operand on, if there is one.
func (p *program) joiner() string {
	adjacent := p.last.kind == text && p.current.kind == text && (p.brackets > 0 || !p.current.startsLine)
	switch {
	case p.accept("+", "/", "%"), p.lexer.dotJoins && p.accept("."):
		return p.last.text
	case adjacent, p.language == Awk && p.brackets > 0 && (p.last.kind == text && p.current.kind == word || p.current.kind == text):
		return "+"
	}
	return ""
}

// operand consumes a primary and the members, calls and indexes after it.
func (p *program) operand() value {
	p.skipModifiers()
	first := p.current
	v := p.primary()
	if first.kind == symbol && !first.is("(", "[") {
		return v
	}
	if first.kind == word && v.parts == nil && v.literal == "" {
		v = p.maybeCall(v, value{})
	}
	for {
		switch {
		case p.accept("::", "->", "?."), !p.lexer.dotJoins && p.accept("."):
			v.source = p.lexer.source[first.start:p.last.start]
			v = p.member(first, v)
		case p.current.is("(") && !p.current.startsLine:
			v = p.call(call{name: v.name, function: v.function, arguments: p.group()})
		case p.current.is("[", "{") && !p.current.spaced && (p.current.is("[") || v.name == "$ENV"):
			at := p.group().first()
			if argument, ok := p.origin.argument(v.name, at.source); ok {
				v = argument
			} else {
				v = p.index(v, at)
			}
		default:
			return v
		}
	}
}

// skipModifiers passes the words that make no difference to the operand after them.
func (p *program) skipModifiers() {
	for p.current.isWord("await", "new") || p.language == Perl && p.current.isWord("my") || p.language == JavaScript && p.current.isWord("async") {
		p.advance()
	}
}

// member consumes the name after a dot, and the call of it if there is one.
func (p *program) member(first token, owner value) value {
	if p.current.kind != word {
		return value{name: owner.name}
	}
	name := p.advance().text
	if isSelf(first) && owner.name == first.text {
		if field, ok := p.lookUp(p.since(first)); ok {
			return p.reuse(field)
		}
	}
	if v, ok := p.origin.named(p.since(first)); ok {
		return v
	}
	if above := parentOf(owner); name == "parent" && above.parts != nil {
		return above
	}
	return p.maybeCall(value{name: chain(owner.name, name)}, owner)
}

func (p *program) primary() value {
	if p.current.is("(", "[", "{") {
		v := p.group()
		if v.literal == "(" && len(v.items) == 1 {
			return v.items[0]
		}
		return v
	}
	if p.atBracketEnd() && p.brackets > 0 {
		return value{}
	}
	switch t := p.advance(); t.kind {
	case word:
		return p.named(t.text)
	case text:
		return p.interpolate(t.text)
	case shellText:
		p.runScript(p.interpolate(t.text), value{})
	case wordList:
		for field := range strings.FieldsSeq(t.text) {
			p.literals = addName(p.literals, field)
		}
		return fields(t.text)
	case pattern:
		return value{name: "RegExp"}
	default:
		p.listsFiles = p.listsFiles || p.language == Perl && t.is("<") && isGlob(p.lexer.source[t.stop:])
	}
	return value{}
}

// isGlob recognises the inside of Perl's <*.log>.
func isGlob(s string) bool {
	inside, _, closed := strings.Cut(s[:min(len(s), maxName)], ">")
	return closed && strings.Contains(inside, "*") && !strings.Contains(inside, " ")
}

// interpolate returns the value of a string, and follows the calls inside it.
func (p *program) interpolate(s string) value {
	var parts []part
	for i, piece := range strings.Split(s, interpolationMark) {
		if i%2 == 0 {
			parts = append(parts, part{piece, plain})
			p.literals = addName(p.literals, piece)
		} else {
			parts = append(parts, p.reread(piece).asParts()...)
		}
	}
	if len(parts) > 1 && parts[0].text == "" {
		parts = parts[1:]
	}
	return value{parts: parts}
}

// maybeCall consumes the arguments that follow a name, if it is being called.
func (p *program) maybeCall(function, receiver value) value {
	c := call{name: function.name, function: function.function, receiver: receiver}
	switch {
	case p.current.is("(") && !p.current.startsLine:
		c.arguments = p.group()
	case p.language == JavaScript && p.current.kind == text && !p.current.spaced: // A tagged template.
		c.arguments.items, c.tagged = []value{p.primary()}, true
	case p.lexer.bareCalls && !hasAnyPrefix(p.last.text, "$", "@") && !p.current.is("::", "=", "=>", ":"):
		c.arguments.items = p.bareArguments()
	case strings.HasSuffix("."+receiver.name, ".env"):
		return variable(plainValue(p.last.text))
	case p.last.text == "name" && receiver.isTemporary():
		return receiver
	default:
		return function
	}
	return p.call(c)
}

// bareArguments consumes the arguments of a call without parentheses.
func (p *program) bareArguments() []value {
	starts := p.current.kind != symbol && p.current.kind != end || p.current.is("[")
	if !starts || !p.current.spaced || p.current.startsLine ||
		p.current.isWord("do", "end", "if", "unless", "for", "foreach", "while", "or", "and", "then", "rescue", "in") {
		return nil
	}
	return p.items(p.item)
}

func (p *program) index(v, key value) value {
	switch v.name {
	case "os.environ", "process.env", "ENV", "$ENV", "$_ENV", "$_SERVER", "ENVIRON":
		if key.parts == nil && p.language == Perl {
			key = plainValue(key.source)
		}
		return variable(key)
	case "Dir":
		p.listsFiles = true
	}
	if key.has(computed) {
		return value{name: chain(v.name, "[]")}
	}
	return value{name: chain(v.name, key.String())}
}

// fields returns the list of the words in s.
func fields(s string) value {
	list := value{literal: "["}
	for field := range strings.FieldsSeq(s) {
		item := plainValue(field)
		if strings.Contains(field, computedWord) {
			item = value{source: field}
		}
		list.items = append(list.items, item)
	}
	return list
}
