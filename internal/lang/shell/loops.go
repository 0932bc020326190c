package shell

import (
	"os"
	"slices"
	"strings"
	"unicode"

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
	if f.decides() && r.decideLoop(loop, f) {
		return
	}
	r.repeat(f, func(f frame) {
		r.statements(loop.Cond, f.testing())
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

// representativeItems shortens the items of a loop. It keeps those that the line spells
// out, and puts one unknown item in place of each glob. One more stands for:
//   - numbers, and items that differ from an earlier one only in digits;
//   - items that were read from the input, if the body filters them.
func representativeItems(name string, items []Word, picks bool) []Word {
	var spelled, unknown []Word
	shapes, globs := map[string]bool{"": true}, map[string]bool{}
	addUnknown := func(glob string) {
		if !globs[glob] {
			item := Unknown(Gap{Source: "$" + name, Split: AtNUL})
			item.Glob = glob
			globs[glob], unknown = true, append(unknown, item)
		}
	}
	for _, item := range items {
		switch shape := strings.Join(strings.FieldsFunc(item.Text, unicode.IsDigit), ""); {
		case item.Glob != "" && item.Glob == item.Text && item.Known(): // It matches nothing, so it counts nothing.
			spelled = append(spelled, item)
		case item.Glob != "", !item.Known(), picks && item.Listed, shapes[shape]:
			addUnknown(item.Glob)
		default:
			shapes[shape], spelled = true, append(spelled, item)
		}
	}
	if len(items) == 0 {
		addUnknown("")
	}
	return append(spelled, unknown...)
}

// withoutGlobGuard drops the usual guard against a glob that matches nothing,
// `[ -f "$name" ] || continue`, from the start of a body, if every item passes it.
func (r *Reader) withoutGlobGuard(name string, items []Word, body []*syntax.Stmt) []*syntax.Stmt {
	if len(body) == 0 {
		return nil
	}
	test, guarded := splitGuard(body[0])
	if test == nil || !r.testsForFile(test, name) || slices.ContainsFunc(items, func(item Word) bool { return !isRegular(r.path(item)) }) {
		return body
	}
	return slices.Concat(guarded, body[1:])
}

// splitGuard returns the test that a statement starts with, if any, and what runs when it holds.
func splitGuard(stmt *syntax.Stmt) (test *syntax.Stmt, guarded []*syntax.Stmt) {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			return cmd.X, []*syntax.Stmt{cmd.Y}
		}
		if cmd.Op == syntax.OrStmt {
			return cmd.X, nil
		}
	case *syntax.IfClause:
		if cmd.Else == nil && len(cmd.Cond) == 1 {
			return cmd.Cond[0], cmd.Then
		}
	}
	return nil, nil
}

// testsForFile recognises [ -e "$name" ] and [ -f "$name" ], with any brackets, braces and quotes.
func (r *Reader) testsForFile(test *syntax.Stmt, name string) bool {
	words := strings.FieldsFunc(r.source(test), func(char rune) bool { return strings.ContainsRune(` "[]${}`, char) })
	return slices.Equal(words, []string{"-e", name}) || slices.Equal(words, []string{"-f", name})
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func containsTest(body []*syntax.Stmt) bool {
	for node := range syntax.Preorder(&syntax.Block{Stmts: body}) {
		switch node.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.TestClause, *syntax.ArithmCmd:
			return true
		}
	}
	return callsAny(body, "[", "test", "grep", "cmp", "diff", "continue", "break")
}

func callsAny(body []*syntax.Stmt, programs ...string) bool {
	for node := range syntax.Preorder(&syntax.Block{Stmts: body}) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && slices.Contains(programs, call.Args[0].Lit()) {
			return true
		}
	}
	return false
}
