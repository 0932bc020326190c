package shell

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// glob matches a word against the disk, given its expansion without globbing.
// It returns the matches, and the pattern if the word turns out to be one.
func (e *expansion) glob(word *syntax.Word, plain []string) (matches []string, pattern string) {
	joined := strings.Join(plain, " ")
	extended := hasPart[*syntax.ExtGlob](word)
	if e.noGlob || !extended && !strings.ContainsAny(joined, "*?[") {
		return plain, ""
	}
	relative := slices.ContainsFunc(plain, func(text string) bool { return !filepath.IsAbs(text) })
	visible := e.elsewhere == "" && !e.gaps.within(joined) && (e.dir != "" || !relative)
	ignores := e.bindings[key{name: "GLOBIGNORE"}].Str != ""
	e.folders.startGlob(len(joined))
	if visible && !ignores && len(plain) == 1 {
		if g, ok := e.flatGlob(word, joined); ok {
			return e.matchFlat(g), joined
		}
	}
	if extended { // The expander matches only some of these.
		return e.unknownMatches(joined)
	}
	if visible && relative {
		// The expander joins paths as text, but ".." is relative to the real folder.
		e.vars.pwd = e.options.Paths.Follow(e.dir).Path
		defer func() { e.vars.pwd = "" }()
	}

	isPattern := false
	config := e.config()
	config.NullGlob = e.nullGlob && visible
	config.ReadDir2 = func(dir string) ([]fs.DirEntry, error) {
		if isPattern = true; !visible {
			return nil, fs.ErrNotExist
		}
		return e.folders.read(dir)
	}
	matches, err := expand.Fields(config, word)
	if !isPattern {
		return plain, ""
	}
	switch {
	case visible && e.folders.exhausted, ignores:
		return e.unknownMatches(joined)
	case err != nil:
		matches = plain
	}
	return matches, e.gaps.decode(joined).Text
}

// hasPart reports whether a word has a part of type T.
func hasPart[T syntax.WordPart](word *syntax.Word) bool {
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		_, ok := part.(T)
		return ok
	})
}

func (e *expansion) unknownMatches(text string) (matches []string, pattern string) {
	pattern = e.gaps.decode(text).Text
	return []string{e.gaps.marker(&Gap{Source: pattern, Split: AtNUL})}, pattern
}
