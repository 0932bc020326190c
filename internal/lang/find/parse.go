package find

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"shellfirm/internal/lang/shell"
)

// maxNesting bounds parentheses and negations, and with them our own stack.
const maxNesting = 100

// ErrUnsupported reports a command whose output cannot be told in advance.
var ErrUnsupported = errors.New("unsupported find expression")

// test is an expression, or a part of one.
type test func(*file) bool

// Query compiles the expression. The reader of the output expects names that end
// in NUL, or else in a newline; what find prints in the other form is not for it.
func (c Command) Query(nul bool, now time.Time) (*Query, error) {
	p := &parser{command: c.cmd, bsd: c.bsd, nul: nul, now: now, agesFrom: now, query: &Query{maxDepth: math.MaxInt}}
	if c.bsd {
		p.syntax = basic
	}
	for _, option := range c.options {
		p.option(option)
	}
	if slices.ContainsFunc(c.Roots, func(root shell.Word) bool { return !root.Known() }) {
		return nil, fmt.Errorf("%w: an unknown word may be a test", ErrUnsupported)
	}
	p.readWords(c.expression)
	expression := test(always)
	if len(p.words) > 0 {
		expression = p.list()
	}
	switch {
	case len(p.words) > 0:
		p.fail(p.words[0])
	case nul && !p.prints:
		p.fail("no -print0")
	case !p.acts:
		expression = all(expression, printIt)
	}
	if p.err != nil {
		return nil, p.err
	}
	p.query.expression = expression
	return p.query, nil
}

// parser keeps its first error and then reads no more.
type parser struct {
	command  *shell.Command
	bsd, nul bool
	// agesFrom is now, or the end of today after -daystart.
	now, agesFrom time.Time

	words   []string
	nesting int
	syntax  syntax
	// sizesInBytes is set once a -size of BSD find has had a unit.
	sizesInBytes bool
	// acts is set by any action, which takes the place of the implied -print.
	acts, prints bool
	query        *Query
	err          error
}

// readWords takes the words, leaving out the command of each "-exec … +",
// whose words need not be known.
func (p *parser) readWords(words []shell.Word) {
	for i := 0; i < len(words) && p.err == nil; i++ {
		word := words[i]
		p.words = append(p.words, word.Text)
		if !word.Known() {
			p.fail(word.Text)
		}
		if word.Is("-exec") || word.Is("-execdir") {
			for i++; i < len(words) && (!words[i].Is("+") || words[i-1].Text != "{}"); i++ {
				if words[i].Is(";") { // Its exit status decides what follows.
					p.fail(word.Text + " … ;")
				}
			}
		}
	}
}

func (p *parser) fail(what string) {
	if p.err == nil {
		p.err = fmt.Errorf("%w: %s", ErrUnsupported, what)
	}
	p.words = nil
}

func (p *parser) next() string {
	if len(p.words) == 0 {
		p.fail("a missing argument")
		return ""
	}
	word := p.words[0]
	p.words = p.words[1:]
	return word
}

func (p *parser) at(choices ...string) bool {
	return len(p.words) > 0 && slices.Contains(choices, p.words[0])
}

func (p *parser) take(choices ...string) bool {
	found := p.at(choices...)
	if found {
		p.next()
	}
	return found
}

func (p *parser) option(name string) {
	switch name {
	case "-P":
		p.query.followDepth = 0
	case "-H":
		p.query.followDepth = 1
	case "-L":
		p.query.followDepth = math.MaxInt
	case "-E":
		p.syntax = extended
	case "-d":
		p.query.depthFirst = true
	case "-x":
		p.query.sameDevice = true
	case "-s", "-O0", "-O1", "-O2", "-O3", "--":
	default: // -X skips the names that xargs would mangle, and -D may print help instead.
		p.fail(name)
	}
}

// list reads "A , B", the loosest operator.
func (p *parser) list() test {
	tests := []test{p.or()}
	for p.take(",") {
		tests = append(tests, p.or())
	}
	return func(f *file) (last bool) {
		for _, t := range tests {
			last = t(f)
		}
		return last
	}
}

func (p *parser) or() test {
	tests := []test{p.and()}
	for p.take("-o", "-or") {
		tests = append(tests, p.and())
	}
	return func(f *file) bool { return slices.ContainsFunc(tests, func(t test) bool { return t(f) }) }
}

func (p *parser) and() test {
	tests := []test{p.term()}
	for len(p.words) > 0 && !p.at("-o", "-or", ",", ")") {
		p.take("-a", "-and")
		tests = append(tests, p.term())
	}
	return all(tests...)
}

func (p *parser) term() test {
	p.nesting++
	defer func() { p.nesting-- }()
	switch {
	case p.nesting > maxNesting:
		p.fail("nested too deeply")
		return nil
	case p.take("!", "-not"):
		negated := p.term()
		return func(f *file) bool { return !negated(f) }
	case p.take("("):
		inner := p.list()
		if !p.take(")") {
			p.fail("an open parenthesis")
		}
		return inner
	}
	name := p.next()
	for _, read := range []func(string) test{p.bsdTest, p.setting, p.action, p.nameTest, p.statTest, p.timeTest} {
		if t := read(name); t != nil {
			return t
		}
	}
	p.fail(name)
	return nil
}

// setting reads an option that stands among the tests, and is true as one.
func (p *parser) setting(name string) test {
	switch name {
	case "-maxdepth":
		p.query.maxDepth = p.depth()
	case "-mindepth":
		p.query.minDepth = p.depth()
	case "-depth", "-d":
		p.query.depthFirst = true
	case "-xdev", "-mount":
		p.query.sameDevice = true
	case "-follow":
		p.query.followDepth = math.MaxInt
	case "-regextype":
		p.syntax = syntaxNamed(p.next())
	case "-true", "-noleaf", "-warn", "-nowarn", "-ignore_readdir_race", "-noignore_readdir_race":
	default:
		return nil
	}
	return always
}

func (p *parser) depth() int {
	text := p.next()
	depth, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		p.fail(text)
	}
	return int(depth)
}

func (p *parser) action(name string) test {
	switch {
	case name == "-false":
		return func(*file) bool { return false }
	case name == "-prune":
		return func(f *file) bool { f.pruned = true; return true }
	case name == "-print0" && p.nul, name == "-print" && !p.nul:
		p.acts, p.prints = true, true
		return printIt
	case name == "-exec", name == "-execdir", p.nul && (name == "-print" || name == "-ls"):
		p.acts = true
		return always
	}
	return nil
}

func always(*file) bool { return true }

func printIt(f *file) bool {
	f.printed = true
	return true
}

func all(tests ...test) test {
	return func(f *file) bool { return !slices.ContainsFunc(tests, func(t test) bool { return !t(f) }) }
}
