package task

import (
	"path/filepath"
	"strconv"
	"strings"

	"shellfirm/internal/lang/partial"
)

// token is a name, an operator or the value of a string. A backtick is a string that holds a gap.
type token struct {
	text     string
	isString bool
}

// tokens is what remains of an item or an expression.
type tokens []token

func (t *tokens) at(text string) bool { return len(*t) > 0 && (*t)[0] == token{text: text} }

func (t *tokens) next() (first token) {
	if len(*t) > 0 {
		first, *t = (*t)[0], (*t)[1:]
	}
	return first
}

func (t *tokens) accept(text string) bool {
	found := t.at(text)
	if found {
		t.next()
	}
	return found
}

// group takes one token, or a bracket with all that it holds.
func (t *tokens) group() tokens {
	all := *t
	for depth := 0; len(*t) > 0; {
		if depth += nesting(t.next()); depth <= 0 {
			break
		}
	}
	return all[:len(all)-len(*t)]
}

func nesting(t token) int {
	switch {
	case t.isString:
	case t.text == "(" || t.text == "[" || t.text == "{":
		return 1
	case t.text == ")" || t.text == "]" || t.text == "}":
		return -1
	}
	return 0
}

// lexJust reads tokens up to end, which counts only outside brackets and strings.
func lexJust(text, end string) (item tokens, rest string) {
	for depth := 0; text != ""; {
		if depth <= 0 && strings.HasPrefix(text, end) {
			return item, text[len(end):]
		}
		var t token
		if t, text = lexToken(text); t != (token{}) {
			item, depth = append(item, t), depth+nesting(t)
		}
	}
	return item, ""
}

// lexToken returns the zero token for a blank or a comment.
func lexToken(text string) (t token, rest string) {
	switch c := text[0]; {
	case c == ' ' || c == '\t' || c == '\n':
		return token{}, text[1:]
	case strings.HasPrefix(text, "\\\n"):
		return token{}, text[2:]
	case c == '#':
		comment, _, _ := strings.Cut(text, "\n")
		return token{}, text[len(comment):]
	case c == '"' || c == '\'' || c == '`':
		return lexString(text)
	case (c == 'x' || c == 'f') && len(text) > 1 && (text[1] == '"' || text[1] == '\''):
		if t, rest = lexString(text[1:]); strings.ContainsAny(t.text, "$~{") {
			t.text = partial.Gap(t.text)
		}
		return t, rest
	}
	length := len(text) - len(strings.TrimLeft(text, nameBytes))
	switch text[:min(2, len(text))] {
	case ":=", "::", "==", "!=", "=~", "!~", "&&", "||":
		length = 2
	}
	length = max(length, 1)
	return token{text: text[:length]}, text[length:]
}

func lexString(text string) (t token, rest string) {
	mark := text[:1]
	if strings.HasPrefix(text, mark+mark+mark) {
		mark = text[:3]
	}
	end := len(mark)
	for ; end < len(text) && !strings.HasPrefix(text[end:], mark); end++ {
		if text[end] == '\\' && mark[0] == '"' {
			end++
		}
	}
	value, rest := text[len(mark):min(end, len(text))], text[min(end+len(mark), len(text)):]
	if len(mark) == 3 {
		value = unindent(strings.TrimPrefix(value, "\n"))
	}
	switch {
	case mark[0] == '`':
		value = partial.Gap("`" + value + "`")
	case mark[0] == '"' && strings.Contains(value, `\`):
		unquoted, err := strconv.Unquote(`"` + strings.NewReplacer("\\\n", "", "\n", `\n`).Replace(value) + `"`)
		if err != nil {
			unquoted = partial.Gap(value)
		}
		value = unquoted
	}
	return token{value, true}, rest
}

// unindent takes the indentation of the first line that has text off every line.
func unindent(text string) string {
	first := strings.TrimLeft(text, "\n")
	indent := first[:len(first)-len(strings.TrimLeft(first, " \t"))]
	return strings.ReplaceAll("\n"+text, "\n"+indent, "\n")[1:]
}

// justfile is one module: a file and those that it imports.
type justfile struct {
	file      string
	recipes   []*justRecipe
	named     map[string]*justRecipe
	aliases   map[string]string
	modules   map[string]func() *justfile
	variables map[string]tokens
	exports   []string
	settings  map[string]tokens
	imported  map[string]bool
	// values holds the variables that are overridden or already worked out.
	values map[string]string
}

type justRecipe struct {
	name, file string
	// line is that of the body's first line.
	line          int
	body          string
	attributes    map[string]string
	parameters    []parameter
	before, after []tokens
}

type parameter struct {
	name             string
	fallback         tokens
	variadic, export bool
	optional         bool
}

// parseJustfile returns nil for a file without text.
func (r *run) parseJustfile(file, text string) *justfile {
	if text == "" {
		return nil
	}
	j := &justfile{
		file: file, named: map[string]*justRecipe{}, aliases: map[string]string{}, modules: map[string]func() *justfile{},
		variables: map[string]tokens{}, settings: map[string]tokens{}, imported: map[string]bool{file: true}, values: map[string]string{},
	}
	r.parseJustItems(j, file, text)
	return j
}

func (r *run) parseJustItems(j *justfile, file, text string) {
	var imports []string
	attributes := map[string]string{}
	for line := 1; text != "" && r.budget.Spend(0); {
		item, rest := lexJust(text, "\n")
		line, text = line+strings.Count(text[:len(text)-len(rest)], "\n"), rest
		switch {
		case len(item) == 0:
			continue
		case item.accept("["):
			readAttributes(item, attributes)
			continue
		case item.at("import") && item[len(item)-1].isString && len(item) <= 3:
			imports = append(imports, resolve(filepath.Dir(file), item[len(item)-1].text))
		case !r.parseJustStatement(j, file, item):
			recipe := parseSignature(item)
			recipe.file, recipe.line, recipe.attributes = file, line, attributes
			recipe.body, text = cutBody(text)
			line += strings.Count(recipe.body, "\n")
			if r.enabled(attributes) {
				j.addRecipe(recipe)
			}
		}
		attributes = map[string]string{}
	}
	for _, name := range imports {
		if !j.imported[name] && r.budget.Enter() {
			j.imported[name] = true
			r.parseJustItems(j, name, r.text(name))
			r.budget.Leave()
		}
	}
}

func readAttributes(item tokens, attributes map[string]string) {
	for name := ""; len(item) > 0; {
		if t := item.next(); t.isString && attributes[name] == "" {
			attributes[name] = t.text
		} else if !t.isString && isName(t.text) {
			name, attributes[t.text] = t.text, ""
		}
	}
}

func isName(text string) bool { return text != "" && strings.Trim(text, nameBytes) == "" }

// addRecipe lets a later recipe replace an earlier one, unless it comes from an import.
func (j *justfile) addRecipe(recipe *justRecipe) {
	j.recipes = append(j.recipes, recipe)
	if old := j.named[recipe.name]; old == nil || old.file == recipe.file {
		j.named[recipe.name] = recipe
	}
}

// parseJustStatement reads an item, and returns false if it is a recipe's first line.
func (r *run) parseJustStatement(j *justfile, file string, item tokens) bool {
	keyword := item.next().text
	if item.accept(":=") {
		j.define(file, keyword, item)
		return true
	}
	item.accept("?")
	name := item.next().text
	assigns := item.accept(":=")
	switch {
	case assigns && keyword == "alias":
		j.aliases[name] = recipePath(&item)
	case keyword == "set" && (assigns || len(item) == 0 && name != ":"):
		j.settings[name] = item
	case assigns:
		j.define(file, name, item)
		if keyword == "export" {
			j.exports = append(j.exports, name)
		}
	case keyword == "mod" && name != ":" && (len(item) == 0 || len(item) == 1 && item[0].isString):
		places := []string{name + ".just", name + "/mod.just", name + "/justfile", name + "/Justfile", name + "/.justfile"}
		if given := item.next().text; given != "" {
			places = []string{given, given + "/mod.just", given + "/justfile"}
		}
		j.modules[name] = func() *justfile { return r.parseJustfile(r.first(filepath.Dir(file), places...)) }
	default:
		return false
	}
	return true
}

func (j *justfile) define(file, name string, expression tokens) {
	if _, ok := j.variables[name]; !ok || file == j.file {
		j.variables[name] = expression
	}
}

// recipePath takes a name with the modules before it, as in "db::reset".
func recipePath(t *tokens) string {
	parts := []string{t.next().text}
	for t.accept("::") {
		parts = append(parts, t.next().text)
	}
	return strings.Join(parts, "::")
}

func parseSignature(item tokens) *justRecipe {
	item.accept("@")
	recipe := &justRecipe{name: item.next().text}
	for len(item) > 0 && !item.accept(":") {
		p := parameter{optional: item.accept("*")}
		p.variadic = p.optional || item.accept("+")
		p.export, p.name = item.accept("$"), item.next().text
		if item.accept("=") {
			start := item
			if item.group(); item.at("(") {
				item.group()
			}
			p.fallback = start[:len(start)-len(item)]
		}
		recipe.parameters = append(recipe.parameters, p)
	}
	for list := &recipe.before; len(item) > 0; {
		start := item
		switch {
		case item.accept("&&"):
			list = &recipe.after
		case item.at("("):
			*list = append(*list, item.group()[1:])
		default:
			recipePath(&item)
			*list = append(*list, start[:len(start)-len(item)])
		}
	}
	return recipe
}

// cutBody takes the indented and the empty lines off the start of text.
func cutBody(text string) (body, rest string) {
	end := 0
	for line := range strings.Lines(text) {
		if line[0] != ' ' && line[0] != '\t' && line[0] != '\n' {
			break
		}
		end += len(line)
	}
	return text[:end], text[end:]
}
