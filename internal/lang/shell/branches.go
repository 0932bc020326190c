package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// andOr reads a list joined by && and ||, a run of one operator at a time.
func (r *Reader) andOr(cmd *syntax.BinaryCmd, f frame) result {
	first, links := chain(cmd)
	res := r.statement(first, f)
	for len(links) > 0 {
		op := links[0].Op
		length := slices.IndexFunc(links, func(link *syntax.BinaryCmd) bool { return link.Op != op })
		if length < 0 {
			length = len(links)
		}
		run, rest := links[:length], links[length:]
		switch {
		case op == syntax.OrStmt && leaves(run[len(run)-1].Y):
			r.guardClause(res, run, f)
			res = result{status: succeeds, vacant: res.test.vacantOn(succeeds)}
		case op == syntax.AndStmt && len(rest) > 0 && leaves(rest[0].Y):
			// In "a && b || exit" the line goes on only if both ran.
			res = r.runAll(res, run, f)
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
	r.runAll(result{}, run, f.branch())
	r.undo(start)
	r.assumeSuccess(before)
}

// runAll reads a run as if each link were reached.
func (r *Reader) runAll(res result, run []*syntax.BinaryCmd, f frame) result {
	for _, link := range run {
		if link.Op == syntax.AndStmt {
			r.assumeSuccess(res)
		}
		f = f.after(res, continuesOn(link.Op))
		res = r.statement(link.Y, f)
	}
	return res
}

// runWhile reads a run, and keeps the effects of only the links that are surely reached.
func (r *Reader) runWhile(res result, run []*syntax.BinaryCmd, f frame) result {
	for len(run) > 0 && res.status == continuesOn(run[0].Op) {
		res, run = r.statement(run[0].Y, f), run[1:]
	}
	if len(run) == 0 {
		return res
	}
	op, last := run[0].Op, run[len(run)-1].Y
	if res.status == succeeds { // As in $(mktemp -d || mktemp -d -t x), the rest adds no output.
		f.stdout = nil
	}
	start := r.mark()
	end := r.runAll(res, run, f.branch())
	if changed := r.rollBack(start); res.status == uncertain && !leaves(last) {
		if len(run) == 1 {
			r.merge(r.unchanged(), changed)
		} else {
			r.mergeUncertain(changed)
		}
	}
	if leaves(last) && len(run) == 1 {
		res.vacant = res.test.vacantOn(continuesOn(op).negated())
	}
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
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		return lastLeaves(cmd.Stmts)
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && slices.Contains([]string{"exit", "return", "break", "continue"}, cmd.Args[0].Lit())
	}
	return false
}

func lastLeaves(stmts []*syntax.Stmt) bool { return len(stmts) > 0 && leaves(stmts[len(stmts)-1]) }

func (r *Reader) ifClause(clause *syntax.IfClause, f frame) (res result) {
	var branches []delta
	for outer := f; clause != nil; clause = clause.Else {
		cond := r.statements(clause.Cond, f)
		start := r.mark()
		if cond.status == fails { // if cd dir; then …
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
		outer = outer.after(cond, fails)
		f = outer.branch()
	}
	r.merge(branches...)
	return res
}

func (r *Reader) caseClause(clause *syntax.CaseClause, f frame) {
	r.substitutions(clause.Word, f)
	var branches []delta
	hasDefault := false
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			r.substitutions(pattern, f)
			hasDefault = hasDefault || pattern.Lit() == "*"
		}
		start := r.mark()
		r.statements(item.Stmts, f.branch())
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
