package shell

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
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
	ignored, isSet := e.lookup("GLOBIGNORE")
	ignores := isSet && ignored.Str != ""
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

// flatGlob is a glob with wildcards in its last name alone, such as logs/*.log.
// Most are, and they are matched here and not by the expander, which holds a
// whole folder in memory and knows only some extended patterns.
type flatGlob struct {
	// folder is as it was written, with its final slash, or empty.
	folder, name string
	extended     bool
	matchesName  func(name string) bool
}

// flatGlob recognises a word that expands to text.
func (e *expansion) flatGlob(word *syntax.Word, text string) (flatGlob, bool) {
	// The two are the same unless something special was quoted.
	if escaped, err := expand.Pattern(e.config(), word); err != nil || escaped != text || len(text) > MaxPath {
		return flatGlob{}, false
	}
	g := flatGlob{extended: hasPart[*syntax.ExtGlob](word)}
	g.folder, g.name = path.Split(text)
	if strings.ContainsAny(g.folder, `*?[(\`) || strings.Contains(g.name, `\`) || strings.Contains(g.name, "**") {
		return flatGlob{}, false
	}
	// The expander leaves the inside of a group as it was written, and a dot there has rules of its own.
	if g.extended && (strings.ContainsAny(g.name, "$`'\"") || strings.Contains(g.name, "(.") || strings.Contains(g.name, "|.")) ||
		!g.extended && (!pattern.HasMeta(g.name, 0) || strings.Contains(g.name, "(")) {
		return flatGlob{}, false
	}
	g.matchesName = e.nameMatcher(g.name)
	return g, g.matchesName != nil
}

// nameMatcher returns the test for a pattern with at most one !(…), or else nil.
func (r *Reader) nameMatcher(name string) func(string) bool {
	before, rest, negates := strings.Cut(name, "!(")
	if !negates {
		return r.compilePattern(name)
	}
	inside, after, _ := strings.Cut(rest, ")")
	starts, excluded, ends := r.compilePattern(before), r.compilePattern("@("+inside+")"), r.compilePattern(after)
	if starts == nil || excluded == nil || ends == nil || strings.Contains(before+inside+after, "(") {
		return nil
	}
	return func(name string) bool {
		for from := range len(name) + 1 {
			if !starts(name[:from]) {
				continue
			}
			for to := len(name); to >= from; to-- {
				if ends(name[to:]) && !excluded(name[from:to]) {
					return true
				}
			}
		}
		return false
	}
}

func (r *Reader) compilePattern(text string) func(string) bool {
	mode := pattern.EntireString | pattern.ExtendedOperators
	if r.noCaseGlob {
		mode |= pattern.NoGlobCase
	}
	source, err := pattern.Regexp(text, mode)
	if err != nil {
		return nil
	}
	expression, err := regexp.Compile(source)
	if err != nil {
		return nil
	}
	return expression.MatchString
}

// matchFlat returns the matches in order, or a marker if they are too many to hold.
func (r *Reader) matchFlat(g flatGlob) []string {
	hidden := r.dotGlob || g.name[0] == '.'
	var matches []string
	_ = r.folders.scan(r.path(Literal(g.folder+".")), func(batch []fs.DirEntry) bool { // A missing folder has none.
		for _, entry := range batch {
			if name := entry.Name(); (hidden || name[0] != '.') && g.matchesName(name) {
				matches = append(matches, g.folder+name)
			}
		}
		return len(matches) <= maxGlobMatches
	})
	switch {
	case len(matches) > maxGlobMatches || r.folders.exhausted:
		return []string{r.gaps.marker(&Gap{Source: g.folder + g.name, From: r.lister(g, hidden), Split: AtNUL})}
	case len(matches) == 0 && !r.nullGlob:
		return []string{g.folder + g.name}
	}
	slices.Sort(matches)
	return matches
}

// lister returns a command that prints the matches, if there is one. A probe
// can then count any number of them, as it counts what find selects.
func (r *Reader) lister(g flatGlob, hidden bool) *Command {
	if g.extended || r.noCaseGlob {
		return nil
	}
	start := g.folder
	if !path.IsAbs(start) {
		start = "./" + start
	}
	words := []string{"find", start, "-mindepth", "1", "-maxdepth", "1", "-name", g.name}
	if !hidden {
		words = append(words, "!", "-name", ".*")
	}
	return &Command{Words: Literals(append(words, "-print0")...), Dir: r.dir}
}

const (
	// globTime is how long the globs of one line may take, on a slow disk.
	globTime = time.Second
	// spareEntries is what a glob may read when others have used up the line's share.
	spareEntries = 1_000
	// maxGlobBytes bounds the paths that one glob puts together, as "*/../*/../*" does without reading more.
	maxGlobBytes = 32 << 20
)

var errGlobTooWide = errors.New("the glob reads too much")

// folderCache lists folders for the globs of a line. It reads a small folder only once.
type folderCache struct {
	entries map[string][]fs.DirEntry
	count   int
	spent   time.Duration

	// These are about the current glob.
	patternBytes, pathBytes, ownCount int
	exhausted                         bool
}

func (c *folderCache) startGlob(patternBytes int) {
	c.patternBytes, c.pathBytes, c.ownCount, c.exhausted = patternBytes, 0, 0, false
}

// read returns all that is in a folder.
func (c *folderCache) read(dir string) ([]fs.DirEntry, error) {
	var entries []fs.DirEntry
	err := c.scan(dir, func(batch []fs.DirEntry) bool {
		entries = append(entries, batch...)
		return true
	})
	if c.pathBytes += (len(entries) + 1) * c.patternBytes; c.pathBytes > maxGlobBytes {
		c.exhausted, err = true, errGlobTooWide
	}
	if err != nil {
		return nil, err
	}
	c.entries[dir] = entries
	return entries, nil
}

// scan shows visit a folder a batch at a time, for as long as it returns true.
func (c *folderCache) scan(dir string, visit func([]fs.DirEntry) bool) error {
	if c.exhausted {
		return errGlobTooWide
	}
	if entries, ok := c.entries[dir]; ok {
		visit(entries)
		return nil
	}
	start := time.Now()
	defer func() { c.spent += time.Since(start) }()
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if errors.Is(err, fs.ErrPermission) { // A shell passes over what it may not read.
		return nil
	} else if err != nil {
		return err
	}
	defer folder.Close()
	var small []fs.DirEntry
	for seen := 0; ; {
		batch, _ := folder.ReadDir(spareEntries) // What could be listed is all that a shell would see.
		seen, c.count, c.ownCount = seen+len(batch), c.count+len(batch), c.ownCount+len(batch)
		c.exhausted = c.ownCount > spareEntries && (c.count > maxGlobEntries || c.spent+time.Since(start) > globTime)
		switch {
		case c.exhausted:
			return errGlobTooWide
		case len(batch) == 0 && seen == len(small):
			c.entries[dir] = small
			return nil
		case len(batch) == 0 || !visit(batch):
			return nil
		case seen <= maxGlobMatches:
			small = append(small, batch...)
		}
	}
}
