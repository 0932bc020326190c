package makefile

import (
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

// origin is where a variable was set. A later one in this list wins.
type origin int

const (
	undefined origin = iota
	fromDefault
	fromEnvironment
	fromFile
	fromEnvOverride
	fromCommandLine
	fromOverride
	automatic
)

func (o origin) String() string {
	return [...]string{"undefined", "default", "environment", "file", "environment override", "command line", "override", "automatic"}[o]
}

type variable struct {
	text string
	// simple is set when the text is already expanded.
	simple bool
	origin origin
}

type assignment struct {
	name, operator, text string
	origin               origin
	export, multiline    bool
	uncertain            bool
}

// parseAssignment reads "NAME = text", with any modifiers, or the first line of a define.
func parseAssignment(line string) (assignment, bool) {
	a := assignment{origin: fromFile}
	for {
		word, rest := cutWord(line)
		if rest == "" || strings.IndexByte("=:+?!", rest[0]) >= 0 {
			break
		}
		if word != "export" && word != "override" && word != "private" && word != "define" {
			break
		}
		if word == "override" {
			a.origin = fromOverride
		}
		a.export, a.multiline, line = a.export || word == "export", a.multiline || word == "define", rest
	}
	start := indexOutside(line, "=:;")
	if start < 0 {
		a.name, a.operator = strings.TrimSpace(line), "="
		return a, a.multiline
	}
	text, ok := strings.CutPrefix(strings.TrimLeft(line[start:], ":"), "=")
	if start > 0 && strings.IndexByte("+?!", line[start-1]) >= 0 {
		start--
	}
	a.name, a.operator, a.text = strings.TrimSpace(line[:start]), line[start:start+1], strings.TrimLeft(text, " \t")
	return a, ok && a.name != "" && indexOutside(a.name, " \t") < 0
}

// lookup finds a variable. One that cannot be known is found, and holds a gap.
func (r *reader) lookup(name string) (variable, bool) {
	if v, ok := r.variables[name]; ok {
		return v, v.origin != undefined
	}
	switch name {
	case "CURDIR":
		return variable{r.Dir, true, fromFile}, true
	case "MAKECMDGOALS":
		return variable{strings.Join(r.Goals, " "), true, fromDefault}, true
	case "SHELL": // Make does not take it from the environment.
		return variable{"/bin/sh", true, fromDefault}, true
	case "MAKE":
		return variable{"make", true, fromDefault}, true
	}
	if text, ok := r.LookupEnv(name); ok {
		if r.EnvOverrides {
			return variable{text: text, origin: fromEnvOverride}, true
		}
		return variable{text: text, origin: fromEnvironment}, true
	}
	if text := builtin(name); text != "" {
		return variable{text: text, origin: fromDefault}, true
	}
	if !partial.Known(name) {
		return variable{partial.Gap(name), true, fromFile}, true
	}
	if r.incomplete || r.listing && !r.inCondition {
		return variable{text: partial.Gap("$(" + name + ")"), simple: true}, false
	}
	return variable{}, false
}

func builtin(name string) string {
	switch name {
	case "RM":
		return "rm -f"
	case "CC", "AR", "AS", "LD", "LEX", "YACC":
		return strings.ToLower(name)
	case "CXX":
		return "g++"
	case "CPP":
		return "$(CC) -E"
	case "ARFLAGS":
		return "rv"
	case "MAKE_VERSION", "MAKE_HOST", "MAKELEVEL", ".FEATURES", ".VARIABLES", ".SHELLSTATUS", "COMPILE.c", "LINK.c", "LINK.o":
		return partial.Gap("$(" + name + ")")
	}
	return ""
}

func (r *reader) assign(a assignment) {
	name := r.expand(a.name)
	r.incomplete = r.incomplete || !partial.Known(name)
	old, isSet := r.lookup(name)
	if a.export || old.origin == fromEnvironment {
		r.exports = append(r.exports, name)
	}
	if old.origin > a.origin || a.operator == "?" && isSet {
		return
	}
	v := variable{text: a.text, origin: a.origin, simple: a.operator == ":" || a.operator == "+" && isSet && old.simple}
	uncertain := a.uncertain || r.certainty != surely
	switch {
	case a.operator == "!", a.operator == "?" && r.incomplete && !r.listing, a.operator == "+" && uncertain:
		v.text = partial.Gap("$(" + name + ")")
	case v.simple:
		v.text = r.expand(a.text)
	}
	switch {
	case a.operator == "+" && isSet && old.text != "":
		v.text = old.text + " " + v.text
		r.budget.Spend(len(v.text))
	case uncertain && v.text != old.text:
		v.text = partial.Gap("$(" + name + ")")
	}
	r.variables[name] = v
}

func (r *reader) undefine(name string) {
	if r.certainty != surely {
		r.assign(assignment{name: name, operator: "!", origin: fromFile})
	} else if r.variables[name].origin <= fromFile {
		r.variables[name] = variable{}
	}
}

func (r *reader) unexport(names []string) {
	r.exportAll = r.exportAll && len(names) > 0
	if r.budget.Spend(len(names) * len(r.exports)) {
		r.exports = slices.DeleteFunc(r.exports, func(name string) bool { return slices.Contains(names, name) })
	}
}

// save returns a function that gives a variable its present value back.
func (r *reader) save(name string) (restore func()) {
	old, ok := r.variables[name]
	return func() {
		if delete(r.variables, name); ok {
			r.variables[name] = old
		}
	}
}

// bind sets an automatic variable until restore is called.
func (r *reader) bind(name, text string) (restore func()) {
	restore = r.save(name)
	r.variables[name] = variable{text, true, automatic}
	return restore
}

// enterScope sets the variables of a target, which its prerequisites see too. It returns how to undo that.
func (r *reader) enterScope(name string) (restore func()) {
	var assignments []assignment
	r.budget.Spend(len(r.scoped))
	for _, scoped := range r.scoped {
		if _, ok := match(scoped.pattern, name); ok {
			assignments = append(assignments, scoped.assignment)
		}
	}
	if t := r.targets[name]; t != nil {
		assignments = append(assignments, t.assignments...)
	}
	if len(assignments) == 0 {
		return func() {}
	}
	exports, env := r.exports, r.sharedEnv
	var undo []func()
	for _, a := range assignments {
		undo = append(undo, r.save(a.name))
		r.assign(a)
	}
	r.sharedEnv = nil
	return func() {
		for _, step := range slices.Backward(undo) {
			step()
		}
		r.exports, r.sharedEnv = exports, env
	}
}

// environment returns what a recipe's shell inherits. Targets without variables of their own share it.
func (r *reader) environment() *shell.Env {
	if r.sharedEnv != nil {
		return r.sharedEnv
	}
	names := slices.Clone(r.exports)
	if r.exportAll {
		names = slices.AppendSeq(names, maps.Keys(r.variables))
	}
	slices.Sort(names)
	env := r.Env
	for _, name := range slices.Compact(names) {
		if name != "MAKEFLAGS" && r.variables[name].origin != automatic {
			env = env.With(name, partial.Decode(r.value(name)))
		}
	}
	r.sharedEnv = env
	return env
}
