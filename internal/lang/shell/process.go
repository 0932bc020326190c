package shell

import (
	"slices"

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

	aliases map[string]string
	traps   []trap
	// active lists the functions and aliases being read, to stop recursion.
	active []activation
}

// state is the part of a process that is small enough to copy.
type state struct {
	dir string
	// pushed is the top of the directory stack of pushd.
	pushed *pushedDir
	env    *Env

	errExit, dotGlob, nullGlob, globStar, noGlob, noCaseGlob bool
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

	body *syntax.Stmt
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
		state:    state{dir: dir, globStar: dialect == Zsh || dialect == ZshNoComments || dialect == Fish},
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
