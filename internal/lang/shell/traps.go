package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// trap is text that runs when the shell ends, or at any moment before.
type trap struct {
	text string
	// bindings are those of the branch or function that set the trap. They become
	// unknown to the rest of the line, but they hold whenever the trap runs:
	// `make && t=$(mktemp -d) && trap 'rm -r "$t"' EXIT`.
	bindings map[key]binding
}

func (r *Reader) setTrap(args []Word, f frame) {
	if len(args) < 2 {
		return
	}
	t := trap{text: r.gaps.encode(args[0])}
	if (f.conditional || args[1].Is("RETURN")) && r.spend(0, len(r.bindings)*bindingBytes) {
		t.bindings = maps.Clone(r.bindings)
	}
	r.traps = append(r.traps, t)
}

// runTraps reads the traps of a shell or a subshell that ends.
// The first ones, as many as inherited, belong to the shell around it.
func (r *Reader) runTraps(inherited int, f frame) {
	f.unordered = true
	for _, t := range slices.Clone(r.traps[inherited:]) {
		for k, b := range t.bindings {
			if !k.function && r.bindings[k].Str == r.gaps.variable(k.name) {
				r.bind(k, b)
			}
		}
		r.evaluate(t.text, f)
	}
	r.traps = r.traps[:inherited]
}

// subshell reads statements whose effects end with them.
func (r *Reader) subshell(stmts []*syntax.Stmt, f frame) {
	defer r.undo(r.mark())
	inherited := len(r.traps)
	r.statements(stmts, f)
	r.runTraps(inherited, f)
}
