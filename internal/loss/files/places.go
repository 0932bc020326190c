package files

import (
	"fmt"
	"path"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
	"shellfirm/internal/sys/walk"
)

// placesShown is how many places a line names.
const placesShown = 3

// places is what a job is aimed at, as a person would name it. A glob is one
// place, however much it matches.
type places struct {
	here  origin
	list  []place
	known map[string]bool
	// lastGlob spares naming a glob again for each of its matches.
	lastGlob string
}

type place struct {
	name, resolved string
	kind           placeKind
}

type placeKind int

const (
	absent placeKind = iota
	file
	folder
	// selection is the matches of a glob, or a tree that find searches.
	selection
)

func (p *places) add(command *shell.Command, word shell.Word, resolved string) {
	if word.Glob == "" || word.Glob == word.Text {
		p.put(place{p.here.name(resolved, word.Text), resolved, kindAt(resolved)})
	} else {
		p.addGlob(command, word.Glob)
	}
}

func (p *places) addGlob(command *shell.Command, glob string) {
	if key := command.Dir + "\x00" + glob; key != p.lastGlob {
		p.lastGlob = key
		pattern := path.Clean(command.Path(shell.Literal(glob)))
		p.put(place{p.here.name(pattern, glob), pattern, selection})
	}
}

func (p *places) addSearch(resolved, spelled string) {
	kind := selection
	if kindAt(resolved) == absent {
		kind = absent
	}
	p.put(place{p.here.name(resolved, spelled), resolved, kind})
}

func (p *places) put(at place) {
	if p.known == nil {
		p.known = map[string]bool{}
	}
	if !p.known[at.resolved] {
		p.known[at.resolved] = true
		p.list = append(p.list, at)
	}
}

func kindAt(resolved string) placeKind {
	switch stat, err := walk.Lstat(resolved); {
	case walk.Absent(err):
		return absent
	case stat.Type.IsDir():
		return folder
	}
	return file
}

// all reports whether there are places, and each is of one kind.
func (p *places) all(kind placeKind) bool {
	for _, at := range p.list {
		if at.kind != kind {
			return false
		}
	}
	return len(p.list) > 0
}

// foreign reports whether a place is missing and lies in no repository. The
// line may then be meant for another machine, where it is not missing.
func (p *places) foreign() bool {
	checked := ""
	for _, at := range p.list {
		if dir := path.Dir(at.resolved); at.kind == absent && dir != checked {
			checked = dir
			for kindAt(dir) == absent {
				dir = path.Dir(dir)
			}
			if _, ok := git.Find(dir); !ok {
				return true
			}
		}
	}
	return false
}

// String lists the places: "./a, ./b, ./c and 2 more". Absent ones are named
// only if there is nothing else.
func (p *places) String() string {
	var names []string
	nothing := p.all(absent)
	for _, at := range p.list {
		if at.kind != absent || nothing {
			names = append(names, at.name)
		}
	}
	if more := len(names) - placesShown; more > 1 {
		names = append(names[:placesShown], fmt.Sprintf("%d more", more))
	}
	return printable.Series(names)
}

// origin is where the user is: the working directory and the home folder, each
// as the shell spells it and as it really is.
type origin struct{ dirs, homes []string }

func newOrigin(h host.Host, r resolver) origin {
	spellings := func(dir string) []string {
		if !path.IsAbs(dir) {
			return nil
		}
		if at := r.folder(dir); at.err == nil {
			return []string{path.Clean(dir), at.resolved}
		}
		return []string{path.Clean(dir)}
	}
	return origin{spellings(h.Dir), spellings(h.Home())}
}

// name shows a clean path from the working directory if it was typed as
// relative and lies inside, or else from the home folder or the root.
func (o origin) name(file, typed string) string {
	if rest, ok := below(file, o.dirs); ok && !path.IsAbs(typed) && (rest != "" || path.Clean(typed) == ".") {
		return "." + rest
	}
	if rest, ok := below(file, o.homes); ok {
		return "~" + rest
	}
	return file
}

// below returns what follows the first of dirs that a path is or lies in. The
// root folder holds everything, so it does not count.
func below(file string, dirs []string) (string, bool) {
	for _, dir := range dirs {
		if rest, ok := strings.CutPrefix(file, dir); ok && dir != "/" && (rest == "" || rest[0] == '/') {
			return rest, true
		}
	}
	return "", false
}
