package inline

import "strings"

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
