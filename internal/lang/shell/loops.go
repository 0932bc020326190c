package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// repeat reads a body that runs any number of times: once, and once more if
// later iterations start from another state than the first one did.
func (r *Reader) repeat(f frame, body func(frame)) {
	nested := f.repeated
	f.unordered, f.repeated = true, true
	once := func() (carriesOver bool) {
		start := r.mark()
		body(f.branch())
		changed := r.rollBack(start)
		carriesOver = r.changesKnownState(changed)
		r.mergeUncertain(changed)
		return carriesOver
	}
	if once() && (r.mayUnroll() || !nested) {
		once()
	}
}

// loop reads any kind of loop.
func (r *Reader) loop(f frame, read func(frame)) result {
	r.withExit(f.afterLoop, func(e *exit) {
		f.afterLoop = e
		read(f)
	})
	return result{}
}

func (r *Reader) iteration(body []*syntax.Stmt, f frame) {
	r.withExit(f.afterIteration, func(e *exit) {
		f.afterIteration = e
		r.statements(body, f)
	})
}

// changesKnownState reports whether changed alters the folder, or a variable that the line has set to known values.
func (r *Reader) changesKnownState(changed delta) bool {
	for k := range changed.bindings {
		if b := r.bindings[k]; b.Set && k.name != "OLDPWD" && (b.maybe != nil || !r.gaps.within(b.String())) {
			return true
		}
	}
	return r.dir != "" && changed.state.dir != r.dir
}

func (r *Reader) forLoop(loop *syntax.ForClause, f frame) {
	iter, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		r.arithmetic(loop.Loop, f)
		r.repeat(f, func(f frame) { r.iteration(loop.Do, f) })
		return
	}
	words := iter.Items
	if !iter.InPos.IsValid() && !iter.Lparen.IsValid() {
		all := &syntax.ParamExp{Short: true, Param: &syntax.Lit{Value: arguments}}
		words = []*syntax.Word{{Parts: []syntax.WordPart{&syntax.DblQuoted{Parts: []syntax.WordPart{all}}}}}
	}
	items := r.fields(f, words...)
	if len(items) == 0 && f.supposed { // Another reading has the items.
		return
	}
	names := iter.Names
	if iter.Name != nil {
		names = []*syntax.Lit{iter.Name}
	}
	for _, name := range names {
		r.unroll(name.Value, items, loop.Do, f, func(item Word) { r.set(name.Value, r.item(item)) })
	}
}

// unroll reads body once for each item, after take has set the variable name from it.
func (r *Reader) unroll(name string, items []Word, body []*syntax.Stmt, f frame, take func(Word)) {
	// A body that tests a glob's matches may act on only some, so counting them all would be wrong.
	picks := slices.ContainsFunc(items, Word.Many) && containsTest(r.withoutGlobGuard(name, items, body))
	shortened := len(items) == 0 || len(items) > maxIterations || picks
	if shortened {
		items = representativeItems(name, items, picks)
	}
	for len(items) > 0 && r.err == nil {
		if !r.mayUnroll() && !shortened {
			items, shortened = representativeItems(name, items, false), true
		}
		item := items[0]
		items = items[1:]
		iteration := func(f frame) {
			take(item)
			r.iteration(body, f)
		}
		if item.Known() {
			iteration(f)
		} else {
			r.repeat(f, iteration)
		}
	}
}

func (r *Reader) whileLoop(loop *syntax.WhileClause, f frame) {
	if read := readCondition(loop); read != nil {
		r.readLoop(read, loop.Do, f)
		return
	}
	r.repeat(f, func(f frame) {
		r.statements(loop.Cond, f)
		r.iteration(loop.Do, f)
	})
}

// readCondition returns the read of `while read …`, or of `while read … || [ -n "$line" ]`.
func readCondition(loop *syntax.WhileClause) *syntax.CallExpr {
	if loop.Until || len(loop.Cond) != 1 {
		return nil
	}
	cond := loop.Cond[0]
	if or, ok := cond.Cmd.(*syntax.BinaryCmd); ok && or.Op == syntax.OrStmt && len(cond.Redirs) == 0 && onlyTests(or.Y) {
		cond = or.X
	}
	if call, ok := cond.Cmd.(*syntax.CallExpr); ok && len(cond.Redirs) == 0 && len(call.Args) > 0 && call.Args[0].Lit() == "read" {
		return call
	}
	return nil
}

// onlyTests reports whether a statement is one test, with no other statement in it.
func onlyTests(stmt *syntax.Stmt) bool {
	for node := range syntax.Preorder(stmt) {
		switch node.(type) {
		case *syntax.Stmt, *syntax.Redirect, *syntax.ExtGlob:
			if node != stmt {
				return false
			}
		}
	}
	_, clause := stmt.Cmd.(*syntax.TestClause)
	return clause || callsAny([]*syntax.Stmt{stmt}, "[", "test")
}

// readLoop reads body for the items of its input.
func (r *Reader) readLoop(read *syntax.CallExpr, body []*syntax.Stmt, f frame) {
	call := parseRead(r.fields(f, read.Args[1:]...))
	start := r.mark()
	for _, a := range read.Assigns {
		r.assign(a, f)
	}
	separators := r.value("IFS")
	r.undo(start)
	name := call.names[0]
	r.unroll(name, f.stdin.Items(call.split, "$"+name), body, f, func(item Word) {
		if len(call.names) == 1 && !item.Known() {
			r.set(name, r.item(item)) // It still says where it came from.
		} else {
			r.setFields(call, item, separators)
		}
	})
}
