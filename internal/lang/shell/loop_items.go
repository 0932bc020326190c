package shell

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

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
