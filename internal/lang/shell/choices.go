package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A variable that a branch may have set keeps each value that it may have, and a
// statement that uses it is read once with each value.
// That is how `[ "$1" = -f ] && flags=--force; git push $flags` is caught.

// choice is a variable that a statement uses, with the values to read it with.
type choice struct {
	name   string
	values []binding
}

// forEachCombination calls read once for each combination of the values that the
// variables in nodes may have.
func (r *Reader) forEachCombination(f frame, read func(frame) result, nodes ...syntax.Node) result {
	// Past the limit only programs are read again: assignments, loops and functions multiply the work.
	if len(nodes) == 0 || r.work.supposed > maxSupposed && !r.runsProgram(nodes[0]) {
		return read(f)
	}
	choices := r.choices(nodes)
	if len(choices) == 0 {
		return read(f)
	}
	f = f.branch()
	f.supposed = true
	var ways []delta
	var res result
	for i, pick := range r.combinations(choices) {
		before := r.work.statements
		start := r.mark()
		for n, value := range pick {
			value.supposed = true
			r.bind(key{name: choices[n].name}, value)
		}
		if own := read(f.alternative()); i == 0 {
			res = own
		} else {
			res = res.or(own)
		}
		ways = append(ways, r.rollBack(start))
		r.work.iterations++
		r.work.supposed += 1 + r.work.statements - before
	}
	for _, c := range choices {
		k := key{name: c.name}
		if !slices.ContainsFunc(ways, func(way delta) bool { return !way.bindings[k].supposed }) {
			for _, way := range ways { // The statement only read it.
				delete(way.bindings, k)
			}
		}
	}
	r.merge(ways...)
	return res
}

// runsProgram reports whether a statement is a call of something other than a function.
func (r *Reader) runsProgram(statement syntax.Node) bool {
	call, ok := statement.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return false
	}
	_, isFunction := r.function(call.Args[0].Lit())
	return !isFunction
}

// choices finds the variables in nodes that have several values. The statements
// inside a substitution are left out, since each is read by itself.
func (r *Reader) choices(nodes []syntax.Node) []choice {
	var choices []choice
	seen := map[string]bool{}
	note := func(name string, defaulted bool) {
		if seen[name] {
			return
		}
		if values := r.alternatives(name, defaulted); len(values) > 1 {
			seen[name], choices = true, append(choices, choice{name, values})
		}
	}
	for _, node := range nodes {
		syntax.Walk(node, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp:
				return false
			case *syntax.Assign:
				if node.Append {
					note(node.Name.Value, false)
				}
			case *syntax.ParamExp:
				if node.Param != nil {
					note(node.Param.Value, (givesDefault(node) || givesAlternate(node)) && !r.defaultsTempDir(node))
				}
			}
			return true
		})
	}
	return choices
}

// alternatives returns the values that a variable may have, if there are several.
// Where it has a default, as in ${GIT:-git}, an unknown one may also be unset.
func (r *Reader) alternatives(name string, defaulted bool) []binding {
	b := r.bindings[key{name: name}]
	if !defaulted || b.supposed {
		return b.maybe
	}
	values := r.possibleValues(name)
	if slices.ContainsFunc(values, func(value binding) bool { return value.Str == r.gaps.variable(name) }) {
		return append(slices.Clip(values), binding{})
	}
	return b.maybe
}

// possibleValues returns one value or more, of which some may be unknown.
func (r *Reader) possibleValues(name string) []binding {
	b, ok := r.lookup(name)
	switch {
	case ok:
		return b.values()
	case r.options.AssumeEmpty:
		r.assume("$" + name)
		return []binding{{}}
	}
	return []binding{r.unknown(name)}
}

func (b binding) values() []binding {
	if b.maybe != nil {
		return b.maybe
	}
	b.supposed = false
	return []binding{b}
}

// combinations returns every way to pick a value for each choice. If those are
// too many, it returns enough to use each value once, and one with all values unknown.
func (r *Reader) combinations(choices []choice) [][]binding {
	count, longest := 1, 0
	for _, c := range choices {
		count, longest = min(count*len(c.values), maxStatements), max(longest, len(c.values))
	}
	all := count <= max(maxCombinations, longest)
	if !all {
		count = longest
	}
	if !r.spend(count*len(choices), 0) {
		return nil
	}
	picks := make([][]binding, count)
	for i := range picks {
		rest := i
		for _, c := range choices {
			at := min(i, len(c.values)-1)
			if all {
				at, rest = rest%len(c.values), rest/len(c.values)
			}
			picks[i] = append(picks[i], c.values[at])
		}
	}
	if all {
		return picks
	}
	unknowns := make([]binding, len(choices))
	for i, c := range choices {
		unknowns[i] = r.unknown(c.name)
	}
	return append(picks, unknowns)
}

func givesDefault(param *syntax.ParamExp) bool {
	return hasOperator(param, syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull)
}

func givesAlternate(param *syntax.ParamExp) bool {
	return hasOperator(param, syntax.AlternateUnset, syntax.AlternateUnsetOrNull)
}

func hasOperator(param *syntax.ParamExp, operators ...syntax.ParExpOperator) bool {
	return param.Param != nil && param.Exp != nil && slices.Contains(operators, param.Exp.Op)
}
