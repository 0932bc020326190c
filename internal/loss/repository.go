package loss

import (
	"path"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

// repository is a working tree, or a git folder, in which the line destroys files.
type repository struct {
	git.Location
	tally    *Tally
	snapshot func() (*git.Snapshot, error)
	accounts []*account
}

// repository returns nil for the zero location. The caller holds the lock.
func (t *Tally) repository(at git.Location) *repository {
	if at == (git.Location{}) || t.repositories[at] != nil {
		return t.repositories[at]
	}
	r := &repository{Location: at, tally: t}
	r.snapshot = sync.OnceValues(func() (*git.Snapshot, error) {
		if at.Root != "" && paths.Within(t.confines, at.Root) {
			return t.Git.Snapshot(t.asking, at, r.relative(t.confines))
		}
		return t.Snapshot(at)
	})
	t.repositories[at] = r
	return r
}

// relative returns an absolute path from the top of the working tree.
func (r *repository) relative(path string) string { return strings.TrimPrefix(path[len(r.Root):], "/") }

// isDamaged reports whether the line destroys a file of this git folder.
func (r *repository) isDamaged() bool {
	return slices.ContainsFunc(r.accounts, func(a *account) bool { return a.own.Count > 0 })
}

// judgeChanged sorts the changed files by whether some commit holds them.
func (r *repository) judgeChanged() {
	var contents []git.ID
	for _, a := range r.accounts {
		for _, changed := range a.changed {
			contents = append(contents, changed.content)
		}
	}
	if len(contents) == 0 {
		return
	}
	snapshot, _ := r.snapshot() // The files came from it.
	committed := snapshot.Committed(r.tally.ctx, contents)
	for _, a := range r.accounts {
		for _, changed := range a.changed {
			if committed[changed.content] {
				changed.Blob = changed.content
				a.kept.add(changed.Item, true)
				continue
			}
			if a.lost.add(changed.Item, true); changed.staged {
				changed.Blob = changed.content
				a.entry.Lost.Staged = append(a.entry.Lost.Staged, changed.Item)
			}
			if changed.onlyStaged && a.entry.Touched != nil {
				a.entry.Touched.N++
			}
		}
		if len(a.changed) > 0 && a.entry.Git != nil { // A file may be listed for both its staged and its working version.
			a.lost, a.kept = distinct(&a.lost), distinct(&a.kept)
		}
	}
}

// settle adds to lost what goes with the damaged git folders, if the repository needs one of them.
func (r *repository) settle(damaged []string, lost map[*Entry][]*Files) {
	var stores []string
	if len(damaged) > 0 {
		stores = r.Stores()
	}
	isDamaged := func(store string) bool {
		return slices.ContainsFunc(damaged, func(dir string) bool { return paths.Within(store, dir) || paths.Within(dir, store) && dir == r.GitDir })
	}
	losesAllObjects := r.isDamaged() && slices.ContainsFunc(r.tally.removed, func(dir string) bool { return paths.Within(r.Objects(), dir) })
	for _, a := range r.accounts {
		switch {
		case len(stores) > git.OwnStores && slices.ContainsFunc(stores[git.OwnStores:], isDamaged): // What it borrows from is no remote.
			lost[a.entry] = append(lost[a.entry], &a.kept)
		case slices.ContainsFunc(stores, isDamaged):
			lost[a.entry] = append(lost[a.entry], r.unpushed(a))
		case a.unanswered:
			a.entry.Unknown |= Partial
		}
		if a.own.Count == 0 {
			continue
		}
		here, _ := r.tally.Git.Find(r.tally.Host.Dir)
		a.entry.Unknown |= Unproven | when(here.CommonDir == r.CommonDir, Uncounted) // No remote has its settings, hooks and reflogs.
		// The files of a git folder mean nothing to a person, so its commits, stashes and staged versions are counted instead.
		if !losesAllObjects {
			lost[a.entry] = append(lost[a.entry], &a.own)
			continue
		}
		staged, err := r.onlyStaged()
		if lost[a.entry] = append(lost[a.entry], staged); err != nil || r.loseHistory(&a.entry.Lost) != nil {
			a.entry.Unknown |= Partial
		}
	}
}

// unpushed returns those of an account's kept files that no remote can bring back, or all of them when in doubt.
func (r *repository) unpushed(a *account) *Files {
	repo, err := r.tally.Git.Open(r.tally.ctx, r.Location)
	if err != nil || a.kept.Count == 0 || a.unanswered {
		return &a.kept
	}
	objects, err := repo.UnpushedObjects(r.tally.ctx)
	if err != nil || len(objects) > 0 && a.kept.HasUnlisted() {
		return &a.kept
	}
	var files Files
	for item := range a.kept.Items.All() {
		if objects[item.Blob] {
			files.add(item, true)
		}
	}
	return &files
}

// onlyStaged returns the files with a version that only the index of this git folder holds.
func (r *repository) onlyStaged() (*Files, error) {
	var files Files
	repo, err := r.tally.Git.Open(r.tally.ctx, r.Location)
	if err != nil {
		return &files, err
	}
	at, found := repo.WorkingTree()
	if !found {
		return &files, nil
	}
	snapshot, err := r.tally.Snapshot(at)
	if err != nil {
		return &files, err
	}
	index, _ := snapshot.Index() // Head fails with it.
	head, err := snapshot.Head()
	var staged []*git.Entry
	var blobs []git.ID
	for _, entry := range index {
		if entry.HasContent() && entry.ID != head.Blob(entry.Path).ID && entry.ID != snapshot.Working(entry.Path, entry).ID {
			staged, blobs = append(staged, entry), append(blobs, entry.ID)
		}
	}
	committed := snapshot.Committed(r.tally.ctx, blobs)
	for _, entry := range staged {
		if dir, name := path.Split(at.Root + "/" + entry.Path); !committed[entry.ID] {
			files.add(new(newItemFolder(dir, r.tally.Precious.At(dir))).newItem(name, ordinary), true)
		}
	}
	return &files, err
}

func (r *repository) loseHistory(lost *Losses) error {
	ctx := r.tally.ctx
	repo, err := r.tally.Git.Open(ctx, git.Location{GitDir: r.CommonDir, CommonDir: r.CommonDir})
	if err != nil {
		return err
	}
	commits, err := repo.Unpushed(ctx)
	if err != nil {
		return err
	}
	stashes, err := repo.Stashes(ctx)
	lost.Commits, lost.Stashes = union(lost.Commits, commits), union(lost.Stashes, stashes)
	return err
}
