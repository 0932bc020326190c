package shell

import (
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// andOr reads a list joined by && and ||, a run of one operator at a time.
func (r *Reader) andOr(cmd *syntax.BinaryCmd, f frame) result {
	first, links := chain(cmd)
	f = f.testing()
	res := r.statement(first, f)
	for len(links) > 0 {
		op := links[0].Op
		length := slices.IndexFunc(links, func(link *syntax.BinaryCmd) bool { return link.Op != op })
		if length < 0 {
			length = len(links)
		}
		run, rest := links[:length], links[length:]
		switch {
		case f.decides() && res.status == continuesOn(op).negated(): // The run is skipped.
		case f.decides() && res.status == continuesOn(op):
			res, rest = r.statement(run[0].Y, f.given(res, res.status)), links[1:]
		case op == syntax.OrStmt && leaves(run[len(run)-1].Y):
			r.guardClause(res, run, f)
			guarded := res.successes[succeeds]
			if res = (result{status: succeeds, vacant: res.test.vacantOn(succeeds)}); f.stopsAt(run[0].Y) {
				res.successes = successes{uncertain: guarded, succeeds: guarded}
			}
		case op == syntax.AndStmt && len(rest) > 0 && leaves(rest[0].Y):
			// In "a && b || exit" the line goes on only if both ran.
			res = r.runAll(res, run, f)
			res.successes = successes{succeeds: res.successes[succeeds]}
		default:
			res = r.runWhile(res, run, f)
		}
		links = rest
	}
	return res
}

// guardClause reads the "|| exit" after a command, whose success the rest of the line relies on.
func (r *Reader) guardClause(before result, run []*syntax.BinaryCmd, f frame) {
	start := r.mark()
	r.runAll(result{}, run, f.alternative())
	r.undo(start)
	r.assumeSuccess(before)
}

// runAll reads a run as if each link were reached.
func (r *Reader) runAll(res result, run []*syntax.BinaryCmd, f frame) result {
	for _, link := range run {
		if link.Op == syntax.AndStmt {
			r.assumeSuccess(res)
		}
		if f.decides() && res.status == continuesOn(link.Op).negated() {
			break
		}
		f = f.after(res, continuesOn(link.Op))
		res = r.statement(link.Y, f)
	}
	return res
}

// runWhile reads a run, and keeps the effects of only the links that are surely reached.
func (r *Reader) runWhile(res result, run []*syntax.BinaryCmd, f frame) result {
	for len(run) > 0 && res.status == continuesOn(run[0].Op) {
		f = f.given(res, res.status)
		res, run = r.statement(run[0].Y, f), run[1:]
	}
	if len(run) == 0 {
		return res
	}
	op, last := run[0].Op, run[len(run)-1].Y
	if res.status == succeeds { // As in $(mktemp -d || mktemp -d -t x), the rest adds no output.
		f.stdout = nil
	}
	start, within := r.mark(), f.branch()
	if op == syntax.OrStmt {
		within = f.alternative()
	}
	end := r.runAll(res, run, within)
	if changed := r.rollBack(start); res.status == uncertain && !leaves(last) {
		if len(run) == 1 {
			r.merge(r.unchanged(), changed)
		} else {
			r.mergeUncertain(changed)
		}
	}
	if f.decides() { // As in `[ -f x ] && [ "$1" = wipe ]`, a later link may settle it.
		if res.doubtful = res.doubtful || end.doubtful; end.status == continuesOn(op).negated() {
			res.status = end.status
		}
	}
	if leaves(last) && len(run) == 1 {
		res.vacant = res.test.vacantOn(continuesOn(op).negated())
	}
	res.successes[continuesOn(op)], res.successes[continuesOn(op).negated()] = end.successes[continuesOn(op)], nil
	// A test tells something only of the outcome for which every link has run.
	if res.test.vacantOn(continuesOn(op)) == nil {
		res.test = fileTest{}
		if end.test.vacantOn(continuesOn(op)) != nil {
			res.test = end.test
		}
	}
	return res
}

// leaves reports whether nothing after stmt runs once it has.
func leaves(stmt *syntax.Stmt) bool {
	return slices.Contains([]string{"exit", "return", "break", "continue"}, leaver(stmt))
}

// leaver returns the name of the command that a simple statement or a block ends with, or "".
func leaver(stmt *syntax.Stmt) string {
	if block, ok := stmt.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		return leaver(block.Stmts[len(block.Stmts)-1])
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

func lastLeaves(stmts []*syntax.Stmt) bool { return len(stmts) > 0 && leaves(stmts[len(stmts)-1]) }

func (r *Reader) ifClause(clause *syntax.IfClause, f frame) (res result) {
	var branches []delta
	undecided := false
	for outer := f; clause != nil; clause = clause.Else {
		cond := r.statements(clause.Cond, f.testing())
		if f.decides() && !undecided && cond.status == succeeds {
			return r.statements(clause.Then, f)
		} else if f.decides() && cond.status == fails {
			if clause.Else == nil {
				branches = append(branches, r.unchanged())
			}
			continue
		}
		if !undecided && lastLeaves(clause.Then) && f.stopsAt(clause.Then[len(clause.Then)-1]) {
			res.successes[uncertain] = cond.successes[fails]
		}
		start := r.mark()
		if undecided = true; cond.status == fails { // if cd dir; then …
			r.assumeSuccess(cond)
		}
		r.statements(clause.Then, f.branch().after(cond, succeeds))
		if changed := r.rollBack(start); !lastLeaves(clause.Then) {
			branches = append(branches, changed)
		} else if cond.status == succeeds { // if ! cd dir; then exit; fi
			r.assumeSuccess(cond)
		} else if len(branches) == 0 {
			res.vacant = append(res.vacant, cond.test.vacantOn(fails)...)
		}
		if clause.Else == nil && len(clause.Cond) > 0 {
			branches = slices.Insert(branches, 0, r.unchanged())
		}
		if f.decides() && cond.status == succeeds {
			break
		}
		outer = outer.after(cond, fails)
		f = outer.alternative()
	}
	r.merge(branches...)
	return res
}

func (r *Reader) caseClause(clause *syntax.CaseClause, f frame) {
	r.substitutions(clause.Word, f)
	if r.assumeUnset(clause.Word, true, f); f.decides() {
		if r.decideCase(clause, f) {
			return
		}
		f = f.after(r.undecided(), succeeds)
	}
	var branches []delta
	hasDefault := false
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			r.substitutions(pattern, f)
			hasDefault = hasDefault || pattern.Lit() == "*"
		}
		start := r.mark()
		r.statements(item.Stmts, f.alternative())
		switch changed := r.rollBack(start); {
		case lastLeaves(item.Stmts):
		case item.Op == syntax.Break:
			branches = append(branches, changed)
		default: // It falls through to the later items.
			r.merge(r.unchanged(), changed)
			branches = append(branches, r.unchanged())
		}
	}
	if !hasDefault {
		branches = slices.Insert(branches, 0, r.unchanged())
	}
	r.merge(branches...)
}

// exit is where a return, a break or a continue leads: the end of a function,
// of a loop or of one iteration.
type exit struct {
	start mark
	// early holds what had changed by each command that leaves.
	early []delta
	// outer is the exit of the same kind in the loop around this one.
	outer *exit
}

// withExit reads code that may be left early, and then goes on from wherever it was left.
func (r *Reader) withExit(outer *exit, read func(*exit)) {
	e := &exit{start: r.mark(), outer: outer}
	read(e)
	if len(e.early) > 0 {
		r.merge(append(e.early, r.rollBack(e.start))...)
	}
}

// leave records a return, break or continue. With a count, as in "break 2", it may leave any outer loop.
func (r *Reader) leave(to *exit, counted bool, f frame) {
	defer func(leads bool) { r.left = leads && f.decides() }(to != nil)
	for ; to != nil && r.spend(len(r.undoLog)-to.start.changes, 0); to = to.outer {
		changed := r.since(to.start)
		to.early = append(to.early, changed)
		if !r.spend(0, len(changed.bindings)*bindingBytes) || !counted {
			return
		}
	}
}

// fileTest is a test of whether a file is there, as in `[ -f .env ] || cp …`.
type fileTest struct {
	// paths has several when the operand may have several values.
	paths []string
	// vacantIf is how the test ends when there is no such file.
	vacantIf status
}

// readFileTest recognises the arguments of test or "[".
func (r *Reader) readFileTest(args []Word) fileTest {
	test := fileTest{vacantIf: fails}
	if len(args) > 0 && args[len(args)-1].Is("]") {
		args = args[:len(args)-1]
	}
	if len(args) > 0 && args[0].Is("!") {
		test.vacantIf, args = succeeds, args[1:]
	}
	if len(args) != 2 || !testsPresence(args[0].Text) {
		return fileTest{}
	}
	if path := r.path(args[1]); path != "" {
		test.paths = []string{path}
	}
	return test
}

// testClause reads "[[ … ]]".
func (r *Reader) testClause(expression syntax.TestExpr, f frame) fileTest {
	switch node := expression.(type) {
	case *syntax.UnaryTest:
		if both, ok := node.X.(*syntax.BinaryTest); ok && node.Op == syntax.TsNot { // The parser binds "!" too loosely.
			return r.testClause(&syntax.BinaryTest{Op: both.Op, X: &syntax.UnaryTest{Op: syntax.TsNot, X: both.X}, Y: both.Y}, f)
		} else if node.Op == syntax.TsNot {
			test := r.testClause(node.X, f)
			test.vacantIf = test.vacantIf.negated()
			return test
		}
		if word, ok := node.X.(*syntax.Word); ok {
			return r.readFileTest([]Word{Literal(node.Op.String()), r.single(word, f, expand.Literal)})
		}
	case *syntax.BinaryTest:
		if node.Op == syntax.AndTest {
			left, right := r.testClause(node.X, f), r.testClause(node.Y, f)
			return fileTest{slices.Concat(left.vacantOn(succeeds), right.vacantOn(succeeds)), succeeds}
		}
	}
	r.substitutions(expression, f)
	return fileTest{}
}

// fileOperands returns the words in "[[ … ]]" that may be tested for a file.
func fileOperands(clause *syntax.TestClause) (words []syntax.Node) {
	for node := range syntax.Preorder(clause) {
		if test, ok := node.(*syntax.UnaryTest); ok && testsPresence(test.Op.String()) {
			words = append(words, test.X)
		}
	}
	return words
}

func testsPresence(operator string) bool {
	return operator == "-e" || operator == "-f" || operator == "-s"
}

// with joins two readings of one test.
func (t fileTest) with(other fileTest) fileTest {
	if t.vacantIf != other.vacantIf {
		return fileTest{}
	}
	return fileTest{append(slices.Clip(t.paths), other.paths...), t.vacantIf}
}

// vacantOn returns the paths that hold no file if the test ends with outcome.
func (t fileTest) vacantOn(outcome status) []string {
	if t.vacantIf != outcome {
		return nil
	}
	return t.paths
}

// after returns the frame for code that runs when a statement has ended with outcome.
func (f frame) after(res result, outcome status) frame {
	if vacant := res.test.vacantOn(outcome); vacant != nil {
		f.vacant = vacant
	}
	f.doubtful = f.doubtful || res.doubtful
	return f.given(res, outcome)
}
