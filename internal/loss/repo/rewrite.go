package repo

import (
	"context"
	"os"
	"path"
	"runtime"
	"sync"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// change puts a version of a file at a path, whatever is there now. Reset,
// checkout, restore and rm each come down to a list of these.
type change struct {
	// name is relative to the top of the working tree, and staged is its index entry or nil.
	name   string
	staged *git.Entry
	// want is the zero Blob to remove the file.
	want git.Blob
}

// tracked returns a change, with no version yet, for each index entry that matches.
func (c call) tracked(ctx context.Context, paths git.Pathspec) ([]change, error) {
	index, err := c.Index()
	if err != nil {
		return nil, err
	}
	names, err := c.Tracked(ctx, paths, "")
	changes := make([]change, len(names))
	for i, name := range names {
		entry := index.Entry(name)
		if entry == nil {
			return nil, loss.ErrUnmeasurable // The index changed while it was being read.
		}
		changes[i] = change{name: entry.Path, staged: entry}
	}
	return changes, err
}

// rewrite records the cost of making changes to the working tree and, if it
// restages, to the index too.
func (c call) rewrite(ctx context.Context, changes []change, restages bool) error {
	var listing sync.WaitGroup
	if c.tally.ForUndo && len(changes) > 0 { // Git has the answer ready by the time that a changed file is found.
		listing.Go(func() { c.IsConverted(changes[0].name) })
	}
	onDisk, err := c.onDisk(ctx, changes)
	if listing.Wait(); err != nil {
		return err
	}
	var head git.Tree
	if restages {
		if head, err = c.Head(); err != nil {
			return err
		}
	}
	above := newAncestry(c.Root)
	for i, change := range changes {
		want, entry := change.want, change.staged
		if want.Mode == git.Submodule || entry != nil && entry.Mode == git.Submodule {
			if c.entersSubmodule(entry, want) {
				return loss.ErrUnmeasurable
			}
			want = git.Blob{} // Git makes a folder here, and leaves its contents alone.
		}
		c.overwrite(change.name, onDisk[i], want, above.obstacle(change.name))
		c.changedIndex = c.changedIndex || restages && (entry == nil || want == git.Blob{})
		if restages && c.tally.ForUndo {
			c.restage(change.name, entry, want)
		}
		if restages && entry != nil && entry.HasContent() && entry.ID != want.ID && entry.ID != head.Blob(entry.Path).ID {
			c.files.unstaged[c.Root+"/"+entry.Path] = entry.ID
		}
	}
	return nil
}

// restage records a change to the index.
func (c call) restage(name string, entry *git.Entry, want git.Blob) {
	var was git.Blob
	if entry != nil {
		was = entry.Blob
	}
	if was != want && (entry == nil || entry.HasContent()) {
		c.entry.Git.Restaged = append(c.entry.Git.Restaged, loss.Restaging{Path: name, Was: was, Becomes: want})
	}
}

// overwrite records what it costs to put want at a path that now holds now.
// An obstacle is a file or link that stands where a folder above it belongs.
func (c call) overwrite(name string, now, want git.Blob, obstacle string) {
	if now == want && obstacle == "" { // As nearly all files are.
		return
	}
	file, absent := c.Root+"/"+name, git.Blob{}
	if c.tally.ForUndo && (want == absent || !c.IsConverted(name)) {
		c.entry.Git.Writes[file] = want.ID
	}
	switch {
	case want == absent && (now == absent || obstacle != ""):
	case obstacle != "":
		c.files.touched[obstacle] = true
		c.files.created[file] = true
	case now == absent:
		c.files.created[file] = true
		if info, err := os.Lstat(file); err == nil && info.IsDir() {
			c.files.removeAll(file)
		}
	case now.ID == "" || now.ID != want.ID:
		c.files.touched[file] = true
	case !c.same(now, want):
		c.files.touched[file] = c.IsConverted(name) // Git writes the file anew, without what a filter left out.
	}
}

// same compares two versions as git does on this file system.
func (c call) same(a, b git.Blob) bool {
	if a.ID != b.ID || a.Mode == b.Mode {
		return a == b
	}
	if a.Mode == git.Symlink || b.Mode == git.Symlink {
		return !c.Config.Bool("core.symlinks", true)
	}
	return !c.Config.Bool("core.filemode", true)
}

// entersSubmodule reports whether the command may change a submodule's files.
func (c call) entersSubmodule(entry *git.Entry, want git.Blob) bool {
	changesKind := entry != nil && want != git.Blob{} && entry.Mode != want.Mode
	return changesKind || c.Config.Bool("submodule.recurse", false)
}

// onDisk returns the version on disk at the path of each change, looking on all cores.
func (c call) onDisk(ctx context.Context, changes []change) ([]git.Blob, error) {
	blobs := make([]git.Blob, len(changes))
	workers := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for share := range workers {
		group.Go(func() {
			files := c.Cursor()
			defer files.Close()
			for i := share * len(changes) / workers; i < (share+1)*len(changes)/workers && ctx.Err() == nil; i++ {
				blobs[i] = files.Working(changes[i].name, changes[i].staged)
			}
		})
	}
	group.Wait()
	return blobs, ctx.Err()
}

// ancestry finds files and links that stand where folders belong, and
// remembers the answer for each folder.
type ancestry struct {
	root  string
	known map[string]string
}

func newAncestry(root string) ancestry { return ancestry{root, map[string]string{}} }

// obstacle returns the absolute path of the first such thing on the way to a file, or "".
func (a ancestry) obstacle(name string) string {
	dir := path.Dir(name)
	obstacle, known := a.known[dir]
	if known || dir == "." {
		return obstacle
	}
	if obstacle = a.obstacle(dir); obstacle == "" {
		if info, err := os.Lstat(a.root + "/" + dir); err == nil && !info.IsDir() {
			obstacle = a.root + "/" + dir
		}
	}
	a.known[dir] = obstacle
	return obstacle
}
