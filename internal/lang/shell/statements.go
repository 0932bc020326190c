package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// status is how a statement ends. It is known for little but cd, where it
// decides which folder the rest of the line runs in.
type status int

const (
	uncertain status = iota
	succeeds
	fails
)

func (s status) negated() status { return [...]status{uncertain, fails, succeeds}[s] }

// continuesOn is how the left side of && or || must end for the right side to run.
func continuesOn(op syntax.BinCmdOperator) status {
	if op == syntax.OrStmt {
		return fails
	}
	return succeeds
}

type result struct {
	status status
	// missed is the target of a cd that fails on this machine. Code that depends
	// on its success is read as running there, since it never runs in the current folder.
	missed string
	test   fileTest
	// vacant lists paths that hold no file if the line goes on: `[ -f .env ] && exit`.
	vacant []string
	// doubtful is set for a script's condition on a value that cannot be known.
	doubtful  bool
	successes successes
}

// or returns what two readings of one statement, with different values of its variables, have in common.
func (res result) or(other result) result {
	either := result{test: res.test.with(other.test)}
	if res.status == other.status && res.missed == other.missed {
		either.status, either.missed = res.status, res.missed
	}
	return either
}

func (r *Reader) statements(stmts []*syntax.Stmt, f frame) result {
	last := result{status: succeeds}
	for _, stmt := range stmts {
		exits := f.earlyExits()
		if last = r.statement(stmt, f); last.vacant != nil && !stmt.Background {
			f.vacant = last.vacant
		}
		if f = f.given(last, uncertain); f.earlyExits() > exits {
			f = f.optional()
		}
		if _, simple := stmt.Cmd.(*syntax.CallExpr); simple && r.errExit {
			// The line itself may be run as a condition, as agents do with "eval … && pwd".
			if r.assumeSuccess(last); f.position.Followed() && !f.isTested && !stmt.Negated {
				f = f.given(last, succeeds)
			}
		}
	}
	return last
}

func (r *Reader) assumeSuccess(res result) {
	if res.missed != "" {
		r.dir = res.missed
	}
}

func (r *Reader) statement(stmt *syntax.Stmt, f frame) result {
	r.work.depth++
	r.work.statements++
	defer func() { r.work.depth-- }()
	if r.left = r.left && f.decides(); stmt == nil || r.left || !r.spend(0, 0) {
		return result{}
	}
	if f.position.first > 0 && stmt.Pos().IsValid() {
		f.position.Line = f.position.first + int(stmt.Pos().Line()) - 1
	}
	isDetached := stmt.Background || stmt.Coprocess || stmt.Disown
	if isDetached {
		defer r.undo(r.mark())
		f = f.concurrent().optional()
	}
	if stmt.Negated {
		f = f.testing()
	}

	var res result
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		res = r.call(cmd, stmt.Redirs, f)
	case nil:
		res = r.call(&syntax.CallExpr{}, stmt.Redirs, f)
	default:
		res = r.compound(cmd, r.redirectCompound(stmt.Redirs, f))
	}
	if stmt.Negated {
		res.status, res.test.vacantIf = res.status.negated(), res.test.vacantIf.negated()
		res.successes[succeeds], res.successes[fails] = res.successes[fails], res.successes[succeeds]
	}
	if isDetached {
		res.successes = successes{}
	}
	return res
}

// redirectCompound reports the files that a construct other than a program writes.
func (r *Reader) redirectCompound(redirects []*syntax.Redirect, f frame) frame {
	f, writes := r.redirect(redirects, f)
	if len(writes) > 0 {
		r.options.Visit(r.newCommand(Literals(Compound), writes, f))
	}
	return f
}

func (r *Reader) compound(cmd syntax.Command, f frame) result {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		if isPipe(cmd.Op) {
			return r.pipeline(cmd, f)
		}
		return r.andOr(cmd, f)
	case *syntax.Block:
		return r.statements(cmd.Stmts, f)
	case *syntax.TimeClause:
		return r.statement(cmd.Stmt, f)
	case *syntax.Subshell:
		r.subshell(cmd.Stmts, f)
	case *syntax.CoprocClause:
		r.capture([]*syntax.Stmt{cmd.Stmt}, f.concurrent())
	case *syntax.TryClause:
		r.statements(slices.Concat(cmd.Try.Stmts, cmd.Always.Stmts), f)
	case *syntax.IfClause:
		return r.ifClause(cmd, f)
	case *syntax.CaseClause:
		r.caseClause(cmd, f)
	case *syntax.ForClause:
		r.forEachCombination(f, func(f frame) result { return r.loop(f, func(f frame) { r.forLoop(cmd, f) }) }, cmd.Loop)
	case *syntax.WhileClause:
		r.loop(f, func(f frame) { r.whileLoop(cmd, f) })
	case *syntax.RepeatClause:
		r.substitutions(cmd.Count, f)
		r.loop(f, func(f frame) { r.repeat(f, func(f frame) { r.iteration(cmd.Do, f) }) })
	case *syntax.FuncDecl:
		r.define(cmd, f)
		return result{status: succeeds}
	case *syntax.DeclClause:
		r.assumeUnset(cmd, false, f)
		return r.forEachCombination(f, func(f frame) result { r.declare(cmd, f); return result{status: succeeds} }, cmd)
	case *syntax.TestClause:
		r.assumeUnset(cmd, true, f)
		res := r.forEachCombination(f, func(f frame) result { return result{test: r.testClause(cmd.X, f)} }, fileOperands(cmd)...)
		if f.decides() {
			decided := r.decideClause(cmd.X, f)
			res.status, res.doubtful = decided.status, decided.doubtful
		}
		return res
	case *syntax.ArithmCmd, *syntax.LetClause:
		if r.arithmetic(cmd, f); f.decides() {
			return r.undecided()
		}
	default:
		r.substitutions(cmd, f)
	}
	return result{}
}

// arithmetic forgets every variable that an expression names, and so may assign.
func (r *Reader) arithmetic(node syntax.Node, f frame) {
	r.substitutions(node, f)
	for node := range syntax.Preorder(node) {
		if word, ok := node.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
			r.forget(word.Lit())
		}
	}
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// chain flattens a run of pipes, or of && and ||, which the parser nests to
// the left. It returns the first statement, and the links that follow it.
func chain(cmd *syntax.BinaryCmd) (*syntax.Stmt, []*syntax.BinaryCmd) {
	links := []*syntax.BinaryCmd{cmd}
	for {
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left.Op) != isPipe(cmd.Op) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			slices.Reverse(links)
			return cmd.X, links
		}
		cmd = left
		links = append(links, cmd)
	}
}

func (r *Reader) pipeline(cmd *syntax.BinaryCmd, f frame) result {
	f = f.concurrent()
	stage, links := chain(cmd)
	for _, link := range links {
		f.stdin = r.capture([]*syntax.Stmt{stage}, f).input()
		stage = link.Y
	}
	if r.dialect != Zsh && r.dialect != Fish { // These two run the last stage in the shell itself.
		defer r.undo(r.mark())
	}
	r.statement(stage, f)
	return result{}
}

// trap is text that runs when the shell ends, or at any moment before.
type trap struct {
	text     string
	position position
	// bindings are those of the branch or function that set the trap. They become
	// unknown to the rest of the line, but they hold whenever the trap runs:
	// `make && t=$(mktemp -d) && trap 'rm -r "$t"' EXIT`.
	bindings map[key]binding
}

func (r *Reader) setTrap(args []Word, f frame) {
	if len(args) < 2 {
		return
	}
	t := trap{text: r.gaps.encode(args[0]), position: f.position.pinned()}
	if (f.conditional || args[1].Is("RETURN")) && r.spend(0, len(r.bindings)*bindingBytes) {
		t.bindings = maps.Clone(r.bindings)
	}
	r.traps = append(r.traps, t)
}

// runTraps reads the traps of a shell or a subshell that ends.
// The first ones, as many as inherited, belong to the shell around it.
func (r *Reader) runTraps(inherited int, f frame) {
	f.unordered = true
	for _, t := range slices.Clone(r.traps[inherited:]) {
		for k, b := range t.bindings {
			if !k.function && r.bindings[k].Str == r.gaps.variable(k.name) {
				r.bind(k, b)
			}
		}
		f.position, r.left = t.position, false
		r.evaluate(t.text, f)
	}
	r.traps = r.traps[:inherited]
}

// subshell reads statements whose effects end with them.
func (r *Reader) subshell(stmts []*syntax.Stmt, f frame) {
	defer r.undo(r.mark())
	inherited := len(r.traps)
	r.statements(stmts, f)
	r.runTraps(inherited, f)
}
