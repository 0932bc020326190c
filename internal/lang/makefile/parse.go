package makefile

import (
	"strings"

	"shellfirm/internal/lang/partial"
)

// sourceLine is a line together with those that backslashes join to it.
type sourceLine struct {
	file      string
	number    int
	text      string
	uncertain bool
}

// certainty says whether make takes a branch. A nested branch has the larger of two values.
type certainty int

const (
	surely certainty = iota
	perhaps
	never
)

func certain(yes bool) certainty {
	if yes {
		return surely
	}
	return never
}

func (c certainty) not() certainty { return never - c }

// conditional is an open ifeq or ifdef.
type conditional struct {
	outer certainty
	// remaining says whether all branches so far are passed over.
	remaining certainty
}

// parser reads one file, or the text of one $(eval …).
type parser struct {
	*reader
	rest string
	// The next line has this number, and each one after it is step further.
	number, step int
	open         []conditional
	// rule is the one that recipe lines now belong to.
	rule *rule
}

// parse reads text that starts at a line. The step is 0 if the text is not the file's own.
func (r *reader) parse(text string, start sourceLine, step int) {
	if !r.budget.Enter() {
		r.incomplete = true
		return
	}
	defer r.budget.Leave()
	at, outer := r.at, r.certainty
	p := parser{reader: r, rest: text, number: start.number + step, step: step}
	for p.rest != "" && !r.stopped {
		r.at = sourceLine{file: start.file, number: p.number, uncertain: r.certainty != surely}
		line := p.nextLine()
		if !r.budget.Spend(len(line)) {
			r.incomplete = true
			break
		}
		if p.rule != nil && line != "" && line[0] == r.recipePrefix() {
			p.addRecipe(line[1:])
		} else if line = strings.TrimLeft(withoutComment(joinLines(line)), " \t"); line != "" {
			p.statement(line)
		}
	}
	r.at, r.certainty = at, outer
}

func (r *reader) recipePrefix() byte {
	if prefix := r.variables[".RECIPEPREFIX"].text; prefix != "" {
		return prefix[0]
	}
	return '\t'
}

func (p *parser) nextLine() string {
	var line string
	line, p.rest = cutLine(p.rest)
	p.number += p.step * (1 + strings.Count(line, "\n"))
	return line
}

// cutLine cuts text at the first newline that no backslash escapes.
func cutLine(text string) (line, rest string) {
	for start := 0; ; {
		length := strings.IndexByte(text[start:], '\n')
		if length < 0 {
			return text, ""
		}
		end := start + length
		if backslashes := end - len(strings.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			return text[:end], text[end+1:]
		}
		start = end + 1
	}
}

// joinLines turns each escaped newline, with the blanks around it, into one blank.
func joinLines(text string) string {
	if !strings.Contains(text, "\\\n") {
		return text
	}
	parts := strings.Split(text, "\\\n")
	for i := 1; i < len(parts); i++ {
		parts[i-1], parts[i] = strings.TrimRight(parts[i-1], " \t"), strings.TrimLeft(parts[i], " \t")
	}
	return strings.Join(parts, " ")
}

func withoutComment(line string) string {
	if !strings.Contains(line, "#") {
		return line
	}
	var kept strings.Builder
	for {
		at := indexOutside(line, "#")
		switch {
		case at < 0:
			return kept.String() + line
		case at == 0 || line[at-1] != '\\':
			return kept.String() + line[:at]
		}
		kept.WriteString(line[:at-1] + "#")
		line = line[at+1:]
	}
}

// indexOutside finds the first of chars that is not inside a variable reference.
func indexOutside(text, chars string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '$' {
			i += referenceLength(text[i:]) - 1
		} else if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
	}
	return -1
}

func cutWord(text string) (word, rest string) {
	if at := strings.IndexAny(text, " \t\n"); at >= 0 {
		return text[:at], strings.TrimLeft(text[at:], " \t\n")
	}
	return text, ""
}

// skips reports whether rules on the current line are to be left out.
func (r *reader) skips() bool { return r.certainty == never && !r.listing }

func (p *parser) addRecipe(text string) {
	if !p.skips() {
		p.at.text = text
		p.rule.recipe = append(p.rule.recipe, p.at)
	}
}

func (p *parser) statement(line string) {
	a, assigns := parseAssignment(line)
	word, rest := cutWord(line)
	if assigns {
		if a.multiline {
			a.text = p.definition()
		}
		if p.certainty != never {
			p.rule = nil
			p.assign(a)
		}
		return
	}
	if p.branch(word, rest) || p.skips() {
		return
	}
	p.rule = nil
	switch word {
	case "include", "-include", "sinclude":
		p.include(rest, word != "include")
	case "export":
		p.exportAll = p.exportAll || rest == ""
		p.exports = append(p.exports, strings.Fields(p.expand(rest))...)
	case "unexport":
		p.unexport(strings.Fields(p.expand(rest)))
	case "undefine":
		p.undefine(strings.TrimSpace(p.expand(rest)))
	case "vpath":
	default:
		p.ruleLine(line)
	}
}

// definition reads the body of a define.
func (p *parser) definition() string {
	var lines []string
	for depth := 1; p.rest != ""; {
		line := p.nextLine()
		switch word, _ := cutWord(strings.TrimLeft(line, " ")); word {
		case "define":
			depth++
		case "endef":
			depth--
		}
		if depth == 0 {
			break
		}
		lines = append(lines, joinLines(line))
	}
	return strings.Join(lines, "\n")
}

// branch carries out a conditional directive, and reports whether the word is one.
func (p *parser) branch(word, rest string) bool {
	switch word {
	case "ifeq", "ifneq", "ifdef", "ifndef":
		p.open = append(p.open, conditional{outer: p.certainty})
	case "else":
		word, rest = cutWord(rest)
	case "endif":
		if last := len(p.open) - 1; last >= 0 {
			p.certainty, p.open = p.open[last].outer, p.open[:last]
		}
		return true
	default:
		return false
	}
	if len(p.open) == 0 {
		return true
	}
	c := &p.open[len(p.open)-1]
	if p.certainty = max(c.outer, c.remaining); p.certainty != never {
		holds := p.test(word, strings.TrimSpace(rest))
		p.certainty, c.remaining = max(p.certainty, holds), max(c.remaining, holds.not())
	}
	return true
}

func (r *reader) test(directive, text string) certainty {
	r.inCondition = true
	defer func() { r.inCondition = false }()
	switch directive {
	case "ifeq":
		return r.equal(text)
	case "ifneq":
		return r.equal(text).not()
	case "ifdef":
		return r.defined(text)
	case "ifndef":
		return r.defined(text).not()
	}
	return surely
}

func (r *reader) defined(name string) certainty {
	v, _ := r.lookup(strings.TrimSpace(r.expand(name)))
	if !partial.Known(v.text) {
		return perhaps
	}
	return certain(v.text != "")
}

func (r *reader) equal(text string) certainty {
	var sides []string
	if len(text) > 2 && text[0] == '(' {
		if sides = splitArguments(text[1:len(text)-1], '(', 2); len(sides) == 2 {
			sides[0], sides[1] = strings.TrimRight(sides[0], " \t"), strings.TrimLeft(sides[1], " \t")
		}
	} else {
		for len(sides) < 2 && text != "" {
			side, rest, _ := strings.Cut(text[1:], text[:1])
			sides, text = append(sides, side), strings.TrimSpace(rest)
		}
	}
	if len(sides) != 2 {
		return perhaps
	}
	left, right := r.expand(sides[0]), r.expand(sides[1])
	if !partial.Known(left) || !partial.Known(right) {
		return perhaps
	}
	return certain(left == right)
}

func (p *parser) ruleLine(line string) {
	expand := p.expand
	colon := indexOutside(line, ":")
	if colon < 0 { // The line calls functions, or a variable holds the whole rule.
		line, expand = p.expand(line), func(text string) string { return text }
		if colon = strings.IndexByte(line, ':'); colon < 0 {
			p.incomplete = p.incomplete || p.step == 0 && !partial.Known(line)
			return
		}
	}
	names := strings.Fields(expand(strings.TrimSuffix(line[:colon], "&")))
	rest, double := strings.CutPrefix(line[colon+1:], ":")
	if a, ok := parseAssignment(strings.TrimLeft(rest, " \t")); ok && !a.multiline {
		p.addScoped(names, a)
		return
	}
	semicolon := indexOutside(rest, ";")
	if semicolon < 0 {
		p.rule = p.addRule(names, expand(rest), double)
		return
	}
	p.rule = p.addRule(names, expand(rest[:semicolon]), double)
	p.addRecipe(rest[semicolon+1:])
}
