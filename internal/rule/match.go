package rule

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// Outcome is what the rules make of a plan.
type Outcome struct {
	Matches []Match
	// Excuses name, for each step, the rules that were about it and what held each back.
	Excuses map[*effect.Step][]string
}

// Join returns both outcomes as one.
func (o Outcome) Join(other Outcome) Outcome {
	o.Matches = append(o.Matches, other.Matches...)
	for step, excuses := range other.Excuses {
		o.Excuses[step] = append(o.Excuses[step], excuses...)
	}
	return o
}

// matchPlan matches each step against the files about its program, about
// operations on files, and about the languages of its statements.
func matchPlan(plan effect.Plan, filesFor func(subject string, words []shell.Word) []*File) Outcome {
	out := Outcome{Excuses: map[*effect.Step][]string{}}
	for _, step := range plan.Steps {
		c := candidate{step: step, words: step.Command.Args(), files: step.Files}
		if isScratch := func(file effect.File) bool { return file.Scratch }; slices.ContainsFunc(c.files, isScratch) {
			c.files = slices.DeleteFunc(slices.Clone(c.files), isScratch)
		}
		for _, file := range filesFor(step.Command.Program(), c.words) {
			c := c
			c.parsed = file.argsOf(step)
			c.asksHelp = c.parsed.Has("--help") || c.parsed.Subcommand() == "help"
			before := len(out.Matches)
			if file.apply(c, &out); c.asksHelp && len(out.Matches) == before {
				out.Excuses[step] = []string{"it only asks for help"}
			}
		}
		if len(c.files) > 0 {
			for _, file := range filesFor(filesSubject, nil) {
				c.parsed = file.argsOf(step)
				file.apply(c, &out)
			}
		}
		for _, statement := range step.Statements {
			words := shell.Literals(statement.Words...)
			for _, file := range filesFor(languageSubject(statement.Language), words) {
				file.apply(candidate{step: step, statement: &statement, words: words, parsed: argv.Args{Operands: words, Dashes: -1, Grammar: file.Grammar}}, &out)
			}
		}
	}
	return out
}

func (f *File) argsOf(step *effect.Step) argv.Args {
	if f.sharesArgs {
		return step.Args
	}
	return f.Grammar.For(step.Command).Parse(step.Command.Args())
}

// candidate is a command, a statement or a set of file operations, under one file's rules.
type candidate struct {
	step   *effect.Step
	words  []shell.Word
	files  []effect.File
	parsed argv.Args
	// asksHelp leaves only the patterns of programs that ignore the request.
	asksHelp bool
	// statement is set when the words are those of one.
	statement *effect.Statement
	// excusing is set while a flag that is present would cancel a match.
	excusing bool
}

// apply adds the file's matches to out.
func (f *File) apply(c candidate, out *Outcome) {
	for _, rule := range f.Rules {
		match, excuse, ok := c.fitsAny(append([]Pattern{rule.Pattern}, rule.Or...))
		if ok {
			excuse = c.exception(rule.Except, f.Except)
		}
		switch {
		case excuse != "":
			out.Excuses[c.step] = append(out.Excuses[c.step], rule.ID+" does not apply "+excuse)
		case ok:
			match.Rule = rule
			out.Matches = append(out.Matches, match)
		}
	}
}

func (c candidate) exception(lists ...[]Pattern) string {
	c.excusing, c.asksHelp = true, false
	for _, pattern := range slices.Concat(lists...) {
		match, _, ok := c.fits(pattern)
		if !ok {
			continue
		}
		if term := firstTerm(pattern.Flags.Any, c.hasFlag(match.Args, pattern.Flags)); term != "" {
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
		case fits && len(found.Files) == 0:
			return found, "", true
		case fits && ok:
			match.Files, match.IfLost = append(match.Files, found.Files...), match.IfLost && found.IfLost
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
	if c.asksHelp && !p.IgnoresHelp || len(p.Program) > 0 && !namesProgram(p.Program, c.step.Command.Program()) {
		return Match{}, "", false
	}
	args := c.parsed
	if len(p.Valued) > 0 {
		grammar := c.parsed.Grammar
		grammar.Valued = slices.Concat(grammar.Valued, p.Valued)
		args = grammar.Parse(c.words)
	}
	length, ok := subcommandEnd(p.Command, args, c.parsed.Grammar.IgnoreCase)
	if !ok {
		return Match{}, "", false
	}
	match = Match{Step: c.step, Args: args.After(length), Statement: c.statement, IfLost: p.LosesWork}
	if len(p.Acts) > 0 {
		if match.Files = c.filesFitting(p); len(match.Files) == 0 {
			return Match{}, "", false
		}
	}
	hasOperand := c.hasOperand(match.Args)
	if !p.Flags.present(c.hasFlag(match.Args, p.Flags)) || !p.Operands.present(hasOperand) {
		return Match{}, "", false
	}
	if p.Predicate != "" && !predicateNamed(p.Predicate)(match) {
		return Match{}, "", false
	}
	c.excusing = !c.excusing
	if term := max(firstTerm(p.Flags.None, c.hasFlag(match.Args, p.Flags)), firstTerm(p.Operands.None, hasOperand)); term != "" {
		return Match{}, "with " + term, false
	}
	return match, "", true
}

func namesProgram(names []string, program string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return fitsProgram(name, program) })
}

// fitsProgram also takes "vboxmanage" for "VBoxManage", since a Mac's commands name their programs in lower case.
func fitsProgram(name, program string) bool {
	return matchesWildcard(strings.ToLower(name), program) || matchesWildcard(name, program) || matchesWildcard(name, argv.Tool(program))
}

// hasFlag returns the test for one of terms, such as "-f|--force" or "--mode=drop|reset".
func (c candidate) hasFlag(args argv.Args, terms Terms) func(string) bool {
	return func(term string) bool {
		names, values, valued := strings.Cut(term, "=")
		spellings := strings.Split(names, "|")
		if !valued && !strings.Contains(names, "*") {
			listed := terms.spellingsAround(term)
			return slices.ContainsFunc(spellings, func(name string) bool {
				flag, ok := args.InEffect(listed, slices.Index(listed, name))
				return ok && (!c.excusing || args.SurelyOn(flag) && (name != "-h" || c.meansHelp(flag)))
			})
		}
		return slices.ContainsFunc(args.Flags, func(flag argv.Flag) bool {
			if !args.Named(flag, spellings...) && !matchesWord(names, flag.Name, c.parsed.Grammar.IgnoreCase) {
				return false
			}
			value, given := flag.PossibleValue()
			return !valued && flag.On() || valued && given && matchesWord(values, value.Text, true)
		})
	}
}

// meansHelp tells the -h that asks for help from the one in "-h HOST", "-hHOST" or "-Ashop".
func (c candidate) meansHelp(flag argv.Flag) bool {
	_, valued := flag.PossibleValue()
	return slices.ContainsFunc(c.words, func(word shell.Word) bool { return word.Is("-h") && !valued || word.Is("-help") })
}

func (c candidate) hasOperand(args argv.Args) func(string) bool {
	return func(term string) bool {
		return slices.ContainsFunc(args.Operands, func(operand shell.Word) bool {
			return matchesWord(term, operand.Text, c.parsed.Grammar.IgnoreCase)
		})
	}
}

func (c candidate) filesFitting(p Pattern) []effect.File {
	misfits := func(op effect.File) bool {
		has := func(trait string) bool { return traitNamed(trait)(op) }
		return !slices.Contains(p.Acts, op.Act) || !p.Target.present(has) || slices.ContainsFunc(p.Target.None, has)
	}
	if !slices.ContainsFunc(c.files, misfits) {
		return slices.Clip(c.files) // A glob's are too many to copy for each rule.
	}
	var ops []effect.File
	for _, op := range c.files {
		if !misfits(op) {
			ops = append(ops, op)
		}
	}
	return ops
}

// spellingsAround returns the flags of the list that holds term, where a short flag stands before its long form.
func (t Terms) spellingsAround(term string) []string {
	for _, list := range [][]string{t.Any, t.None} {
		if slices.Contains(list, term) {
			return strings.Split(strings.Join(list, "|"), "|")
		}
	}
	return strings.Split(term, "|")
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
