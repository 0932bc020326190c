package shell

import (
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// repeat reads a body that runs any number of times: once, and once more if
// later turns start from something else than the first one did.
func (r *Reader) repeat(f frame, body func(frame)) {
	f.unordered = true
	once := func() (carriesOver bool) {
		start := r.mark()
		body(f.branch())
		changed := r.takeBack(start)
		carriesOver = r.losesTrack(changed)
		r.doubt(changed)
		return carriesOver
	}
	if once() && r.mayUnroll() {
		once()
	}
}

func (r *Reader) turn(body []*syntax.Stmt, f frame) { r.leavable(body, f, "break", "continue") }

// losesTrack reports whether changed alters the folder, or a variable that the line has set to a known value.
func (r *Reader) losesTrack(changed effects) bool {
	for k := range changed.bindings {
		if b := r.bindings[k]; b.Set && k.name != "OLDPWD" && !r.gaps.within(b.String()) {
			return true
		}
	}
	return r.dir != "" && changed.state.dir != r.dir
}

func (r *Reader) forLoop(loop *syntax.ForClause, f frame) {
	iter, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		r.arithmetic(loop.Loop, f)
		r.repeat(f, func(f frame) { r.turn(loop.Do, f) })
		return
	}
	words := iter.Items
	if !iter.InPos.IsValid() && !iter.Lparen.IsValid() {
		all := &syntax.ParamExp{Short: true, Param: &syntax.Lit{Value: arguments}}
		words = []*syntax.Word{{Parts: []syntax.WordPart{&syntax.DblQuoted{Parts: []syntax.WordPart{all}}}}}
	}
	items := r.fields(f, words...)
	if iter.Name != nil {
		r.unroll(iter.Name.Value, items, loop.Do, f)
		return
	}
	for _, name := range iter.Names {
		r.unroll(name.Value, items, loop.Do, f)
	}
}

// unroll reads body once for each item, with the variable name set to it.
func (r *Reader) unroll(name string, items []Word, body []*syntax.Stmt, f frame) {
	turnWith := func(item Word, f frame) {
		r.set(name, r.item(item))
		r.turn(body, f)
	}
	someItems := func(f frame) { turnWith(Unknown(Gap{Source: "$" + name, Split: AtNUL}), f) }
	// A body that tests a glob's matches may act on only some, so counting them all would be wrong.
	picks := slices.ContainsFunc(items, Word.Many) && holdsTest(r.withoutGlobGuard(name, items, body))
	if len(items) == 0 || len(items) > maxIterations || picks {
		r.repeat(f, someItems)
		return
	}
	if callsAny(body, "break") { // Any turn may be the last.
		defer func(start mark) { r.doubt(r.takeBack(start)) }(r.mark())
	}
	for _, item := range items {
		switch {
		case !r.mayUnroll():
			r.repeat(f, someItems)
			return
		case item.Known():
			turnWith(item, f)
		default:
			r.repeat(f, func(f frame) { turnWith(item, f) })
		}
	}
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

func holdsTest(body []*syntax.Stmt) bool {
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

func (r *Reader) whileLoop(loop *syntax.WhileClause, f frame) {
	if name, items, ok := r.readLoop(loop, f); ok {
		r.unroll(name, items, loop.Do, f)
		return
	}
	r.repeat(f, func(f frame) {
		r.statements(loop.Cond, f)
		r.turn(loop.Do, f)
	})
}

// readLoop recognises `while read name`, and returns the items of its input.
func (r *Reader) readLoop(loop *syntax.WhileClause, f frame) (name string, items []Word, ok bool) {
	if loop.Until || len(loop.Cond) != 1 || len(loop.Cond[0].Redirs) > 0 {
		return "", nil, false
	}
	call, ok := loop.Cond[0].Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "read" {
		return "", nil, false
	}
	names, split := readOperands(r.fields(f, call.Args[1:]...))
	if len(names) != 1 {
		return "", nil, false
	}
	return names[0], f.stdin.Items(split, "$"+names[0]), true
}

// readOperands returns the variables that read sets, and how it cuts its input.
func readOperands(args []Word) (names []string, split Split) {
	split = AtLines
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !strings.HasPrefix(arg.Text, "-"):
			names = append(names, arg.Text)
		case strings.ContainsAny(arg.Text[len(arg.Text)-1:], "dinNptu") && i+1 < len(args):
			if i++; strings.HasSuffix(arg.Text, "d") && strings.Trim(args[i].Text, "\x00") == "" {
				split = AtNUL
			}
		}
	}
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	return names, split
}

// Items returns the words that the input is cut into. Unless the line spells
// them out, that is one unknown word, shown as source, that stands for them all.
func (in Input) Items(split Split, source string) []Word {
	unknown := []Word{Unknown(Gap{Source: source, From: in.From, Split: split})}
	spelled := in.Text != nil && in.Text.Known() && len(in.Text.Text) <= MaxLineBytes
	if !spelled || split == AtBlanks && strings.ContainsAny(in.Text.Text, `'"\`) { // xargs has quotes of its own.
		return unknown
	}
	separators := map[Split]string{AtBlanks: " \t\n", AtLines: "\n", AtNUL: "\x00"}[split]
	var items []Word
	for text := range strings.FieldsFuncSeq(in.Text.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if split == AtLines && (strings.Trim(text, " \t") != text || strings.Contains(text, `\`)) {
			return unknown // Whether blanks and backslashes are kept depends on the reader.
		}
		items = append(items, Word{Text: text, Listed: true})
	}
	return items
}
