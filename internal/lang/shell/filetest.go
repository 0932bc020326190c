package shell

import (
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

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
	return f
}
