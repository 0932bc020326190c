package files

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// resolver finds where paths really lead, as the kernel does: "link/" is the
// target and "link/.." is the folder above the target. It remembers folders,
// since the operands of a glob share theirs.
type resolver map[string]location

// location is where a path leads.
type location struct {
	// resolved is clean, and holds no link but perhaps its last name.
	resolved string
	// via lists the folders and links on the way, each as a real path.
	via []string
	err error
}

// locate resolves an absolute path, which need not exist if its folder does.
func (r resolver) locate(file string) location {
	dir, name := path.Split(file)
	if name == "" || name == "." || name == ".." {
		return r.folder(file)
	}
	at := r.folder(dir)
	if at.resolved+"/" == dir {
		at.resolved = file
	} else {
		at.resolved = path.Join(at.resolved, name)
	}
	return at
}

func (r resolver) folder(dir string) location {
	dir = strings.TrimRight(dir, "/")
	if dir == "" {
		return location{resolved: "/"}
	}
	if len(dir) > maxPath {
		return location{err: syscall.ENAMETOOLONG}
	}
	at, known := r[dir]
	if !known {
		above, name := path.Split(dir)
		at = r.folder(above).step(name)
		r[dir] = at
	}
	return at
}

// maxPath is the longest path that a system call takes.
const maxPath = 4096

func (l location) step(name string) location {
	if l.err != nil {
		return l
	}
	next := location{resolved: path.Join(l.resolved, name)}
	next.via = append(slices.Clip(l.via), next.resolved)
	info, err := os.Lstat(next.resolved)
	if err == nil && info.Mode().Type() == fs.ModeSymlink {
		if next.resolved, err = filepath.EvalSymlinks(next.resolved); err == nil {
			info, err = os.Lstat(next.resolved)
		}
	}
	if err == nil && !info.IsDir() {
		err = syscall.ENOTDIR
	}
	next.err = err
	return next
}

// endsInDots reports whether the last name of a path is "." or "..".
func endsInDots(file string) bool {
	name := path.Base(file)
	return file != "" && (name == "." || name == "..")
}
