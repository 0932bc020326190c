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
	// real is clean, and holds no link but perhaps its last name.
	real string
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
	if at.real+"/" == dir {
		at.real = file
	} else {
		at.real = path.Join(at.real, name)
	}
	return at
}

func (r resolver) folder(dir string) location {
	dir = strings.TrimRight(dir, "/")
	if dir == "" {
		return location{real: "/"}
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
	next := location{real: path.Join(l.real, name)}
	next.via = append(slices.Clip(l.via), next.real)
	info, err := os.Lstat(next.real)
	if err == nil && info.Mode().Type() == fs.ModeSymlink {
		if next.real, err = filepath.EvalSymlinks(next.real); err == nil {
			info, err = os.Lstat(next.real)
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
