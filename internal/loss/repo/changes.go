package repo

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/walk"
)

// fileChanges is what one command does to working files, by their real paths.
type fileChanges struct {
	// touched holds the files that are changed or removed. It is false for those that only get another mode.
	touched map[string]bool
	// unstaged holds the versions that leave the index, and that the current commit lacks.
	unstaged map[string]git.ID
	// created holds the missing files that come back, and removedFolders those that go with all that is in them.
	created, removedFolders map[string]bool
}

func newFileChanges() *fileChanges {
	return &fileChanges{map[string]bool{}, map[string]git.ID{}, map[string]bool{}, map[string]bool{}}
}

// removeAll records the removal of a file, or of a folder and all that is in it.
func (f *fileChanges) removeAll(path string) {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		f.removedFolders[path] = true
	} else {
		f.touched[path] = true
	}
}

// firstCount reports whether a path or a commit has not been counted for this verb yet.
func (c call) firstCount(name string) bool {
	counted := c.counted[name]
	c.counted[name] = true
	return !counted
}

// countFiles counts the changed files and hands them to the tally.
func (c call) countFiles(ctx context.Context) {
	f, entry := c.files, c.entry
	var inFolders atomic.Int64
	var roots []walk.Root
	for dir := range f.removedFolders {
		if !isBelow(dir, f.removedFolders) {
			c.tally.Removes(dir)
			roots = append(roots, walk.Root{Path: dir, Visitor: folderCounter{c, &inFolders, c.tally.In(entry, filepath.Dir(dir))}})
		}
	}
	if len(roots) > 0 && !walk.Walk(ctx, roots) {
		entry.Touched.AtLeast, entry.Unknown = true, entry.Unknown|loss.Partial
	}
	entry.Touched.N += int(inFolders.Load())

	dirs := dirCache{c.Root + "/": c.tally.In(entry, c.Root), "/": c.tally.In(entry, "/")}
	for _, path := range slices.Sorted(maps.Keys(f.touched)) { // Neighbours are cheaper to look up together.
		putAway := c.isPutAway(path)
		if !putAway && !isBelow(path, c.counted) && c.firstCount(path) {
			entry.Touched.N++
		}
		switch dir, name := filepath.Split(path); {
		case putAway: // Undo keeps it all the same, in case the stash or the commit fails.
			dirs.at(dir).Fill(name)
		case ctx.Err() != nil:
			entry.Unknown |= loss.Partial
		case f.touched[path] || isBelow(path, f.removedFolders):
			dirs.at(dir).Destroy(name, nil)
		default:
			c.tally.SetsPermissions(entry, path)
		}
	}
	for path, staged := range f.unstaged {
		if dir, name := filepath.Split(path); !c.isPutAway(path) {
			dirs.at(dir).Unstage(name, staged, c.counted[path] || isBelow(path, f.removedFolders) && host.Exists(path))
		}
	}
	maps.Copy(c.counted, f.removedFolders)
	entry.Git.Created = len(f.created)
	for path := range f.created {
		c.changedIgnores = c.changedIgnores || loss.MayHoldIgnores(filepath.Base(path))
	}
}

// dirCache holds folders by their real paths, which end in a slash. It starts with the root.
type dirCache map[string]*loss.Dir

func (c dirCache) at(path string) *loss.Dir {
	dir, known := c[path]
	if !known {
		above, name := filepath.Split(path[:len(path)-1])
		dir = c.at(above).Enter(name, true)
		c[path] = dir
	}
	return dir
}

// isBelow reports whether a clean, absolute path is below one of the folders.
func isBelow(path string, folders map[string]bool) bool {
	for folder := range paths.Upward(filepath.Dir(path)) {
		if folders[folder] {
			return true
		}
	}
	return false
}

// folderCounter counts the files in a removed folder, apart from those that are touched by name.
type folderCounter struct {
	call
	count *atomic.Int64
	dir   *loss.Dir
}

// Visit implements [walk.Visitor].
func (v folderCounter) Visit(entry *walk.Entry) walk.Visitor {
	if v.counted[entry.Path()] {
		v.count = new(atomic.Int64) // An earlier command has counted it, and all that is in it.
	}
	if entry.Type.IsDir() {
		v.dir.RemoveFolder(entry.Name)
		v.dir = v.dir.Enter(entry.Name, true)
		return v
	}
	if _, byName := v.files.touched[entry.Path()]; !byName && !v.isPutAway(entry.Path()) {
		v.count.Add(1)
		v.dir.Destroy(entry.Name, nil)
	}
	return nil
}
