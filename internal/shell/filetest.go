package shell

import (
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// fileTest is a test of whether a file is there, as in `[ -f .env ] || cp …`.
type fileTest struct {
	path string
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
	if len(args) != 2 || !slices.Contains([]string{"-e", "-f", "-s"}, args[0].Text) {
		return fileTest{}
	}
	test.path = r.path(args[1])
	return test
}

// testClause reads "[[ … ]]".
func (r *Reader) testClause(clause *syntax.TestClause, f frame) result {
	var args []Word
	for expression := clause.X; ; {
		switch node := expression.(type) {
		case *syntax.UnaryTest:
			args, expression = append(args, Literal(node.Op.String())), node.X
		case *syntax.Word:
			return result{test: r.readFileTest(append(args, r.single(node, f, expand.Literal)))}
		default:
			r.substitutions(node, f)
			return result{}
		}
	}
}

// after returns the frame for code that runs when a statement has ended with outcome.
func (f frame) after(res result, outcome status) frame {
	if res.test.path != "" && res.test.vacantIf == outcome {
		f.vacant = res.test.path
	}
	return f
}
