package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// process is the state of one shell.
//
// Subshells and branches do not copy it. Every change goes in an undo log, so it
// can be undone or made unknown later, and time stays linear in the line.
type process struct {
	dialect   Dialect
	elsewhere string
	via       []string
	// inherited looks up the environment that the process started with.
	inherited func(name string) (Word, bool)
	// parent may have exported functions.
	parent *process

	state
	bindings map[key]binding
	undoLog  []change

	session Session
	aliases map[string]string
	traps   []trap
	// active lists the functions and aliases being read, to stop recursion.
	active []activation
	// uncalled holds the functions that have not been read yet, under [Options.ReadAll].
	uncalled []*syntax.FuncDecl
}

// state is the part of a process that is small enough to copy.
type state struct {
	dir string
	// pushed is the top of the directory stack of pushd.
	pushed *pushedDir
	env    *Env
	switches
	// left is set in a script from an exit, return, break or continue that is sure to be reached, up to where that leads.
	left bool
}

// key names a variable or a function, which do not share names.
type key struct {
	name     string
	function bool
}

// binding is the value of a variable, with gaps as markers, or a function.
type binding struct {
	expand.Variable
	// glob and listed pass from a loop's items to the words made of them.
	glob   string
	listed bool
	// maybe holds the values that branches may have given an unknown variable.
	maybe []binding
	// supposed is set while a statement is read with one of them.
	supposed bool

	body     *syntax.Stmt
	position position
	// maybeDefined is set for a function that a branch may or may not have defined.
	maybeDefined bool
}

// bindingBytes is about what a copy of a binding costs, beside its text.
const bindingBytes = 256

type change struct {
	key    key
	before binding
	bound  bool
}

// mark is a moment to go back to.
type mark struct {
	state
	changes int
}

func newProcess(dialect Dialect, dir string) *process {
	return &process{
		dialect:  dialect,
		state:    state{dir: dir, switches: switches{globStar: dialect == Zsh || dialect == ZshNoComments || dialect == Fish}},
		bindings: map[key]binding{},
	}
}

func (p *process) bind(k key, b binding) {
	before, bound := p.bindings[k]
	p.undoLog = append(p.undoLog, change{k, before, bound})
	p.bindings[k] = b
}

func (p *process) mark() mark { return mark{p.state, len(p.undoLog)} }

// undo goes back to a mark, as when a subshell ends.
func (p *process) undo(m mark) {
	for _, c := range slices.Backward(p.undoLog[m.changes:]) {
		if c.bound {
			p.bindings[c.key] = c.before
		} else {
			delete(p.bindings, c.key)
		}
	}
	p.state, p.undoLog = m.state, p.undoLog[:m.changes]
}

// delta is what a branch changed.
type delta struct {
	state    state
	bindings map[key]binding
}

// since returns what has changed since a mark.
func (p *process) since(m mark) delta {
	changed := delta{state: p.state}
	if len(p.undoLog) > m.changes {
		changed.bindings = map[key]binding{}
	}
	for _, c := range p.undoLog[m.changes:] {
		changed.bindings[c.key] = p.bindings[c.key]
	}
	return changed
}

// rollBack undoes everything since a mark, and returns what that was.
func (p *process) rollBack(m mark) delta {
	defer p.undo(m)
	return p.since(m)
}

// unchanged is the delta of a branch that does nothing.
func (p *process) unchanged() delta { return delta{state: p.state} }

// mergeUncertain applies the changes of code that may have run in part, or many times.
// What it changed may be as before, as after, or anything else.
func (r *Reader) mergeUncertain(changed delta) {
	otherwise := delta{state: r.state, bindings: map[key]binding{}}
	for k := range changed.bindings {
		if !k.function {
			otherwise.bindings[k] = r.unknown(k.name)
		}
	}
	r.merge(otherwise, r.unchanged(), changed)
}

// merge applies the changes of branches of which exactly one has run.
func (r *Reader) merge(branches ...delta) {
	if len(branches) == 0 {
		return
	}
	r.dir, r.pushed = branches[0].state.dir, branches[0].state.pushed
	assigned := map[string][]binding{}
	for _, branch := range branches {
		if branch.state.dir != r.dir {
			r.dir, r.pushed = "", nil
		} else if branch.state.pushed != r.pushed {
			r.pushed = nil
		}
		r.widen(branch.state.switches)
		for k, b := range branch.bindings {
			if !k.function {
				assigned[k.name] = append(assigned[k.name], b)
				continue
			}
			if b.body == nil { // The branch removed the function.
				b = r.bindings[k]
			}
			b.maybeDefined = true
			r.bind(k, b)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(assigned)) {
		r.mayAssign(name, assigned[name], len(assigned[name]) < len(branches))
	}
}

// mayAssign gives a variable the values that branches assigned, and its own if some branch left it alone.
func (r *Reader) mayAssign(name string, assigned []binding, keepsOwn bool) {
	var values []binding
	if keepsOwn {
		values = r.limitValues(name, r.possibleValues(name))
	}
	for _, b := range assigned {
		values = append(values, r.limitValues(name, b.values())...)
	}
	b := r.oneOf(name, values)
	b.Exported = slices.ContainsFunc(assigned, func(b binding) bool { return b.Exported })
	r.set(name, b)
}

// limitValues copies values. If there are too many, one unknown value replaces those in the
// middle: where branches keep appending to a variable, the ends are its shortest and longest.
func (r *Reader) limitValues(name string, values []binding) []binding {
	if len(values) <= maxValues {
		return slices.Clone(values)
	}
	return slices.Concat(values[:maxValues/2], []binding{r.unknown(name)}, values[len(values)-maxValues/2:])
}

// oneOf returns a variable that has one of values.
func (r *Reader) oneOf(name string, values []binding) binding {
	type spelling struct {
		set       bool
		str, list string
	}
	seen := map[spelling]bool{}
	values = slices.DeleteFunc(values, func(b binding) bool {
		s := spelling{b.Set, b.Str, strings.Join(b.List, "\x00")}
		defer func() { seen[s] = true }()
		return seen[s]
	})
	if len(values) == 1 {
		return values[0]
	}
	b := r.unknown(name)
	b.maybe = values
	return b
}
