package rule

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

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
			matches = append(matches, Match{Rule: r.Rule, Step: s.step})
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
