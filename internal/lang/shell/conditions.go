package shell

// On the line itself both sides of every branch count. A script has many
// branches and takes few of them, so there a condition on known words is decided.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// maxDecidedTurns bounds a loop over a script's arguments.
const maxDecidedTurns = 64

func (f frame) decides() bool { return f.position.Followed() && !f.readsAll }

func outcome(holds bool) result {
	if holds {
		return result{status: succeeds}
	}
	return result{status: fails}
}

// undecided is a condition on something unknown. A person's answer may well be yes, so it leaves no doubt.
func (r *Reader) undecided() result { return result{doubtful: !r.hasAsked} }

// assumeUnset takes the variables that a script tests, or gives a default, to be unset
// if nothing in sight sets them. Any other use of such a variable stays unknown.
func (r *Reader) assumeUnset(node syntax.Node, isTested bool, f frame) {
	isFile := strings.HasPrefix(f.position.File, "/") // A function of the user's shell also sees what that does not export.
	if !f.decides() || !isFile || r.mayHaveMoreVariables || r.elsewhere != "" {
		return
	}
	for node := range syntax.Preorder(node) {
		param, ok := node.(*syntax.ParamExp)
		if !ok || param.Param == nil {
			continue
		}
		hasDefault := param.Exp != nil && param.Exp.Op <= syntax.AssignUnsetOrNull && param.Exp.Op != syntax.ErrorUnset && param.Exp.Op != syntax.ErrorUnsetOrNull
		if _, known := r.lookup(param.Param.Value); !known && (isTested || hasDefault) && syntax.ValidName(param.Param.Value) && !isSetUnseen(param.Param.Value) {
			r.bind(key{name: param.Param.Value}, binding{})
		}
	}
}

// isSetUnseen reports whether a shell or a task runner may set a variable by itself.
func isSetUnseen(name string) bool {
	return slices.ContainsFunc([]string{"BASH", "ZSH", "MAKE", "npm_", "OPT", "OSTYPE", "MACHTYPE", "HOSTTYPE", "FUNCNAME", "LINENO", "PIPESTATUS", "REPLY", "SHLVL"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// decideTest works out the arguments of test or "[".
func (r *Reader) decideTest(args []Word) result {
	if len(args) > 0 && args[len(args)-1].Is("]") {
		args = args[:len(args)-1]
	}
	switch {
	case len(args) > 0 && len(args) != 3 && args[0].Is("!"):
		res := r.decideTest(args[1:])
		res.status = res.status.negated()
		return res
	case len(args) == 2 && !args[0].Is("-z") && !args[0].Is("-n"):
		return result{} // A test for a file is what makes a removal worth doing.
	case slices.ContainsFunc(args, func(arg Word) bool { return !arg.Known() }):
	case len(args) < 3:
		return outcome(len(args) > 0 && args[len(args)-1].Is("") == args[0].Is("-z"))
	case len(args) == 3:
		return r.compare(args[0].Text, args[1].Text, args[2].Text)
	}
	return r.undecided()
}

func (r *Reader) compare(left, operator, right string) result {
	if operator == "=" || operator == "==" || operator == "!=" {
		return outcome(left == right != (operator == "!="))
	}
	orders, known := map[string][]int{"-eq": {0}, "-ne": {-1, 1}, "-lt": {-1}, "-le": {-1, 0}, "-gt": {1}, "-ge": {0, 1}}[operator]
	a, errA := strconv.Atoi(left)
	b, errB := strconv.Atoi(right)
	if !known || errA != nil || errB != nil {
		return r.undecided()
	}
	return outcome(slices.Contains(orders, cmp.Compare(a, b)))
}

// decideClause works out "[[ … ]]". Its substitutions have been read already, so one is unknown here.
func (r *Reader) decideClause(expression syntax.TestExpr, f frame) result {
	text := func(node syntax.TestExpr) Word { return r.plainWord(node, f, expand.Literal) }
	switch node := expression.(type) {
	case *syntax.ParenTest:
		return r.decideClause(node.X, f)
	case *syntax.UnaryTest:
		if both, ok := node.X.(*syntax.BinaryTest); ok && node.Op == syntax.TsNot && (both.Op == syntax.AndTest || both.Op == syntax.OrTest) {
			return r.decideClause(&syntax.BinaryTest{Op: both.Op, X: &syntax.UnaryTest{Op: syntax.TsNot, X: both.X}, Y: both.Y}, f)
		} else if node.Op == syntax.TsNot {
			res := r.decideClause(node.X, f)
			res.status = res.status.negated()
			return res
		}
		return r.decideTest([]Word{Literal(node.Op.String()), text(node.X)})
	case *syntax.BinaryTest:
		switch node.Op {
		case syntax.AndTest, syntax.OrTest:
			settles := outcome(node.Op == syntax.OrTest).status
			left, right := r.decideClause(node.X, f), r.decideClause(node.Y, f)
			if left.status == settles || right.status == settles.negated() {
				return left
			}
			right.doubtful = right.doubtful || left.doubtful && right.status == uncertain
			return right
		case syntax.TsMatch, syntax.TsMatchShort, syntax.TsNoMatch:
			res := r.matches(text(node.X), node.Y, f)
			if node.Op == syntax.TsNoMatch {
				res.status = res.status.negated()
			}
			return res
		default:
			return r.decideTest([]Word{text(node.X), Literal(node.Op.String()), text(node.Y)})
		}
	}
	return r.decideTest([]Word{text(expression)})
}

// plainWord expands a word that holds no command.
func (r *Reader) plainWord(node syntax.Node, f frame, how func(*expand.Config, *syntax.Word) (string, error)) Word {
	word, isPlain := node.(*syntax.Word)
	for part := range syntax.Preorder(node) {
		_, runs := part.(*syntax.Stmt)
		isPlain = isPlain && !runs
	}
	if !isPlain {
		return Unknown(Gap{})
	}
	return r.single(word, f, how)
}

// matches works out whether a word fits a pattern.
func (r *Reader) matches(word Word, node syntax.Node, f frame) result {
	switch wanted := r.plainWord(node, f, expand.Pattern); {
	case wanted.Is("*"):
		return outcome(true)
	case !word.Known() || !wanted.Known():
	case !pattern.HasMeta(wanted.Text, 0) && !strings.ContainsAny(wanted.Text, `\(`):
		return outcome(word.Text == wanted.Text)
	default:
		if fits := r.compilePattern(wanted.Text); fits != nil {
			return outcome(fits(word.Text))
		}
	}
	return r.undecided()
}

// decideCase reads the one item of a case that is taken. It reports false if that is not known.
func (r *Reader) decideCase(clause *syntax.CaseClause, f frame) bool {
	word := r.plainWord(clause.Word, f, expand.Literal)
	for _, item := range clause.Items {
		for _, wanted := range item.Patterns {
			switch status := r.matches(word, wanted, f).status; {
			case status == uncertain || status == succeeds && item.Op != syntax.Break:
				return false
			case status == succeeds:
				r.statements(item.Stmts, f)
				return true
			}
		}
	}
	return true
}

// decideLoop reads a loop over a script's arguments for as long as its condition is decided. It reports whether it has ended.
func (r *Reader) decideLoop(loop *syntax.WhileClause, f frame) bool {
	takesArguments := false
	for node := range syntax.Preorder(loop) {
		call, ok := node.(*syntax.CallExpr)
		takesArguments = takesArguments || ok && len(call.Args) > 0 && (call.Args[0].Lit() == "shift" || call.Args[0].Lit() == "getopts")
	}
	for turn := 0; takesArguments && turn < maxDecidedTurns && !r.left; turn++ {
		status := r.statements(loop.Cond, f.testing()).status
		if status == uncertain {
			break
		} else if status == succeeds == loop.Until {
			return true
		}
		r.iteration(loop.Do, f)
	}
	return r.left
}

// getopts takes the next option from a script's arguments. Several letters in one word, and "-ovalue", are left unknown.
func (r *Reader) getopts(letters, name string) result {
	at, err := strconv.Atoi(r.bindings[key{name: "OPTIND"}].Str)
	if err != nil {
		at = 1
	}
	args, known := r.bindings[key{name: arguments}]
	rest := args.List[min(max(at, 1)-1, len(args.List)):]
	switch {
	case !known || slices.ContainsFunc(rest, r.gaps.within):
	case len(rest) == 0 || !strings.HasPrefix(rest[0], "-") || rest[0] == "--":
		r.set("OPTIND", scalar(strconv.Itoa(at)))
		return outcome(false)
	case len(rest[0]) == 2:
		if r.set(name, scalar(rest[0][1:])); strings.Contains(letters, rest[0][1:]+":") && len(rest) > 1 {
			r.set("OPTARG", scalar(rest[1]))
			at++
		}
		r.set("OPTIND", scalar(strconv.Itoa(at+1)))
		return outcome(true)
	}
	r.forget(name)
	r.forget("OPTARG")
	return r.undecided()
}
