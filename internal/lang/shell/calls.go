package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// activation is a function or an alias that is being read.
type activation struct {
	key   key
	forks int
	// locals holds what the function's local variables hide.
	locals []change
}

func (r *Reader) activation(k key) int {
	return slices.IndexFunc(r.active, func(a activation) bool { return a.key == k })
}

// call reads a simple command.
func (r *Reader) call(call *syntax.CallExpr, redirects []*syntax.Redirect, f frame) result {
	if text, used := r.expandAliases(call); len(used) > 0 {
		f = r.redirectCompound(redirects, f)
		defer func(n int) { r.active = r.active[:n] }(len(r.active))
		r.active = append(r.active, used...)
		f.position = f.position.pinned()
		return r.readText(text, f)
	}
	r.assumeUnset(call, len(call.Args) > 0 && (call.Args[0].Lit() == "[" || call.Args[0].Lit() == "test"), f)
	return r.forEachCombination(f, func(f frame) result { return r.expandAndRun(call, redirects, f) }, relevantNodes(call, redirects, f)...)
}

// relevantNodes returns the parts of a call whose values can matter. It leaves out
// messages and comparisons, which cannot and which make up most of a script.
func relevantNodes(call *syntax.CallExpr, redirects []*syntax.Redirect, f frame) (nodes []syntax.Node) {
	matters := true
	if len(call.Args) > 1 {
		switch call.Args[0].Lit() {
		case "echo", "printf":
			matters = f.stdout != nil || f.stdoutFile != "" || call.Args[1].Lit() == "-v" ||
				slices.ContainsFunc(redirects, func(rd *syntax.Redirect) bool { return rd.Op != syntax.DplOut })
		case "[", "test":
			matters = slices.ContainsFunc(call.Args, func(arg *syntax.Word) bool { return testsPresence(arg.Lit()) })
		}
	}
	if matters {
		nodes = append(nodes, call)
	}
	for _, redirect := range redirects {
		nodes = append(nodes, redirect)
	}
	return nodes
}

func (r *Reader) expandAndRun(call *syntax.CallExpr, redirects []*syntax.Redirect, f frame) result {
	words := r.fields(f, call.Args...)
	if r.err != nil {
		return result{}
	}
	if len(words) == 0 {
		return r.bareCall(call.Assigns, redirects, f)
	}
	// Assignments before a command reach it and nothing else, not even its own words.
	shared := f.stdin
	f, writes := r.redirect(redirects, f)
	start := r.mark()
	for _, a := range call.Assigns {
		r.assign(a, f)
		r.export(a.Name.Value)
	}
	cmd := r.newCommand(words, writes, f)
	function, isFunction := r.function(words[0].Text)
	if !isFunction && !words[0].Is("eval") {
		r.undo(start)
	} else if len(call.Assigns) > 0 {
		defer func() { r.mergeUncertain(r.rollBack(start)) }()
	}
	if isFunction {
		return r.callFunction(function, cmd, f)
	}
	f.ownsStdin = f.stdin != shared && !words[0].Is("eval")
	cmd.Success = &Success{before: f.required}
	res := r.run(cmd, f)
	res.successes[succeeds] = cmd.Success
	return res
}

// bareCall reads assignments and redirections that come without a command.
func (r *Reader) bareCall(assigns []*syntax.Assign, redirects []*syntax.Redirect, f frame) result {
	before := r.work.statements
	for _, a := range assigns {
		r.assign(a, f)
	}
	if inner, writes := r.redirect(redirects, f); len(writes) > 0 {
		r.options.Visit(r.newCommand(nil, writes, inner))
	} else if inner.stdin.File != f.stdin.File { // $(<file) prints the file.
		f.print(r.newCommand(nil, nil, inner), Word{}, false)
	}
	if ranCommands := r.work.statements > before; ranCommands {
		return result{}
	}
	return result{status: succeeds}
}

func (r *Reader) newCommand(words []Word, writes []Redirect, f frame) *Command {
	return &Command{
		Words: words, Env: r.env, Dir: r.dir, Host: r.options.Host, Elsewhere: r.elsewhere, Via: r.via,
		Stdin: f.stdin, Writes: writes, Stdout: f.stdoutFile,
		Unordered: f.unordered, Vacant: f.vacant, Supposed: f.supposed, Branch: f.within, required: f.required,
		Source: f.position.Source, Doubtful: f.doubtful,
	}
}

// run visits a program or a builtin.
func (r *Reader) run(cmd *Command, f frame) result {
	text, known := r.options.Visit(cmd)
	if res, silent := r.builtin(cmd, f); silent {
		return res
	}
	sure := known || slices.Contains([]string{"echo", "printf", "pwd"}, cmd.Program())
	if f.stdout != nil && !known {
		text, known = r.BuiltinOutput(cmd)
	}
	if f.stdout != nil && r.spend(0, len(text.Text)) {
		f.print(cmd, text, known)
	}
	if sure {
		return result{status: succeeds}
	}
	return result{}
}

// expandAliases returns a call as text, with the aliases that it starts with
// replaced. An alias that ends in a blank makes the next word one too.
func (r *Reader) expandAliases(call *syntax.CallExpr) (string, []activation) {
	var used []activation
	var texts []string
	for _, word := range call.Args {
		k := key{name: word.Lit()}
		text, ok := r.aliases[k.name]
		if !ok || r.activation(k) >= 0 {
			break
		}
		used, texts = append(used, activation{key: k}), append(texts, strings.TrimRight(r.translate(text), ";\n"))
		if !strings.HasSuffix(text, " ") {
			break
		}
	}
	if len(used) == 0 {
		return "", nil
	}
	for _, a := range slices.Backward(call.Assigns) {
		texts = slices.Insert(texts, 0, r.source(a))
	}
	for _, word := range call.Args[len(used):] {
		texts = append(texts, r.source(word))
	}
	text := strings.Join(texts, " ")
	r.spend(0, len(text))
	return text, used
}

// define records a function. Its body is read when it is called.
func (r *Reader) define(decl *syntax.FuncDecl, f frame) {
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	for _, name := range names {
		r.bind(key{name.Value, true}, binding{body: decl.Body, position: f.position})
	}
	if f.readsAll {
		r.uncalled = append(r.uncalled, decl)
	}
	if len(names) == 0 { // zsh runs an anonymous function at once.
		words := append(Literals(Compound), r.fields(f, decl.Args...)...)
		r.callFunction(binding{body: decl.Body, position: f.position}, r.newCommand(words, nil, f), f)
	}
}

func (r *Reader) function(name string) (binding, bool) {
	for p := r.process; p != nil; p = p.parent {
		if b, ok := p.bindings[key{name, true}]; ok {
			b.maybeDefined = b.maybeDefined || p != r.process // It may not have been exported.
			return b, b.body != nil
		}
	}
	return binding{}, false
}

func (r *Reader) callFunction(function binding, cmd *Command, f frame) result {
	k := key{cmd.Words[0].Text, true}
	r.uncalled = slices.DeleteFunc(r.uncalled, func(decl *syntax.FuncDecl) bool { return decl.Body == function.body })
	switch {
	// A file's function must not hide a program from the line, where every match counts.
	case function.maybeDefined, function.position.Followed() && !f.position.Followed():
		r.run(cmd, f)
	case len(cmd.Writes) > 0:
		r.options.Visit(r.newCommand(Literals(Compound), cmd.Writes, f))
	}
	if outer := r.activation(k); outer >= 0 && k.name != Compound {
		if f.forks > r.active[outer].forks {
			r.options.Visit(r.newCommand(Literals(ForkBomb, k.name), nil, f))
		}
		return result{}
	}

	r.active = append(r.active, activation{key: k, forks: f.forks})
	r.makeLocal(arguments)
	r.setArguments(cmd.Args())
	r.withExit(nil, func(e *exit) {
		isCalledByLine := function.position.Followed() && !f.position.Followed()
		if f.afterFunction, f.position = e, function.position; isCalledByLine {
			r.Follow(func() { r.statement(function.body, f) })
		} else {
			r.statement(function.body, f)
		}
	})
	done := r.active[len(r.active)-1]
	r.active = r.active[:len(r.active)-1]
	for _, hidden := range slices.Backward(done.locals) {
		if hidden.bound {
			r.set(hidden.key.name, hidden.before)
		} else {
			r.forget(hidden.key.name)
		}
	}
	return result{}
}

// makeLocal has a variable restored when the current function returns.
func (r *Reader) makeLocal(name string) {
	for i, a := range slices.Backward(r.active) {
		if a.key.function {
			before, bound := r.lookup(name)
			r.active[i].locals = append(r.active[i].locals, change{key{name: name}, before, bound})
			return
		}
	}
}
