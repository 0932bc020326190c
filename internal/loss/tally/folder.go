package tally

import (
	"strings"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

// Folder is a folder in which files are destroyed. It knows its repository,
// so that a walk need not look for one at every file.
type Folder struct {
	tally *Tally
	// path is real and ends in a slash.
	path string
	// repo is the innermost repository around the folder, or nil.
	repo *repository
	// inRepository is path from the top of the working tree.
	inRepository string
	// rank is generated for a rebuildable folder or a git folder.
	rank rank
}

// In returns the folder at an absolute path, which may lead through links.
func (t *Tally) In(dir string) Folder {
	dir = host.Physical(dir)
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

// EnterPlain is [Folder.Enter] for a subfolder that is known to be no repository.
func (f Folder) EnterPlain(name string) Folder { return f.tally.folder(f.path+name, f.repo) }

func (t *Tally) folder(dir string, repo *repository) Folder {
	f := Folder{tally: t, path: strings.TrimSuffix(dir, "/") + "/", repo: repo, rank: ordinary}
	switch {
	case repo == nil:
	case repo.Root == "":
		f.rank = generated
	default:
		f.inRepository = repo.relative(f.path)
		if t.rebuildable.covers(f.inRepository) {
			f.rank = generated
		}
	}
	return f
}

// File counts one destroyed file or link in the folder. A caller that has its
// lstat passes it, and otherwise nil.
func (f Folder) File(name string, stat *unix.Stat_t) {
	destroyed := newFile(f.path, name, f.rank)
	switch {
	case f.repo != nil && f.repo.Root == "":
		f.repo.loseOwnFile(destroyed)
	case f.repo == nil || f.repo.threatened:
		f.tally.lost.add(destroyed)
	case name == ".git" && f.inRepository == "":
		// This only points to the git folder of a submodule or linked worktree.
	default:
		f.judge(destroyed, stat)
	}
}

// judge applies the package's rule. A file that git cannot be asked about is
// not counted as lost, but leaves the tally in doubt.
func (f Folder) judge(destroyed file, stat *unix.Stat_t) {
	switch recoverable, content, err := f.ask(destroyed, stat); {
	case err != nil:
		f.tally.Doubt()
	case recoverable:
		f.repo.recoverable.add(destroyed)
	case content != "":
		f.repo.postpone(changedFile{destroyed, content})
	default:
		f.tally.lost.add(destroyed)
	}
}

func (f Folder) ask(destroyed file, stat *unix.Stat_t) (recoverable bool, content git.ID, err error) {
	snapshot, err := f.repo.snapshot()
	if err != nil {
		return false, "", err
	}
	path := f.inRepository + destroyed.name
	if destroyed.rank == generated {
		if ignored, err := snapshot.Ignored(path); ignored || err != nil {
			return ignored, "", err
		}
	}
	return snapshot.Holds(path, stat)
}
