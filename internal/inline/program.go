package inline

import "strings"

// The scripting languages share one reader. It knows only what they have in
// common: names, members, calls, brackets, assignment and the joining of
// strings. It passes each token once, works out values as far as they are
// spelled out, and hands every call to [program.call]. Control flow is ignored:
// a call counts wherever it stands, and a variable holds what was last assigned.

const (
	// maxDepth is how deep expressions nest before their values become unknown.
	maxDepth = 48
	// maxCopied is how many bytes of values a program may use a second time
	// before they become unknown. It puts an end to a = a + a.
	maxCopied = 2 << 20
	// maxName is the length at which a chain of members loses its beginning.
	maxName = 200
)

// program is the state of reading one program.
type program struct {
	cursor
	language  Language
	depth     int
	copied    int
	variables map[string]value
	// opened is the module that a bare name may come from, after "from os import *".
	opened string
	// cd is shell text that enters the directory that the program has moved to.
	cd string
	// lists is set once the program lists a directory.
	lists     bool
	filesRead map[string]bool
	actions   []action
}

// cursor is a place in a text.
type cursor struct {
	lexer *lexer
	// last has been consumed, and current is next.
	last, current token
	brackets      int
}

func readProgram(language Language, s *syntax, source string) []Effect {
	p := &program{language: language, variables: map[string]value{}, filesRead: map[string]bool{}}
	p.read(s, source)
	return p.effects()
}

// read consumes a whole text and returns its value, if it is one expression.
func (p *program) read(s *syntax, source string) value {
	if p.depth >= maxDepth {
		return value{}
	}
	outer := p.cursor
	defer func() { p.cursor = outer }()

	p.cursor = cursor{lexer: newLexer(s, source)}
	p.advance()
	v := p.item()
	for p.current.kind != end {
		v = value{}
		p.item()
	}
	return v
}

func (c *cursor) advance() token {
	c.last, c.current = c.current, c.lexer.next()
	return c.last
}

func (c *cursor) accept(symbols ...string) bool {
	ok := c.current.is(symbols...)
	if ok {
		c.advance()
	}
	return ok
}

// since returns the source from a token up to the last one consumed.
func (c *cursor) since(first token) string {
	return c.lexer.source[first.start:max(first.start, c.last.stop)]
}

func (c *cursor) atBracketEnd() bool { return c.current.kind == end || c.current.is(")", "]", "}") }

// atExpressionEnd reports whether nothing follows that could change a value.
func (c *cursor) atExpressionEnd() bool {
	return c.atBracketEnd() || c.current.startsLine || c.current.is(";", ",", ":", "{") ||
		c.current.isWord("do", "end", "for", "foreach")
}

// group consumes a bracket and all up to its counterpart.
func (p *program) group() value {
	v := value{literal: p.advance().text}
	if p.depth >= maxDepth {
		v.items = []value{{source: "…"}}
		return v
	}
	p.brackets++
	for !p.atBracketEnd() {
		first := p.current
		item := p.item()
		for !p.atBracketEnd() && !p.current.is(",") {
			p.item()
			item = value{key: item.key, source: p.since(first)}
		}
		p.accept(",")
		v.items = append(v.items, item)
	}
	p.brackets--
	p.advance()
	return v
}

// item consumes at least one token: an expression, with the key or the variable
// that it is given to.
func (p *program) item() value {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth < maxDepth && p.declaration() {
		return value{}
	}
	before, first := p.last, p.current
	v := p.expression()
	single := p.last == first && first.kind != symbol
	switch {
	case p.depth >= maxDepth:
	case single && before.isWord("const", "let", "var") && p.accept(":"): // The type is read as the variable, so pass its value on.
		p.variables[first.text] = p.item()
	case single && p.atKeyEnd():
		p.advance()
		v = p.item()
		v.key = first.text
	case single && p.accept("=", ":="):
		v = p.wholeItem()
		p.variables[first.text] = v
	case single && p.accept("+=", ".="):
		p.variables[first.text] = value{parts: append(append([]part(nil), v.asParts()...), p.wholeItem().asParts()...)}
	case single && before.isWord("for", "const", "let", "var") && p.current.isWord("in", "of"):
		p.advance()
		p.variables[first.text] = member(p.wholeItem())
	case v.literal != "" && p.accept("="):
		p.destructure(v, p.item())
	case p.current.isWord("as"):
		p.advance()
		p.variables[p.current.text] = v
	}
	return v
}

func (p *program) atKeyEnd() bool {
	switch p.language {
	case Python:
		return p.brackets > 0 && p.current.is(":", "=")
	case Ruby, Perl, PHP:
		return p.current.is(":", "=>")
	default:
		return p.current.is(":")
	}
}

// wholeItem is an item whose value only counts if no operator goes on from it.
func (p *program) wholeItem() value {
	if v := p.item(); p.atExpressionEnd() {
		return v
	}
	return value{}
}

// member returns the value of a variable that loops over v: all of them at once.
func member(v value) value {
	if v.literal == "" {
		return value{}
	}
	return v
}

// destructure follows const {rmSync: remove} = require("fs").
func (p *program) destructure(targets, from value) {
	for _, target := range targets.items {
		name := target.key
		if name == "" {
			name = target.source
		}
		p.variables[target.source] = value{name: chain(from.name, name)}
	}
}

// declaration consumes what binds names but calls nothing.
func (p *program) declaration() bool {
	switch {
	case p.current.isWord("def", "function", "sub"):
		if p.advance(); p.current.kind == word {
			p.advance()
		}
		if p.current.is("(") {
			for _, parameter := range p.group().items {
				delete(p.variables, parameter.source)
			}
		}
	case p.language == Python && p.current.isWord("from"):
		p.advance()
		if module := p.expression(); p.current.isWord("import") {
			p.advance()
			p.pythonImport(module.name)
		}
	case p.language == JavaScript && p.current.isWord("import") && !strings.HasPrefix(p.lexer.rest(), "("):
		p.advance()
		p.javascriptImport()
	default:
		return false
	}
	return true
}

func (p *program) pythonImport(module string) {
	if p.accept("*") {
		p.opened = module
		return
	}
	p.accept("(")
	for local, name := range p.importedNames() {
		p.variables[local] = value{name: chain(module, name)}
	}
}

func (p *program) javascriptImport() {
	names := map[string]string{}
	if p.accept("*") && p.current.isWord("as") {
		p.advance()
	}
	whole := ""
	if p.current.kind == word {
		whole = p.advance().text
		p.accept(",")
	}
	if p.accept("{") {
		names = p.importedNames()
		p.accept("}")
	}
	if !p.current.isWord("from") {
		return
	}
	p.advance()
	module := moduleName(p.advance().text)
	p.variables[whole] = value{name: module}
	for local, name := range names {
		p.variables[local] = value{name: chain(module, name)}
	}
}

// importedNames consumes "a, b as c" and maps each local name to the module's.
func (p *program) importedNames() map[string]string {
	names := map[string]string{}
	for p.current.kind == word {
		name := p.advance().text
		if p.current.isWord("as") {
			p.advance()
			p.advance()
		}
		names[p.last.text] = name
		if !p.accept(",") {
			break
		}
	}
	return names
}

// moduleName makes "fs.promises" of "node:fs/promises".
func moduleName(specifier string) string {
	return chain("", strings.ReplaceAll(specifier[strings.IndexByte(specifier, ':')+1:], "/", "."))
}

func chain(owner, member string) string {
	if owner != "" {
		member = owner + "." + member
	}
	return member[max(0, len(member)-maxName):]
}

// again returns a value that is being used once more, while the budget lasts.
func (p *program) again(v value) value {
	if p.copied <= maxCopied {
		p.copied += v.size()
	}
	if p.copied > maxCopied {
		return value{name: v.name}
	}
	return v
}
