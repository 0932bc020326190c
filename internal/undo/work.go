package undo

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

const (
	// maxUntracked bounds the untracked files that are kept.
	maxUntracked = 20_000
	// maxSearched bounds the names that are read in each ignored folder, in search of precious files.
	maxSearched = 500
)

// work is what a working tree holds that no commit does.
type work struct {
	git.Status
	// tracked files may be missing. Untracked ones include those that are ignored and precious.
	tracked, untracked []Path
}

func findWork(ctx context.Context, repo *git.Repo, listed *paths.Lists) (w work, err error) {
	var unwatched []string
	var listing sync.WaitGroup
	var failure error
	listing.Go(func() { unwatched, failure = repo.Unwatched(ctx) })
	w.Status, err = repo.Status(ctx)
	listing.Wait()
	inTree := func(name string) Path { return Path(repo.Root + "/" + name) }
	for _, change := range w.Changed {
		w.tracked = append(w.tracked, inTree(change.Path))
	}
	for _, name := range unwatched {
		w.tracked = append(w.tracked, inTree(name))
	}
	for _, name := range w.Untracked {
		// A name that ends in a slash is another repository.
		if len(w.untracked) < maxUntracked && !strings.HasSuffix(name, "/") && (!loss.InToolFolder(name) || listed.Has(string(inTree(name)))) {
			w.untracked = append(w.untracked, inTree(name))
		}
	}
	var ignored []string
	for _, name := range w.Ignored {
		ignored = append(ignored, repo.Root+"/"+name)
		w.untracked = append(w.untracked, preciousIn(repo.Root+"/"+name)...)
	}
	w.untracked = append(w.untracked, listedIn(ignored, listed)...)
	return w, cmp.Or(err, failure)
}

// preciousIn returns a precious file itself, or those near the top of a folder whose path ends in a slash.
func preciousIn(ignored string) (found []Path) {
	left := maxSearched
	for queue := []string{ignored}; len(queue) > 0; queue = queue[1:] {
		switch file, isFolder := strings.CutSuffix(queue[0], "/"); {
		case !isFolder && paths.PreciousOrDump(file):
			found = append(found, Path(file))
		case isFolder && left > 0 && !loss.IsBuildFolder(path.Base(file)) && path.Base(file) != ".git":
			names := someNames(file, left)
			left, queue = left-len(names), slices.Concat(queue, names)
		}
	}
	return found
}

// listedIn returns the listed files among and below some paths, of which those of folders end in a slash.
// A glob alone does not lead into a folder such as node_modules, which every checkpoint would have to read.
func listedIn(queue []string, listed *paths.Lists) (found []Path) {
	for left := maxUntracked; len(queue) > 0; queue = queue[1:] {
		switch file, isFolder := strings.CutSuffix(queue[0], "/"); {
		case !isFolder && listed.Has(file):
			found = append(found, Path(file))
		case isFolder && left > 0 && path.Base(file) != ".git":
			if in := listed.At(queue[0]).In(queue[0]); in.All || in.Leads || in.Open && !loss.InToolFolder(path.Base(file)+"/") {
				names := someNames(file, left)
				left, queue = left-len(names), append(queue, names...)
			}
		}
	}
	return found
}

// someNames returns the paths of up to limit things in a folder. Those of subfolders end in a slash.
func someNames(folder string, limit int) (names []string) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(limit) // An empty folder gives an error.
	for _, entry := range entries {
		if names = append(names, folder+"/"+entry.Name()); entry.IsDir() {
			names[len(names)-1] += "/"
		}
	}
	return names
}
