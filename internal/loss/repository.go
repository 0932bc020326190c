package loss

import (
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
				a.kept.add(changed.Item, true)
				continue
			}
			a.lost.add(changed.Item, true)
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
	needsDamaged := len(damaged) > 0 && slices.ContainsFunc(r.Stores(), func(store string) bool {
		return slices.ContainsFunc(damaged, func(dir string) bool { return paths.Overlap(store, dir) })
	})
	losesAllObjects := r.isDamaged() && slices.ContainsFunc(r.tally.removed, func(dir string) bool { return paths.Within(r.Objects(), dir) })
	for _, a := range r.accounts {
		if needsDamaged {
			lost[a.entry] = append(lost[a.entry], &a.kept)
		} else if a.unanswered {
			a.entry.Unknown |= Partial
		}
		if a.own.Count == 0 {
			continue
		}
		a.entry.Unknown |= Unproven // No remote has its settings, hooks, index and reflogs.
		// The files of a git folder mean nothing to a person, so its commits and stashes are counted instead.
		if !losesAllObjects {
			lost[a.entry] = append(lost[a.entry], &a.own)
		} else if err := r.loseHistory(&a.entry.Lost); err != nil {
			a.entry.Unknown |= Partial
		}
	}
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
