package shell

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// globTime is how long the globs of one line may take, on a slow disk.
const globTime = time.Second

var errGlobTooWide = errors.New("the glob reads too much")

// glob matches a word against the disk, given its expansion without globbing.
// It returns the matches, and the pattern if the word turns out to be one.
func (e *expansion) glob(word *syntax.Word, plain []string) (matches []string, pattern string) {
	joined := strings.Join(plain, " ")
	switch {
	case e.noGlob:
		return plain, ""
	case slices.ContainsFunc(word.Parts, isExtended): // The expander matches only some of these.
		return e.unknownMatches(joined)
	case !strings.ContainsAny(joined, "*?["):
		return plain, ""
	}
	relative := slices.ContainsFunc(plain, func(text string) bool { return !filepath.IsAbs(text) })
	visible := e.elsewhere == "" && !e.gaps.within(joined) && (e.dir != "" || !relative)
	if visible && relative {
		// The expander joins paths as text, but ".." is relative to the real folder.
		e.vars.pwd, _ = filepath.EvalSymlinks(e.dir)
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
	case visible && e.folders.exhausted, e.bindings[key{name: "GLOBIGNORE"}].Str != "":
		return e.unknownMatches(joined)
	case err != nil:
		matches = plain
	}
	return matches, e.gaps.decode(joined).Text
}

func isExtended(part syntax.WordPart) bool {
	_, ok := part.(*syntax.ExtGlob)
	return ok
}

func (e *expansion) unknownMatches(text string) (matches []string, pattern string) {
	pattern = e.gaps.decode(text).Text
	return []string{e.gaps.marker(&Gap{Source: pattern, Split: AtNUL})}, pattern
}

// folderCache lists each folder once, until the line has read too much.
type folderCache struct {
	entries   map[string][]fs.DirEntry
	count     int
	spent     time.Duration
	exhausted bool
}

func (c *folderCache) read(dir string) ([]fs.DirEntry, error) {
	if entries, ok := c.entries[dir]; ok {
		return entries, nil
	}
	if c.exhausted {
		return nil, errGlobTooWide
	}
	start := time.Now()
	entries, err := readAtMost(dir, maxGlobEntries-c.count+1)
	c.count += len(entries)
	c.spent += time.Since(start)
	if c.exhausted = c.count > maxGlobEntries || c.spent > globTime; c.exhausted {
		return nil, errGlobTooWide
	}
	if err != nil && !errors.Is(err, fs.ErrPermission) { // A shell passes over what it may not read.
		return nil, err
	}
	if c.entries == nil {
		c.entries = map[string][]fs.DirEntry{}
	}
	c.entries[dir] = entries
	return entries, nil
}

func readAtMost(dir string, limit int) ([]fs.DirEntry, error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(limit) // What could be listed is all that a shell would see.
	return entries, nil
}
