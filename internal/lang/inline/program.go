package inline

import "strings"

// The scripting languages share one reader. It knows only what they have in
// common: names, members, calls, brackets, assignment and the joining of
// strings. It passes each token once, works out values as far as they are
// spelled out, and hands every call to [program.call]. Control flow is ignored:
// a call counts wherever it stands, and a variable holds what was last assigned.

// maxName is the length at which a chain of members loses its beginning.
const maxName = 200

// program is the state of reading one program.
type program struct {
	cursor
	budget
	*scope
	language Language
	origin   Origin
	// wildcardModule is the module that a bare name may come from, after "from os import *".
	wildcardModule string
	// cd is shell text that enters the directory that the program has moved to.
	cd string
	// listsFiles and listsKeys are set once the program searches a directory or Redis.
	listsFiles, listsKeys bool
	// movedToTemporary is set once a temporary folder may hold the only copy of something.
	movedToTemporary bool
	// attached is set once a database in memory may lead to one on disk.
	attached                   bool
	filesRead, temporaryTables map[string]bool
	actions                    []action
	// literals are the strings so far that may be part of a path.
	literals   []string
	unresolved *Unresolved
	// bracketActions is the number of actions before the innermost open bracket.
	bracketActions int
}

// cursor is a place in a text.
type cursor struct {
	lexer *lexer
	// last has been consumed, and current is next.
	last, current token
	brackets      int
}

func readProgram(language Language, s *syntax, source string, origin Origin) []Effect {
	p := &program{
		origin:          origin,
		language:        language,
		scope:           &scope{values: map[string]value{}},
		listsFiles:      language == Awk, // It runs for each line of its input.
		filesRead:       map[string]bool{},
		temporaryTables: map[string]bool{},
	}
	p.read(s, source)
	return p.close(p.effects())
}

// read consumes a whole text and returns its value, if it is one expression.
func (p *program) read(s *syntax, source string) value {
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

// reread reads code that was passed once already, as a string or a function's body.
func (p *program) reread(source string) value {
	if !p.spend(len(source)) {
		return value{}
	}
	return p.read(p.lexer.syntax, source)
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
	outer := p.bracketActions
	p.brackets, p.bracketActions = p.brackets+1, len(p.actions)
	for !p.atBracketEnd() {
		first, spreads := p.current, false
		for p.accept("*", ".") { // *args, ...args
			spreads = true
		}
		item := p.item()
		for !p.atBracketEnd() && !p.current.is(",") {
			p.item()
			item = value{key: item.key, source: p.since(first)}
		}
		p.accept(",")
		if spreads && item.literal != "" {
			v.items = append(v.items, item.items...)
		} else {
			v.items = append(v.items, item)
		}
	}
	p.brackets, p.bracketActions = p.brackets-1, outer
	p.advance()
	return v
}

// declaration consumes what binds names but calls nothing.
func (p *program) declaration() (value, bool) {
	switch {
	case p.current.isWord(p.lexer.definer) && !p.followedBy("=", ":"):
		return p.definition(), true
	case p.language == Python && p.current.isWord("from"):
		p.advance()
		if module := p.expression(); p.current.isWord("import") {
			p.advance()
			p.pythonImport(module.name)
		}
	case p.language == JavaScript && p.current.isWord("import") && !p.followedBy("("):
		p.advance()
		p.javascriptImport()
	default:
		return value{}, false
	}
	return value{}, true
}

// followedBy reports whether one of the symbols comes after the current token.
func (c *cursor) followedBy(symbols ...string) bool {
	return hasAnyPrefix(strings.TrimLeft(c.lexer.rest(), " "), symbols...)
}

func chain(owner, member string) string {
	if owner != "" {
		member = owner + "." + member
	}
	return member[max(0, len(member)-maxName):]
}
