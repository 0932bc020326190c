package loss

import (
	"path/filepath"
	"strings"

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

// File counts one destroyed file, by its absolute path. A link is the link
// itself, not its target. For many files in one folder, use [Tally.In].
func (t *Tally) File(path string) {
	dir, name := filepath.Split(path)
	t.In(dir).File(name)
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
	f.rebuildable = repo != nil && repo.Root != "" && t.rebuildable.covers(f.inRepository(""))
	return f
}

// AsksGit reports whether the folder is in a repository, where [Folder.File]
// may have to wait for git.
func (f Folder) AsksGit() bool { return f.repo != nil }

// inRepository returns the path of a file from the top of the working tree.
func (f Folder) inRepository(name string) string {
	return strings.TrimPrefix(f.path[len(f.repo.Root):], "/") + name
}

// File counts one destroyed file or link in the folder.
func (f Folder) File(name string) {
	t, path := f.tally, f.path+name
	switch {
	case f.repo == nil:
		t.lost.add(path, ordinary)
	case f.repo.Root == "":
		f.repo.loseOwnFile(path)
	case name == ".git" && f.inRepository("") == "" && !f.repo.threatened:
		// This only points to the git folder of a submodule or linked worktree.
	case f.repo.threatened || !f.recoverable(name):
		t.lost.add(path, f.rank())
	default:
		f.repo.recoverable.add(path, f.rank())
	}
}

func (f Folder) rank() rank {
	if f.rebuildable {
		return generated
	}
	return ordinary
}

// recoverable applies the package's rule. A file that git cannot be asked
// about is not counted as lost, but leaves the tally in doubt.
func (f Folder) recoverable(name string) bool {
	recoverable, err := f.ask(name)
	if err != nil {
		f.tally.Doubt()
	}
	return recoverable || err != nil
}

func (f Folder) ask(name string) (bool, error) {
	snapshot, err := f.repo.snapshot()
	if err != nil {
		return false, err
	}
	path := f.inRepository(name)
	if f.rebuildable && !fileop.Precious(f.path+name) {
		if ignored, err := snapshot.Ignored(path); ignored || err != nil {
			return ignored, err
		}
	}
	return snapshot.Holds(path)
}
