package inline

import (
	"slices"
	"strings"
)

// function is one that the program defines. Its body is read where it stands,
// and again for each call that spells out an argument, so that run("…") is
// followed into a helper named run.
type function struct {
	parameters []parameter
	body       string
	running    bool
}

type parameter struct {
	name string
	// rest is set when it takes all remaining arguments: *args, ...args.
	rest bool
}

// definition consumes a function from its keyword on, and binds its name.
func (p *program) definition() value {
	keyword, name := p.advance(), ""
	if p.current.kind == word {
		name = p.advance().text
	}
	first := p.current
	if first.is("(") {
		p.group()
	}
	v := p.define(p.parameters(p.since(first)), func() {
		if keyword.isWord("def") {
			p.indentedBlock(keyword)
		} else if p.current.is("{") {
			p.group()
		}
	})
	v.name = name
	p.set(name, v)
	return v
}

// indentedBlock consumes all up to the next line that is indented no more than the one of its opening.
func (p *program) indentedBlock(opening token) {
	for !p.atBracketEnd() && (!p.current.startsLine || p.current.indent > opening.indent) {
		p.item()
	}
}

// parameters reads the names in "(a, b=1, *rest)", or a lone one.
func (p *program) parameters(source string) []parameter {
	if !p.spend(len(source)) {
		return nil
	}
	var parameters []parameter
	next, depth, named := parameter{}, 0, false
	l := newLexer(p.lexer.syntax, strings.TrimPrefix(strings.TrimSuffix(source, ")"), "(")+",")
	for t := l.next(); t.kind != end; t = l.next() {
		switch {
		case t.is("(", "[", "{"):
			depth, named = depth+1, true
		case t.is(")", "]", "}"):
			depth--
		case t.is(",") && depth == 0:
			parameters, next, named = append(parameters, next), parameter{}, false
		case named:
		case t.kind == word:
			next.name, named = t.text, true
		default:
			next.rest = t.is("*", ".")
		}
	}
	return parameters
}

// define consumes the body of a function, with its parameters unknown.
func (p *program) define(parameters []parameter, consumeBody func()) value {
	f := &function{parameters: parameters}
	first, cd := p.current, p.cd
	p.scope = f.bind(p.scope, value{})
	consumeBody()
	locals := p.values
	p.scope = p.outer
	for _, parameter := range parameters {
		delete(locals, parameter.name)
	}
	for name, v := range locals { // They may be the outer scope's, as far as we can tell.
		p.spend(overhead)
		p.set(name, v)
	}
	if p.cd != cd { // Reading it again would move twice.
		return value{}
	}
	f.body = p.since(first)
	return value{function: f}
}

// bind returns a scope in which the parameters have the arguments.
func (f *function) bind(outer *scope, arguments value) *scope {
	s := &scope{values: map[string]value{}, outer: outer}
	positional := slices.DeleteFunc(slices.Clone(arguments.items), func(v value) bool { return v.key != "" })
	for _, parameter := range f.parameters {
		switch {
		case parameter.rest && arguments.items != nil:
			s.set(parameter.name, value{literal: "[", items: positional})
			positional = nil
		case len(positional) > 0:
			s.set(parameter.name, positional[0])
			positional = positional[1:]
		default:
			s.set(parameter.name, value{name: chain("", parameter.name)})
		}
	}
	for _, argument := range arguments.items {
		if _, isParameter := s.values[argument.key]; isParameter {
			s.set(argument.key, argument)
		}
	}
	return s
}

// apply reads a function's body again, if the arguments tell more about it.
func (p *program) apply(f *function, arguments value) {
	isSpelled := func(v value) bool { return v.parts != nil || v.items != nil }
	if f.running || !slices.ContainsFunc(arguments.items, isSpelled) || !p.spend(callOverhead+overhead*len(f.parameters)) {
		return
	}
	cd := p.cd
	p.scope, f.running = f.bind(p.scope, arguments), true
	p.reread(f.body)
	p.scope, f.running, p.cd = p.outer, false, cd
}
