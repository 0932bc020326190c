package redact

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"unicode"

	"shellfirm/internal/effect"
	"shellfirm/internal/guard"
)

// Quotes masks the sentences and names that come from measuring a line. Those
// are made of expanded words, so they may hold what the masked line does not.
type Quotes struct {
	// whole are masked only as whole words, and parts inside a word too.
	whole set
	parts *strings.Replacer
}

// QuotesOf returns what masks the texts about an assessment, given its [Line].
func QuotesOf(a guard.Assessment, line string) Quotes {
	// A longer name is part of no file name, and a replacer takes quadratic time to prepare for it.
	const shortestPart, longestPart = 4, 255
	seen, whole := set{}, set{}
	seen.add(atoms(line + " " + a.Dir)...)
	var parts []string
	hide := func(text string, isTarget bool) {
		for _, name := range atoms(text) {
			switch {
			case seen[name]:
			case len(name) >= shortestPart && len(name) <= longestPart:
				seen[name], parts = true, append(parts, name)
			case isTarget || len(name) > longestPart:
				whole.add(name)
			}
		}
	}
	matched := map[*effect.Step]bool{}
	for _, match := range matchesOf(a) {
		matched[match.Step] = true
	}
	for _, step := range a.Plan.Steps {
		hide(step.Command.Dir, true)
		for _, file := range step.Files {
			if file.Target.Feed() == nil {
				hide(fromLine(file), true)
			}
		}
		for _, arg := range step.Command.Args() {
			// The prose and the numbers of other arguments would mask the same words of a sentence.
			aimed := step.Command.Program() == "find" || matched[step] && len(step.Files) == 0
			if aimed || !strings.ContainsAny(arg.Text, " \n") {
				hide(cmp.Or(arg.Glob, arg.Text), aimed && strings.ContainsFunc(arg.Text, unicode.IsLetter))
			}
		}
	}
	for _, finding := range a.Findings {
		hide(strings.Join(finding.Assumed, " "), true)
	}
	slices.SortFunc(parts, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, name := range parts {
		pairs = append(pairs, name, masked)
	}
	return Quotes{whole, strings.NewReplacer(pairs...)}
}

// fromLine returns the part of a target that the line supplied. For a name that a glob found
// on disk that is the pattern, unless a loop has added to the name.
func fromLine(file effect.File) string {
	text, glob := file.Target.Text, file.Target.Glob
	if _, err := os.Lstat(file.Path); glob == "" || err != nil || strings.Count(text, "/") > strings.Count(glob, "/") && !strings.Contains(glob, "**") {
		return text
	}
	return glob
}

func atoms(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isAtomRune(r) })
}

// Mask returns text without the words that the line has only through a variable, or had masked.
func (q Quotes) Mask(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		if word = withoutCredentials(word); q.parts != nil {
			word = q.parts.Replace(word)
		}
		if words[i] = word; len(q.whole) == 0 {
			continue
		}
		words[i] = atom.get().ReplaceAllStringFunc(word, func(name string) string {
			if q.whole[name] {
				return masked
			}
			return name
		})
	}
	if text = strings.Join(words, " "); strings.Count(text, masked) < 2 {
		return text
	}
	return maskedRun.get().ReplaceAllString(text, masked)
}
