package repo

import (
	"context"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"

	"shellfirm/internal/blast"
	"shellfirm/internal/git"
)

// rewrite is what reset, checkout, restore and rm have in common: each makes
// some paths of the working tree match a version, whatever is there now.
type rewrite struct {
	// want maps each path to its new version. The zero Blob removes it.
	want git.Tree
	// restages is set when the index is overwritten too.
	restages bool
}

// apply records the damage that a rewrite does.
func (w rewrite) apply(ctx context.Context, c call, d *damage) error {
	index, err := c.Index()
	if err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(w.want)) // Neighbours are cheaper to look at together.
	onDisk, err := c.survey(ctx, paths, index)
	if err != nil {
		return err
	}
	above := newAncestry(c.Root)
	var dropped []string
	for i, name := range paths {
		want, entry := w.want[name], index[name]
		if want.Mode == git.Submodule || entry != nil && entry.Mode == git.Submodule {
			if c.entersSubmodule(entry, want) {
				return blast.ErrUnmeasurable
			}
			want = git.Blob{} // Git makes a folder here, and leaves its contents alone.
		}
		c.overwrite(d, name, onDisk[i], want, above.obstacle(name))
		if w.restages && dropsStaged(entry, want) {
			dropped = append(dropped, name)
		}
	}
	return c.unstage(ctx, d, dropped, index)
}

// unstage records the loss of each staged version that no commit holds.
func (c call) unstage(ctx context.Context, d *damage, names []string, index git.Index) error {
	head, err := c.Head()
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return index[name].ID == head[name].ID })
	var staged []git.ID
	for _, name := range names {
		staged = append(staged, index[name].ID)
	}
	committed := c.Committed(ctx, staged)
	for _, name := range names {
		if !committed[index[name].ID] {
			d.touch(c.Root+"/"+name, losesStaged)
		}
	}
	return ctx.Err()
}

// overwrite records what it costs to put want at a path that now holds now.
// An obstacle is a file or link that stands where a folder above it belongs.
func (c call) overwrite(d *damage, name string, now, want git.Blob, obstacle string) {
	if now == want && obstacle == "" { // As nearly all files are.
		return
	}
	file, absent := c.Root+"/"+name, git.Blob{}
	switch {
	case want == absent && (now == absent || obstacle != ""):
	case obstacle != "":
		d.touch(obstacle, losesContent)
		d.revived[file] = true
	case now == absent:
		d.revived[file] = true
		if info, err := os.Lstat(file); err == nil && info.IsDir() {
			d.removeAll(file)
		}
	case now.ID == "" || now.ID != want.ID:
		d.touch(file, losesContent)
	case !c.same(now, want):
		d.touch(file, losesMode)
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

// dropsStaged reports whether putting want in the index replaces a file's
// content there. The sides of a conflict come from commits.
func dropsStaged(entry *git.Entry, want git.Blob) bool {
	return entry != nil && entry.ID != want.ID && entry.Mode != git.Submodule && !entry.Conflicted && !entry.IntentToAdd
}

// entersSubmodule reports whether the command may change a submodule's files.
func (c call) entersSubmodule(entry *git.Entry, want git.Blob) bool {
	changesKind := entry != nil && want.Mode != "" && entry.Mode != want.Mode
	return changesKind || c.Config.Bool("submodule.recurse", false)
}

// survey returns the version on disk of each path, looking on all cores.
func (c call) survey(ctx context.Context, paths []string, index git.Index) ([]git.Blob, error) {
	blobs := make([]git.Blob, len(paths))
	workers := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for share := range workers {
		group.Go(func() {
			for i := share * len(paths) / workers; i < (share+1)*len(paths)/workers && ctx.Err() == nil; i++ {
				blobs[i] = c.Working(paths[i], index[paths[i]])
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
