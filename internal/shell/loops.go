package shell

import (
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// repeat reads, once, a body that runs any number of times.
func (r *Reader) repeat(f frame, body func(frame)) {
	start := r.mark()
	f.unordered = true
	body(f.branch())
	r.doubt(r.takeBack(start))
}

func (r *Reader) forLoop(loop *syntax.ForClause, f frame) {
	iter, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		r.arithmetic(loop.Loop, f)
		r.repeat(f, func(f frame) { r.statements(loop.Do, f) })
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
	turn := func(item Word, f frame) {
		r.set(name, r.item(item))
		r.statements(body, f)
	}
	someItems := func(f frame) { turn(Unknown(Gap{Source: "$" + name, Split: AtNUL}), f) }
	if len(items) == 0 || len(items) > maxIterations || slices.ContainsFunc(items, Word.Many) && r.picksItems(name, items, body) {
		r.repeat(f, someItems)
		return
	}
	for _, item := range items {
		switch {
		case !r.mayUnroll():
			r.repeat(f, someItems)
			return
		case item.Known():
			turn(item, f)
		default:
			r.repeat(f, func(f frame) { turn(item, f) })
		}
	}
}

// picksItems reports whether a loop's body may act on only some of its items,
// in which case counting all of them would be wrong.
func (r *Reader) picksItems(name string, items []Word, body []*syntax.Stmt) bool {
	// The usual guard against a glob that matches nothing picks no file out.
	alwaysTrue := func(test *syntax.Stmt) bool {
		words := strings.Fields(strings.NewReplacer(`"`, "", "{", "", "}", "", "[", "", "]", "").Replace(r.source(test)))
		return len(words) == 2 && (words[0] == "-e" || words[0] == "-f") && words[1] == "$"+name &&
			!slices.ContainsFunc(items, func(item Word) bool { return !isRegular(r.path(item)) })
	}
	if len(body) > 0 {
		switch first := body[0].Cmd.(type) {
		case *syntax.BinaryCmd:
			if first.Op == syntax.OrStmt && alwaysTrue(first.X) {
				body = body[1:]
			} else if first.Op == syntax.AndStmt && alwaysTrue(first.X) {
				body = slices.Concat([]*syntax.Stmt{first.Y}, body[1:])
			}
		case *syntax.IfClause:
			if first.Else == nil && len(first.Cond) == 1 && alwaysTrue(first.Cond[0]) {
				body = slices.Concat(first.Then, body[1:])
			}
		}
	}
	return holdsTest(body)
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func holdsTest(body []*syntax.Stmt) bool {
	for node := range syntax.Preorder(&syntax.Block{Stmts: body}) {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.TestClause, *syntax.ArithmCmd:
			return true
		case *syntax.CallExpr:
			tests := []string{"[", "test", "grep", "cmp", "diff", "continue", "break"}
			if len(node.Args) > 0 && slices.Contains(tests, node.Args[0].Lit()) {
				return true
			}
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
		r.statements(loop.Do, f)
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
	spelled := in.Text != nil && in.Text.Known() && len(in.Text.Text) <= MaxLineBytes
	if !spelled || split == AtBlanks && strings.ContainsAny(in.Text.Text, `'"\`) { // xargs has quotes of its own.
		return []Word{Unknown(Gap{Source: source, From: in.From, Split: split})}
	}
	separators := map[Split]string{AtBlanks: " \t\n", AtLines: "\n", AtNUL: "\x00"}[split]
	var items []Word
	for text := range strings.FieldsFuncSeq(in.Text.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		items = append(items, Word{Text: text, Listed: true})
	}
	return items
}
