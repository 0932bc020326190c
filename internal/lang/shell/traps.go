package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// trap is text that runs when the shell ends, or at any moment before.
type trap struct {
	text string
	// saw holds the bindings of the branch or function that set the trap. The
	// rest of the line loses track of them, but if the trap runs they were made:
	// `make && t=$(mktemp -d) && trap 'rm -r "$t"' EXIT`.
	saw map[key]binding
}

func (r *Reader) setTrap(args []Word, f frame) {
	if len(args) < 2 {
		return
	}
	t := trap{text: r.gaps.encode(args[0])}
	if (f.conditional || args[1].Is("RETURN")) && r.spend(0, len(r.bindings)*bindingBytes) {
		t.saw = maps.Clone(r.bindings)
	}
	r.traps = append(r.traps, t)
}

// runTraps reads the traps of a shell or a subshell that ends: all but the first inherited.
func (r *Reader) runTraps(inherited int, f frame) {
	f.unordered = true
	for _, t := range slices.Clone(r.traps[inherited:]) {
		for k, b := range t.saw {
			if !k.function && r.forgotten(k.name) {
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
