package paths

import (
	"path"
	"slices"
	"strings"
)

// anyFolders, as a whole name in a glob, stands for any number of folders.
const anyFolders = "**"

// Pattern names files, and folders with all that is in them.
type Pattern struct {
	// Start is a clean, absolute path that is taken literally.
	Start string `json:"start"`
	// Globs are the names below it, one for each level, as [path.Match] reads them in any letter case.
	Globs []string `json:"globs,omitempty"`
	// Text is the pattern as it was written, and Place is where: "path:line".
	Text, Place string `json:"-"`
}

// NewPattern reads a path or a glob, which starts at dir unless it is absolute.
// A glob with no slash, such as "*.ckpt", applies at any depth, as in a .gitignore.
func NewPattern(dir, text string) (Pattern, error) {
	isGlob := func(name string) bool { return strings.ContainsAny(name, `*?[\`) }
	if isGlob(text) && !strings.Contains(strings.TrimRight(text, "/"), "/") {
		text = anyFolders + "/" + text
	} else if path.IsAbs(text) {
		dir = "/"
	}
	p := Pattern{Start: dir}
	for name := range strings.SplitSeq(path.Clean(text), "/") {
		if _, err := path.Match(name, ""); err != nil {
			return Pattern{}, err
		}
		if len(p.Globs) == 0 && !isGlob(name) {
			p.Start = path.Join(p.Start, name)
		} else {
			p.Globs = append(p.Globs, strings.ToLower(name))
		}
	}
	return p, nil
}

// Patterns is a list of them. The zero value names nothing.
type Patterns []Pattern

// Resolved returns the patterns as they apply to real paths. One that starts at a link names both the link and its target.
func (list Patterns) Resolved(r *Resolver) (resolved Patterns) {
	for _, p := range list {
		for _, p.Start = range slices.Compact([]string{r.Locate(p.Start).Path, r.Follow(p.Start).Path}) {
			resolved = append(resolved, p)
		}
	}
	return resolved
}

// Find returns the first pattern that names a clean path.
func (list Patterns) Find(file string) (Pattern, bool) {
	dir, name := path.Split(file)
	for i, p := range list {
		if list[i : i+1].In(dir).Has(name) {
			return p, true
		}
	}
	return Pattern{}, false
}

// Folder is what some patterns name in one folder, so that a walk need not match every file's whole path.
type Folder struct {
	// All is set when they name the folder or one above it.
	All bool
	// Leads is set when the start of one is the folder or lies below it, and Open when a glob may fit something there.
	Leads, Open bool

	names, globs []string
}

// In returns what the patterns name in a folder, whose clean path ends in a slash.
func (list Patterns) In(dir string) (f Folder) {
	for _, p := range list {
		if above, name := path.Split(p.Start); above == dir && len(p.Globs) == 0 {
			f.names = append(f.names, name)
		}
		if f.Leads = f.Leads || Within(p.Start, dir); !Within(dir, p.Start) {
			continue
		}
		for _, next := range p.after(strings.ToLower(dir[len(p.Start):])) {
			f.Open = true
			switch rest := p.Globs[next:]; {
			case len(rest) == 0:
				f.All = true
			case !slices.ContainsFunc(rest[1:], func(glob string) bool { return glob != anyFolders }):
				f.globs = append(f.globs, rest[0])
			}
		}
	}
	return f
}

// after returns the positions in Globs that a walk can be at after some folders. All of them advance
// together, so that no number of "**" makes it slow. The end, once reached, holds for all below.
func (p Pattern) after(folders string) []int {
	reach := func(positions []int, at int) []int {
		for ; !slices.Contains(positions, at); at++ {
			if positions = append(positions, at); at == len(p.Globs) || p.Globs[at] != anyFolders {
				break
			}
		}
		return positions
	}
	positions := reach(nil, 0)
	for name := range strings.FieldsFuncSeq(folders, func(r rune) bool { return r == '/' }) {
		var next []int
		for _, at := range positions {
			if at == len(p.Globs) || p.Globs[at] == anyFolders {
				next = reach(next, at)
			} else if fits(p.Globs[at], name) {
				next = reach(next, at+1)
			}
		}
		positions = next
	}
	return positions
}

// Has reports whether a name in the folder is listed.
func (f Folder) Has(name string) bool {
	return f.All || slices.Contains(f.names, name) ||
		slices.ContainsFunc(f.globs, func(glob string) bool { return fits(glob, strings.ToLower(name)) })
}

// fits also takes a glob for a plain name, since "[id]" may be one.
func fits(glob, name string) bool {
	matched, _ := path.Match(glob, name) // NewPattern has checked it.
	return matched || glob == name
}
