package rule

import (
	"fmt"
	"slices"
	"strings"
)

// BuildIndex returns what index.tsv must hold for the built-in files.
func BuildIndex() string {
	var lines []string
	for _, name := range builtinNames() {
		file := mustLoad(name)
		for _, subject := range file.subjects() {
			line := fmt.Sprintf("%s\t%s\t%s", subject, name, strings.Join(file.keywords(subject), " "))
			lines = append(lines, strings.TrimSpace(line)+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// keywords returns words, one of which every command that matches must hold,
// or nil if there is no such set.
func (f *File) keywords(subject string) []string {
	var keywords []string
	for _, rule := range f.Rules {
		for _, pattern := range append([]Pattern{rule.Pattern}, rule.Or...) {
			if len(f.Programs) > 0 && len(pattern.Program) > 0 && !strings.Contains(subject, "*") && !namesProgram(pattern.Program, subject) {
				continue
			}
			plain := slices.DeleteFunc(strings.Fields(pattern.Command), func(word string) bool {
				return word == anyWords || strings.ContainsAny(word, "*?")
			})
			if len(plain) == 0 {
				return nil
			}
			// The last word is the verb, which a safe command is least likely to share.
			keywords = append(keywords, strings.Split(strings.ToLower(plain[len(plain)-1]), "|")...)
		}
	}
	slices.Sort(keywords)
	return slices.Compact(keywords)
}
