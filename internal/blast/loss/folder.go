package loss

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"shellfirm/internal/fileop"
	"shellfirm/internal/git"
)

// Folder is a folder in which files are destroyed. It knows its repository,
// so that a walk need not look for one at every file.
type Folder struct {
	tally *Tally
	// path is real and ends in a slash.
	path string
	// repo is the innermost repository around the folder, or nil.
	repo        *repository
	rebuildable bool
}

// In returns the folder at an absolute path, which may lead through links.
func (t *Tally) In(dir string) Folder {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	var repo *repository
	if at, ok := git.Find(dir); ok {
		repo = t.repository(at)
	}
	return t.folder(dir, repo)
}

// Enter returns a subfolder, which must not be a link.
func (f Folder) Enter(name string) Folder {
	dir, repo := f.path+name, f.repo
	if at, ok := git.At(dir); ok {
		repo = f.tally.repository(at)
	}
	return f.tally.folder(dir, repo)
}

func (t *Tally) folder(dir string, repo *repository) Folder {
	f := Folder{tally: t, path: strings.TrimSuffix(dir, "/") + "/", repo: repo}
	f.rebuildable = repo != nil && repo.Root != "" && t.rebuildable.covers(repo.relative(f.path))
	return f
}

// File counts one destroyed file or link in the folder. A caller that has its
// lstat passes it, and otherwise nil.
func (f Folder) File(name string, stat *unix.Stat_t) {
	path := f.path + name
	switch {
	case f.repo == nil:
		f.tally.lost.add(path, ordinary)
	case f.repo.Root == "":
		f.repo.loseOwnFile(path)
	case f.repo.threatened:
		f.tally.lost.add(path, f.rank())
	case f.repo.relative(path) == ".git":
		// This only points to the git folder of a submodule or linked worktree.
	default:
		f.judge(path, stat)
	}
}

func (f Folder) rank() rank {
	if f.rebuildable {
		return generated
	}
	return ordinary
}

// judge applies the package's rule. A file that git cannot be asked about is
// not counted as lost, but leaves the tally in doubt.
func (f Folder) judge(path string, stat *unix.Stat_t) {
	switch recoverable, content, err := f.ask(path, stat); {
	case err != nil:
		f.tally.Doubt()
	case recoverable:
		f.repo.recoverable.add(path, f.rank())
	case content != "":
		f.repo.postpone(changedFile{path, f.rank(), content})
	default:
		f.tally.lost.add(path, f.rank())
	}
}

func (f Folder) ask(path string, stat *unix.Stat_t) (recoverable bool, content git.ID, err error) {
	snapshot, err := f.repo.snapshot()
	if err != nil {
		return false, "", err
	}
	if f.rebuildable && !fileop.Precious(path) {
		if ignored, err := snapshot.Ignored(f.repo.relative(path)); ignored || err != nil {
			return ignored, "", err
		}
	}
	return snapshot.Holds(f.repo.relative(path), stat)
}
