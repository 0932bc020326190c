package rule

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
)

// regexDeadline is the time that all the expressions share on one line.
// Ordinary ones need microseconds.
const regexDeadline = time.Second

// Regex is a custom check in the form that the Rust shellfirm reads: an
// expression, and filters that must all hold.
type Regex struct {
	Rule *Rule
	Test *Expression

	Contains    []string
	NotContains []string
	// PathExists lists the captures that must name something on disk.
	PathExists []int
}

// MatchRegexes tests the checks against each command of a line and then, as the
// Rust shellfirm does, against the unquoted text of the line and of its parts.
// Beside an error it returns the matches of the checks that finished.
func MatchRegexes(ctx context.Context, checks []*Regex, h host.Host, line string, plan effect.Plan) ([]Match, error) {
	if len(checks) == 0 {
		return nil, nil
	}
	parsed, written := commandSubjects(plan), lineSubjects(h.Dir, line, plan)
	var everything strings.Builder
	for _, s := range slices.Concat(parsed, written) {
		everything.WriteString(s.folded + "\n")
	}

	ctx, cancel := context.WithTimeout(ctx, regexDeadline)
	defer cancel()
	var matches []Match
	for _, check := range checks {
		if !mayMatch(ctx, check.Test.tree, everything.String()) {
			continue
		}
		found, err := check.matches(ctx, h, parsed)
		if err == nil && len(found) == 0 {
			found, err = check.matches(ctx, h, written)
			found = found[:min(len(found), 1)]
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return matches, &shell.LimitError{What: "ms for custom regex checks", Max: int(regexDeadline.Milliseconds())}
		} else if err != nil {
			return matches, err
		}
		matches = append(matches, found...)
	}
	return matches, nil
}

func (r *Regex) matches(ctx context.Context, h host.Host, subjects []subject) ([]Match, error) {
	var matches []Match
	for _, s := range subjects {
		at, err := r.Test.find(ctx, s.text, s.folded)
		if err != nil {
			return nil, err
		}
		if at != nil && s.counts(at[0], at[1]) && r.filtersHold(h, s, at) {
			matches = append(matches, Match{Rule: r.Rule, Step: s.step, Expression: r.Test.source})
		}
	}
	return slices.CompactFunc(matches, func(a, b Match) bool { return a.Step == b.Step }), nil
}

func (r *Regex) filtersHold(h host.Host, s subject, at []int) bool {
	has := func(part string) bool { return strings.Contains(s.text, part) }
	lacks := func(part string) bool { return !has(part) }
	absent := func(capture int) bool {
		start, end := at[2*capture], at[2*capture+1]
		return start == end || !mayExist(h, s.step.Command, strings.TrimSpace(s.original(start, end)))
	}
	return !slices.ContainsFunc(r.Contains, lacks) && !slices.ContainsFunc(r.NotContains, has) &&
		!slices.ContainsFunc(r.PathExists, absent)
}

// mayExist is true of a path that is there, and of one that cannot be looked up.
func mayExist(h host.Host, command *shell.Command, name string) bool {
	if name == "" {
		return false
	}
	if name == "~" || strings.HasPrefix(name, "~/") {
		name = path.Join(h.Home(), name[1:])
	}
	unknown := func(word shell.Word) bool { return !word.Known() && strings.Contains(word.Text, name) }
	file := command.Path(shell.Literal(name))
	if file == "" || strings.Contains(name, "*") || slices.ContainsFunc(command.Words, unknown) {
		return true
	}
	return host.Exists(file)
}

// Expression is a user's regular expression. Most lines never need it, so it
// is only compiled once a line holds the literal text that it requires.
type Expression struct {
	source   string
	tree     *syntax.Regexp
	compiled func() (*regexp.Regexp, error)
}

// Expressions may come from an untrusted policy, and are parsed on every Enter key. Their
// cost is counted in states, of which ordinary ones have about one per byte.
const (
	maxExpressionBytes = 4 << 10
	maxExpressionCost  = 100_000
	// The parser itself is slow on two things: it sorts a table for a class such
	// as \pL, and visits each character of a class that ignores case.
	unicodeClassCost   = 500
	charactersPerState = 16
	lastCased          = 0x1FFFF
)

// ParseExpression reads an expression in the syntax of Rust's regex crate. It
// adds its cost to spent, and fails once that is past the limit.
func ParseExpression(source string, spent *int) (*Expression, error) {
	if len(source) > maxExpressionBytes {
		return nil, fmt.Errorf("the expression is past the limit of %d bytes", maxExpressionBytes)
	}
	spend := func(cost int) error {
		if *spent += cost; *spent > maxExpressionCost {
			return fmt.Errorf("the expressions so far are past the limit of %d states", maxExpressionCost)
		}
		return nil
	}
	source = fromRust(source)
	if err := spend(parsingCost(source)); err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("not a regular expression: %s: %s", bad.Code, bad.Expr)
	}
	if err := spend(states(tree)); err != nil {
		return nil, err
	}
	return &Expression{source, tree, sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(source) })}, nil
}

// Captures returns the number of capturing groups.
func (e *Expression) Captures() int { return e.tree.MaxCap() }

// parsingCost returns an upper bound. It counts every flag as (?i), every escape
// as a class, and every hyphen as a range that starts at zero.
func parsingCost(source string) int {
	cost := unicodeClassCost * (strings.Count(source, `\p`) + strings.Count(source, `\P`))
	if !strings.Contains(source, "(?") {
		return cost
	}
	characters := unicode.MaxASCII * (strings.Count(source, `\`) + strings.Count(source, "[:"))
	for _, end := range strings.Split(source, "-")[1:] {
		last, size := utf8.DecodeRuneInString(end)
		if strings.HasPrefix(end, `\x{`) {
			last = unicode.MaxRune
		}
		if size > 0 {
			characters += min(int(last), lastCased)
		}
	}
	return cost + characters/charactersPerState
}

// states estimates the size of the compiled program, without compiling it.
func states(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		size += states(sub)
	}
	if tree.Op == syntax.OpRepeat {
		size = 1 + (size-1)*max(tree.Min, tree.Max, 1)
	}
	return size
}

// mayMatch reports whether a folded text has the literals that the tree
// requires. Once ctx has ended, it returns true without searching.
func mayMatch(ctx context.Context, tree *syntax.Regexp, folded string) bool {
	possible := func(sub *syntax.Regexp) bool { return mayMatch(ctx, sub, folded) }
	switch tree.Op {
	case syntax.OpLiteral:
		return ctx.Err() != nil || strings.Contains(folded, fold(string(tree.Rune)))
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, possible)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !possible(sub) })
	case syntax.OpRepeat:
		return tree.Min == 0 || possible(tree.Sub[0])
	default:
		return true
	}
}

// fold gives all the cases of a letter one spelling.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		lowest := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			lowest = min(lowest, other)
		}
		return lowest
	}, text)
}

// find returns the offsets of the first match and its captures, or nil. The
// result is not valid once ctx has ended.
func (e *Expression) find(ctx context.Context, text, folded string) ([]int, error) {
	if !mayMatch(ctx, e.tree, folded) {
		return nil, nil
	}
	compiled, err := e.compiled()
	if err != nil {
		return nil, err
	}
	return compiled.FindReaderSubmatchIndex(interruptible{ctx, strings.NewReader(text)}), ctx.Err()
}

// interruptible ends a text early, which is the only way to stop a search.
type interruptible struct {
	ctx  context.Context
	text io.RuneReader
}

func (r interruptible) ReadRune() (rune, int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return r.text.ReadRune()
}
