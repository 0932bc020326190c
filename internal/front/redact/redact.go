// Package redact makes a checked line fit to be stored.
//
// No list of secrets is ever complete, so it works the other way round. It keeps
// what the guard understood: programs, subcommands, the names of flags and
// variables, the targets of effects and of matched rules, and the heads of
// matched statements. Every other word becomes "***". The line is rewritten as it
// was typed, so the value of a variable is never in it.
package redact

import (
	"cmp"
	"slices"
	"strings"

	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
)

const masked = "***"

// Line returns the line of an assessment with all that was not understood masked.
// No rule need have matched. Without a plan, only programs and flags are left.
func Line(a guard.Assessment) string {
	const workPerByte, spareWork = 8, 1 << 20
	line := a.Line
	if len(line) > shell.MaxLineBytes {
		return Line(guard.Assessment{Line: strings.ToValidUTF8(line[:shell.MaxLineBytes], "")}) + "…"
	}
	m := masker{understood: understand(a), work: workPerByte*len(line) + spareWork}
	return m.tokens(split(line))
}

// Quotes masks the sentences and names that come from measuring a line. Those
// are made of expanded words, so they may hold what the masked line does not.
type Quotes struct {
	// short ones are masked only as whole words, and long ones inside a word too.
	short set
	long  *strings.Replacer
}

// QuotesOf returns what masks the texts about an assessment, given its [Line].
func QuotesOf(a guard.Assessment, line string) Quotes {
	const shortestLong = 4
	seen, short := set{}, set{}
	seen.add(atoms(line + " " + a.Dir)...)
	var long []string
	hide := func(text string, isTarget bool) {
		for _, name := range atoms(text) {
			if len(name) >= shortestLong && !seen[name] {
				seen[name], long = true, append(long, name)
			} else if isTarget && !seen[name] {
				short.add(name)
			}
		}
	}
	// What a glob matched comes from the disk, and only its pattern from the line.
	source := func(word shell.Word) string { return cmp.Or(word.Glob, word.Text) }
	for _, step := range a.Plan.Steps {
		hide(step.Command.Dir, true)
		for _, file := range step.Files {
			if file.Target.Feed() == nil {
				hide(source(file.Target), true)
			}
		}
		for _, arg := range step.Command.Args() {
			if step.Command.Program() == "find" || !strings.ContainsAny(arg.Text, " \n") {
				hide(source(arg), false)
			}
		}
	}
	for _, finding := range a.Findings {
		hide(strings.Join(finding.Assumed, " "), true)
	}
	slices.SortFunc(long, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, name := range long {
		pairs = append(pairs, name, masked)
	}
	return Quotes{short, strings.NewReplacer(pairs...)}
}

func atoms(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isAtomRune(r) })
}

// Mask returns text without the words that the line has only through a variable, or had masked.
func (q Quotes) Mask(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if word = withoutCredentials(word); q.long != nil {
			word = q.long.Replace(word)
		}
		words[i] = atom.get().ReplaceAllStringFunc(word, func(name string) string {
			if q.short[name] {
				return masked
			}
			return name
		})
	}
	return maskedRun.get().ReplaceAllString(strings.Join(words, " "), masked)
}
