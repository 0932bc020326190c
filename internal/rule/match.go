package rule

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// Outcome is what the rules make of one command.
type Outcome struct {
	Matches []Match
	// Excuses name the rules that were about this command, and what held each back.
	Excuses []string
}

// candidate is a command, a statement or a set of file operations, under one file's rules.
type candidate struct {
	cmd     *shell.Command
	words   []shell.Word
	ops     []effect.Op
	grammar argv.Grammar
	parsed  argv.Args
	// excusing is set while a flag that is present would cancel a match.
	excusing bool
}

// apply adds the file's matches to out.
func (f *File) apply(c candidate, out *Outcome) {
	c.grammar = f.Grammar
	for _, rule := range f.Rules {
		match, excuse, ok := c.fitsAny(append([]Pattern{rule.Pattern}, rule.Or...))
		if ok {
			excuse = c.exception(rule.Except, f.Except)
		}
		switch {
		case excuse != "":
			out.Excuses = append(out.Excuses, rule.ID+" does not apply "+excuse)
		case ok:
			match.Rule = rule
			out.Matches = append(out.Matches, match)
		}
	}
}

func (c candidate) exception(lists ...[]Pattern) string {
	c.excusing = true
	for _, pattern := range slices.Concat(lists...) {
		match, _, ok := c.fits(pattern)
		if !ok {
			continue
		}
		if term := firstTerm(pattern.Flags.Any, c.hasFlag(match.Args)); term != "" {
			return "with " + term
		}
		return "to this form of the command"
	}
	return ""
}

// fitsAny merges the operations of all the patterns that fit.
func (c candidate) fitsAny(patterns []Pattern) (match Match, excuse string, ok bool) {
	for _, pattern := range patterns {
		found, why, fits := c.fits(pattern)
		switch {
		case fits && len(found.Ops) == 0:
			return found, "", true
		case fits && ok:
			match.Ops = append(match.Ops, found.Ops...)
		case fits:
			match, ok = found, true
		case why != "":
			excuse = why
		}
	}
	if ok {
		excuse = ""
	}
	return match, excuse, ok
}

// fits tests one pattern. The excuse is set when only a forbidden flag or operand stands in the way.
func (c candidate) fits(p Pattern) (match Match, excuse string, ok bool) {
	if len(p.Program) > 0 && !namesProgram(p.Program, c.cmd.Program()) {
		return Match{}, "", false
	}
	args := c.parsed
	if len(p.Valued) > 0 {
		grammar := c.grammar
		grammar.Valued = slices.Concat(grammar.Valued, p.Valued)
		args = grammar.Parse(c.words)
	}
	length, ok := subcommandEnd(p.Command, args, c.grammar.IgnoreCase)
	if !ok {
		return Match{}, "", false
	}
	match = Match{Command: c.cmd, Args: args.After(length)}
	if len(p.Acts) > 0 {
		if match.Ops = c.opsFor(p); len(match.Ops) == 0 {
			return Match{}, "", false
		}
	}
	hasOperand := c.hasOperand(match.Args)
	if !p.Flags.present(c.hasFlag(match.Args)) || !p.Operands.present(hasOperand) {
		return Match{}, "", false
	}
	if p.Predicate != "" && !predicateNamed(p.Predicate)(match) {
		return Match{}, "", false
	}
	c.excusing = !c.excusing
	if term := max(firstTerm(p.Flags.None, c.hasFlag(match.Args)), firstTerm(p.Operands.None, hasOperand)); term != "" {
		return Match{}, "with " + term, false
	}
	return match, "", true
}

func namesProgram(names []string, program string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return fitsProgram(name, program) })
}

func fitsProgram(name, program string) bool {
	return matchesWildcard(name, program) || matchesWildcard(name, argv.Tool(program))
}

// hasFlag returns the test for terms such as "-f|--force" and "--mode=drop|reset".
func (c candidate) hasFlag(args argv.Args) func(string) bool {
	return func(term string) bool {
		names, values, valued := strings.Cut(term, "=")
		spellings := strings.Split(names, "|")
		if !valued && !strings.Contains(names, "*") {
			// --dry-run=$MODE may be --dry-run=none, so it excuses nothing.
			value, _ := args.Value(spellings...)
			return args.Has(spellings...) && (value.Known() || !c.excusing || !strings.Contains(names, "dry"))
		}
		return slices.ContainsFunc(args.Flags, func(flag argv.Flag) bool {
			if !args.Named(flag, spellings...) && !matchesWord(names, flag.Name, c.grammar.IgnoreCase) {
				return false
			}
			value, given := flag.PossibleValue()
			return !valued && flag.On() || valued && given && matchesWord(values, value.Text, true)
		})
	}
}

func (c candidate) hasOperand(args argv.Args) func(string) bool {
	return func(term string) bool {
		return slices.ContainsFunc(args.Operands, func(operand shell.Word) bool {
			return matchesWord(term, operand.Text, c.grammar.IgnoreCase)
		})
	}
}

func (c candidate) opsFor(p Pattern) []effect.Op {
	misfits := func(op effect.Op) bool {
		has := func(trait string) bool { return effect.Trait(trait)(op) }
		return !slices.Contains(p.Acts, op.Act) || !p.Target.present(has) || slices.ContainsFunc(p.Target.None, has)
	}
	if !slices.ContainsFunc(c.ops, misfits) {
		return slices.Clip(c.ops) // A glob's are too many to copy for each rule.
	}
	var ops []effect.Op
	for _, op := range c.ops {
		if !misfits(op) {
			ops = append(ops, op)
		}
	}
	return ops
}

// present tests Any and All.
func (t Terms) present(has func(string) bool) bool {
	lacks := func(term string) bool { return !has(term) }
	return (len(t.Any) == 0 || slices.ContainsFunc(t.Any, has)) && !slices.ContainsFunc(t.All, lacks)
}

func firstTerm(terms []string, has func(string) bool) string {
	if i := slices.IndexFunc(terms, has); i >= 0 {
		return terms[i]
	}
	return ""
}
