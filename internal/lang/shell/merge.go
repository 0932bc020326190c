package shell

import (
	"maps"
	"slices"
	"strings"
)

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
		// Globs are read the wider way, so that no loss is left out.
		r.dotGlob = r.dotGlob || branch.state.dotGlob
		r.globStar = r.globStar || branch.state.globStar
		r.noCaseGlob = r.noCaseGlob || branch.state.noCaseGlob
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
