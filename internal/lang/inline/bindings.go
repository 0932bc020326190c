package inline

import (
	"cmp"
	"strings"
)

// scope holds the variables of a program, or of one function in it.
type scope struct {
	values map[string]value
	outer  *scope
}

func (s *scope) lookUp(name string) (value, bool) {
	for ; s != nil; s = s.outer {
		if v, ok := s.values[name]; ok {
			return v, true
		}
	}
	return value{}, false
}

func (s *scope) set(name string, v value) { s.values[name] = v }

// item consumes at least one token: an expression, with the key or the variable
// that it is given to.
func (p *program) item() value {
	p.depth++
	defer func() { p.depth-- }()
	if !p.spend(0) {
		p.lexer.at = len(p.lexer.source)
		p.current = p.lexer.next()
		return value{}
	}
	p.skipModifiers()
	if v, ok := p.declaration(); ok {
		return v
	}
	before, first := p.last, p.current
	v := p.expression()
	switch single := p.last == first && first.kind != symbol; {
	case p.language == JavaScript && p.accept("=>"):
		return p.define(p.parameters(v.source), func() { p.item() })
	case single && p.atKeyEnd() && !before.isWord("const", "let", "var"):
		p.advance()
		v = p.item()
		v.key = first.text
	case single:
		return p.binding(before, first, v)
	case isSelf(first) && p.accept("="):
		p.set(v.source, p.wholeItem())
	case v.literal != "" && p.accept("="):
		p.destructure(v, p.item())
	default:
		p.alias(v)
	}
	return v
}

// binding consumes what gives a value to the name just read, if anything does.
func (p *program) binding(before, name token, v value) value {
	opensStatement := p.language == Python && p.brackets == 0 && (name.startsLine || before.is(";")) &&
		!name.isWord("else", "try", "except", "finally")
	if (opensStatement || before.isWord("const", "let", "var")) && p.accept(":") {
		p.expression() // Its type.
	}
	switch {
	case p.accept("=", ":="):
		v = p.wholeItem().shared()
		p.set(name.text, v)
	case p.accept("+=", ".="):
		old, _ := p.lookUp(name.text)
		p.set(name.text, concatenate(old, p.wholeItem()))
	case p.accept("/="):
		p.set(name.text, value{parts: joinPath(v.asParts(), p.wholeItem(), true)})
	case p.language == Ruby && before.is("|") && p.current.is("|", ","): // The parameters of a block.
		p.unpack(name.text)
	case before.isWord("for", "const", "let", "var") && p.current.isWord("in", "of"):
		p.advance()
		p.shadow(name.text)
		p.set(name.text, p.wholeItem().member())
	case (opensStatement || before.isWord("for")) && p.current.is(","):
		p.unpack(name.text)
	default:
		p.alias(v)
	}
	return v
}

// shadow forgets the paths that a comprehension deleted, when its variable turns
// out not to be the earlier one of that name: [rmtree(d) for d in …].
func (p *program) shadow(name string) {
	if old, _ := p.lookUp(name); p.language != Python || p.brackets == 0 || old.parts == nil && old.items == nil {
		return
	}
	for i := p.bracketActions; i < len(p.actions); i++ {
		if a := &p.actions[i]; a.deletes {
			for j, word := range a.words {
				if word.source != "" { // Not the program or its flags.
					a.words[j] = value{source: name}
				}
			}
		}
	}
	p.bracketActions = len(p.actions)
}

// alias follows "import shutil as s" and "with open(…) as f".
func (p *program) alias(v value) {
	if p.current.isWord("as") {
		p.advance()
		p.set(p.current.text, v)
	}
}

// unpack follows "a, b = …" and "for a, b in …".
func (p *program) unpack(first string) {
	names := []string{first}
	for p.accept(",") && p.current.kind == word && !p.followedBy(".", "(", "[") {
		names = append(names, p.advance().text)
	}
	var values []value
	if p.accept("=") {
		values = p.items(p.wholeItem)
	}
	if len(values) == 1 && !values[0].each {
		values = values[0].items
	}
	if len(values) != len(names) {
		values = make([]value, len(names))
	}
	for i, name := range names {
		p.set(name, values[i])
	}
}

// changeList follows a call that changes the list in a variable.
func (p *program) changeList(c call) {
	name := c.receiver.source
	if c.receiver.literal != "[" || len(name) > maxName {
		return
	}
	switch list, ok := p.lookUp(name); {
	case !ok:
	case isAnyOf(c.method(), "append", "push"):
		p.set(name, concatenate(list, value{literal: "[", items: c.arguments.items}))
	case c.method() == "extend":
		p.set(name, concatenate(list, c.arguments.first()))
	case isAnyOf(c.method(), "remove", "pop", "shift", "splice", "clear"):
		p.set(name, value{})
	}
}

// destructure follows const {rmSync: remove} = require("fs").
func (p *program) destructure(targets, from value) {
	for _, target := range targets.items {
		p.set(target.source, value{name: chain(from.name, cmp.Or(target.key, target.source))})
	}
}

// items consumes what stands between commas, outside any bracket of its own.
func (p *program) items(next func() value) []value {
	values := []value{next()}
	for p.accept(",") {
		values = append(values, next())
	}
	return values
}

// wholeItem consumes an item. Its value is unknown if an operator follows it.
func (p *program) wholeItem() value {
	if v := p.item(); p.atExpressionEnd() {
		return v
	}
	return value{}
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

// named returns the value of the name just read.
func (p *program) named(name string) value {
	if p.current.is("=", "+=", ".=") { // It is being set, not used.
		return value{}
	}
	if v, ok := p.lookUp(name); ok {
		v.name = cmp.Or(v.name, chain("", name)) // Its methods must not pass for bare functions.
		if p.current.is("[") && !p.current.spaced || p.current.is(".") && !p.lexer.dotJoins {
			p.spend(overhead * len(v.parts)) // A method that copies its receiver counts that itself.
			return v.shared()
		}
		return p.reuse(v)
	}
	if v, ok := p.origin.named(name); ok {
		return v
	}
	if shellVariable, ok := strings.CutPrefix(name, "$"); ok && p.language == Python {
		return variable(plainValue(shellVariable))
	}
	return value{name: chain("", name[strings.LastIndexByte(name, '\\')+1:])} // Without PHP's namespace.
}

// reuse counts another use of a value against the budget. Past it, the value is unknown.
func (p *program) reuse(v value) value {
	if p.exceeded != nil || !p.spend(v.size()) {
		return value{}
	}
	return v.shared()
}

func isSelf(t token) bool { return t.isWord("self", "this", "$this") }

func (p *program) pythonImport(module string) {
	if p.accept("*") {
		p.wildcardModule = module
		return
	}
	p.accept("(")
	for local, name := range p.importedNames() {
		p.set(local, value{name: chain(module, name)})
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
	p.set(whole, value{name: module})
	for local, name := range names {
		p.set(local, value{name: chain(module, name)})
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
