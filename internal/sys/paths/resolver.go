package paths

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// The kernel's own limits.
const (
	maxLinks = 40
	maxPath  = 4096
)

// Resolver finds where absolute paths lead, as the kernel does: "link/" is the
// link's target, and "link/.." is the folder above the target. It remembers
// folders, since the operands of a glob share theirs. The zero value is ready,
// and is safe for concurrent use.
type Resolver struct {
	// IgnoresCase, if set, tells the folders in which a name is found in any letter case.
	IgnoresCase func(dir string) bool

	folders, spellings sync.Map
}

// Location is where a path leads.
type Location struct {
	// Path is clean. Past a folder that cannot be entered, it goes on as text.
	Path string
	// Via lists the folders and links on the way, each by its real path.
	Via []string
	// Err says why a folder on the way cannot be entered.
	Err error

	links int
}

// Real returns a path with all its links followed. A check uses its own [Resolver].
func Real(file string) string { return new(Resolver).Follow(file).Path }

// Locate resolves all of a path but its last name, which may be a link or absent.
func (r *Resolver) Locate(file string) Location { return r.locate(file, 0) }

// Follow resolves a path and its last name too.
func (r *Resolver) Follow(file string) Location { return r.follow(r.locate(file, 0), 0) }

func (r *Resolver) locate(file string, depth int) Location {
	dir, name := path.Split(file)
	if name == "" || name == "." || name == ".." {
		return r.folder(file, depth)
	}
	at := r.folder(dir, depth)
	if onDisk := r.spelled(at.Path, name); onDisk != name {
		at.Path = path.Join(at.Path, onDisk)
	} else if at.Path+"/" == dir { // This is the usual case, and spares a copy.
		at.Path = file
	} else {
		at.Path = path.Join(at.Path, name)
	}
	return at
}

func (r *Resolver) follow(at Location, depth int) Location {
	target, err := os.Readlink(at.Path)
	if at.Err != nil || err != nil {
		return at
	}
	if at.links+depth >= maxLinks {
		at.Err = syscall.ELOOP
		return at
	}
	if !path.IsAbs(target) {
		target = path.Dir(at.Path) + "/" + target
	}
	end := r.follow(r.locate(target, depth+1), depth+1)
	end.Via, end.links = slices.Concat(at.Via, []string{at.Path}, end.Via), at.links+1+end.links
	return end
}

func (r *Resolver) folder(dir string, depth int) Location {
	switch dir = strings.TrimRight(dir, "/"); {
	case dir == "":
		return Location{Path: "/"}
	case len(dir) > maxPath:
		return Location{Path: path.Clean(dir), Err: syscall.ENAMETOOLONG}
	}
	if known, ok := r.folders.Load(dir); ok {
		return known.(Location)
	}
	above, name := path.Split(dir)
	at := r.folder(above, depth)
	at.Path = path.Join(at.Path, r.spelled(at.Path, name))
	if at.Err == nil {
		info, err := os.Lstat(at.Path)
		if err == nil && info.Mode().Type() == fs.ModeSymlink {
			at = r.follow(at, depth)
			info, err = os.Lstat(at.Path)
		}
		if err == nil && !info.IsDir() {
			err = syscall.ENOTDIR
		}
		at.Via, at.Err = append(slices.Clip(at.Via), at.Path), cmp.Or(at.Err, err)
	}
	r.folders.Store(dir, at)
	return at
}

// Detours returns the places on the way that do not hold the path: links, and folders left by "..".
func (l Location) Detours() []string {
	return slices.DeleteFunc(slices.Clone(l.Via), func(place string) bool { return Within(l.Path, place) })
}
