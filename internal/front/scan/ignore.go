package scan

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// ignores are patterns in the form of .gitignore, of which the last that fits decides.
type ignores []ignore

type ignore struct {
	// dir is the folder that an anchored pattern starts from, with a final slash. It is empty for one that fits a name at any depth.
	dir                  string
	expression           *regexp.Regexp
	negated, onlyFolders bool
}

// parseIgnores returns the patterns that are valid, and the mistakes in the others.
func parseIgnores(dir string, lines []string) (all ignores, mistakes error) {
	for _, line := range lines {
		text := strings.TrimRight(line, " ")
		if text == "" || text[0] == '#' {
			continue
		}
		var i ignore
		text, i.negated = strings.CutPrefix(text, "!")
		text, i.onlyFolders = strings.CutSuffix(text, "/")
		if strings.Contains(text, "/") {
			i.dir, text = strings.TrimSuffix(dir, "/")+"/", strings.TrimPrefix(filepath.Clean(text), "/")
		}
		source, err := pattern.Regexp(text, pattern.Filenames|pattern.EntireString|pattern.GlobLeadingDot)
		if err == nil {
			i.expression, err = regexp.Compile(source)
		}
		if err != nil {
			mistakes = errors.Join(mistakes, fmt.Errorf("%q: %w", line, err))
			continue
		}
		all = append(all, i)
	}
	return all, mistakes
}

func (all ignores) match(path string, isFolder bool) bool {
	for _, i := range slices.Backward(all) {
		name, within := filepath.Base(path), true
		if i.dir != "" {
			name, within = strings.CutPrefix(path, i.dir)
		}
		if within && (isFolder || !i.onlyFolders) && i.expression.MatchString(name) {
			return !i.negated
		}
	}
	return false
}
