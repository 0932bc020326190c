package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// arguments is the name under which $1 and on are kept, as one list.
const arguments = "@"

// listEntryBytes is what a copy of an array costs for each element, beside its text.
const listEntryBytes = 8

func scalar(value string) binding {
	return binding{Variable: expand.Variable{Set: true, Kind: expand.String, Str: value}}
}

// list returns an array of words, which remembers where they came from.
func (r *Reader) list(words []Word) binding {
	b := binding{Variable: expand.Variable{Set: true, Kind: expand.Indexed, List: []string{}}}
	for _, word := range words {
		b.List = append(b.List, r.gaps.encode(word))
		b.glob, b.listed = max(b.glob, word.Glob), b.listed || word.Listed
	}
	return b
}

func (r *Reader) item(word Word) binding {
	b := scalar(r.gaps.encode(word))
	b.glob, b.listed = word.Glob, word.Listed
	return b
}

// lookup returns a variable that the line or the environment visibly sets.
func (r *Reader) lookup(name string) (binding, bool) {
	if b, ok := r.bindings[key{name: name}]; ok {
		return b, true
	}
	if b, ok := r.computed[name]; ok {
		return b, true
	}
	switch name {
	case "PWD":
		if r.dir == "" {
			return r.unknown(name), true
		}
		return scalar(r.dir), true
	case "IFS": // Shells do not take it from the environment.
		if b, ok := r.sessionVariable(name); ok {
			return b, true
		}
		return scalar(" \t\n"), true
	case "*":
		args, ok := r.bindings[key{name: arguments}]
		return args, ok
	case "#":
		args, ok := r.bindings[key{name: arguments}]
		return scalar(strconv.Itoa(len(args.List))), ok && !slices.ContainsFunc(args.List, r.gaps.within)
	case "$", "?", "!", "0", "-", "_", "RANDOM", "PPID", "BASHPID", "UID", "EUID", "HOSTNAME", "SECONDS":
		return r.unknown(name), true // Unknown, but never unset.
	}
	if n, err := strconv.Atoi(name); err == nil {
		return r.argument(n)
	}
	if b, ok := r.sessionVariable(name); ok {
		return b, true
	}
	value, ok := r.inherited(name)
	b := r.item(value)
	b.Exported = true
	return b, ok
}

func (r *Reader) argument(n int) (binding, bool) {
	args, ok := r.bindings[key{name: arguments}]
	if !ok || n < 1 || n > len(args.List) {
		return binding{}, ok && !slices.ContainsFunc(args.List, r.gaps.within)
	}
	args.Variable = scalar(args.List[n-1]).Variable
	return args, true
}

func (r *Reader) setArguments(words []Word) { r.bind(key{name: arguments}, r.list(words)) }

// set assigns a variable, and tells later commands if it is exported.
func (r *Reader) set(name string, b binding) {
	old, ok := r.lookup(name)
	b.supposed = false
	if b.Exported = b.Exported || ok && old.Exported; b.Exported {
		r.env = r.env.With(name, r.gaps.decode(b.String()))
	}
	r.bind(key{name: name}, b)
}

// forget makes a variable's value unknown.
func (r *Reader) forget(name string) { r.set(name, r.unknown(name)) }

func (r *Reader) unknown(name string) binding {
	b := scalar(r.gaps.variable(name))
	if name == arguments {
		return r.list([]Word{r.gaps.decode(b.Str)})
	}
	return b
}

func (r *Reader) export(name string) {
	b, ok := r.lookup(name)
	if !ok {
		b = r.unknown(name)
	}
	b.Exported = true
	b.maybe = slices.Clone(b.maybe)
	for i := range b.maybe {
		b.maybe[i].Exported = true
	}
	r.set(name, b)
}

// value returns the text of a variable, with a marker if it is unknown.
func (r *Reader) value(name string) string { return r.variable(name).String() }

func (r *Reader) variable(name string) expand.Variable { return (&environ{r: r}).Get(name) }

// assign carries out one NAME=value.
func (r *Reader) assign(a *syntax.Assign, f frame) {
	name := a.Name.Value
	switch {
	case a.Index != nil, a.Array != nil && slices.ContainsFunc(a.Array.Elems, func(e *syntax.ArrayElem) bool { return e.Index != nil }):
		r.substitutions(a, f)
		r.forget(name)
	case a.Array != nil:
		var words []Word
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				words = append(words, r.fields(f, element.Value)...)
			}
		}
		b := r.list(words)
		if a.Append {
			old := r.variable(name)
			if old.Kind == expand.String {
				old.List = []string{old.Str}
			}
			b.List = slices.Concat(old.List, b.List)
			r.spend(0, len(b.List)*listEntryBytes)
		}
		r.set(name, b)
	default:
		b := r.item(r.single(a.Value, f, expand.AssignValue))
		if a.Append {
			b.Str = r.value(name) + b.Str
		}
		r.set(name, b)
	}
}

// declare carries out export, local, declare and their like.
func (r *Reader) declare(clause *syntax.DeclClause, f frame) {
	variant := clause.Variant.Value
	exported, opaque := variant == "export", variant == "nameref"
	for _, a := range clause.Args {
		if a.Name == nil {
			for _, word := range r.fields(f, a.Value) {
				if name, value, ok := word.Cut("="); ok && syntax.ValidName(name.Text) {
					b := r.item(value)
					b.Exported = exported
					r.set(name.Text, b)
				}
				exported = exported || isOption(word, "x")
				opaque = opaque || isOption(word, "niluA") // The value is not stored as written.
			}
			continue
		}
		name := a.Name.Value
		if variant != "export" && variant != "readonly" {
			r.makeLocal(name)
		}
		if !a.Naked {
			r.assign(a, f)
		}
		if opaque || a.Naked && variant == "local" {
			r.forget(name)
		}
		if exported {
			r.export(name)
		}
	}
}

// environ shows the variables to the expander, and notes what it reads.
type environ struct {
	r *Reader
	// pwd, if set, stands in for $PWD.
	pwd string

	unknown, listed bool
	glob            string
	// split is that of the gaps that stand for many values, if any was read.
	split Split
}

func (e *environ) Get(name string) expand.Variable {
	r := e.r
	b, ok := r.lookup(name)
	switch {
	case name == "PWD" && e.pwd != "":
		return scalar(e.pwd).Variable
	case ok:
	case name == "HOME +": // ~+
		return e.Get("PWD")
	case name == "HOME -":
		return e.Get("OLDPWD")
	case !syntax.ValidName(name) && len(name) > 2: // "HOME name", for ~name.
		return r.homeOf(name)
	case r.options.AssumeEmpty:
		r.assume("$" + name)
		return expand.Variable{}
	case name == arguments || name == "*":
		b = r.list([]Word{Unknown(Gap{Source: "$" + name})})
	default:
		b = scalar(r.gaps.variable(name))
	}
	e.glob, e.listed = max(e.glob, b.glob), e.listed || b.listed
	for _, value := range append(slices.Clip(b.List), b.Str) {
		gaps := 0
		for _, char := range value {
			if r.gaps.isMarker(char) {
				gaps, e.unknown, e.split = gaps+1, true, max(e.split, r.gaps.gaps[char-firstMarker].Split)
			}
		}
		if !r.spend(gaps, len(value)+1) { // A gap costs as much memory as a word.
			return expand.Variable{}
		}
	}
	return b.Variable
}

// homeOf leaves ~name to the expander's look-up, which only knows this machine.
func (r *Reader) homeOf(query string) expand.Variable {
	if r.elsewhere == "" {
		return expand.Variable{}
	}
	return scalar("~" + query[min(len("HOME "), len(query)):]).Variable
}

// Each lists nothing, since the caller's variables cannot all be seen.
func (e *environ) Each(func(string, expand.Variable) bool) { e.unknown = true }

// Set serves ${name:=value} and $((name = value)).
func (e *environ) Set(name string, value expand.Variable) error {
	if e.unknown {
		e.r.forget(name)
	} else {
		e.r.set(name, binding{Variable: value})
	}
	return nil
}
