package tally

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/git"
)

// repository is a working tree, or a git folder, that a tally has come across.
type repository struct {
	git.Location
	tally    *Tally
	snapshot func() (*git.Snapshot, error)
	// threatened is set when the line removes any of what the repository needs
	// to bring a file back, and doomed when that includes all of its commits.
	threatened, doomed bool
	// damaged is set once a file of the git folder itself has been counted.
	damaged atomic.Bool
	// recoverable holds the files that are lost after all if the repository
	// turns out to be damaged, as it can be by "find . -delete".
	recoverable fileSet

	mu      sync.Mutex
	changed []changedFile
}

// changedFile is a tracked file that differs from the current commit. Another
// commit may hold its content, which git is asked about once for all of them.
type changedFile struct {
	file
	content git.ID
}

// relative returns an absolute path from the top of the working tree.
func (r *repository) relative(path string) string {
	return strings.TrimPrefix(path[len(r.Root):], "/")
}

func (r *repository) postpone(changed changedFile) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.changed = append(r.changed, changed)
}

// judgeChanged counts the files that were postponed.
func (r *repository) judgeChanged() {
	if len(r.changed) == 0 {
		return
	}
	var contents []git.ID
	for _, changed := range r.changed {
		contents = append(contents, changed.content)
	}
	snapshot, _ := r.snapshot() // The files came from it.
	committed := snapshot.Committed(r.tally.ctx, contents)
	for _, changed := range r.changed {
		if committed[changed.content] {
			r.recoverable.add(changed.file)
		} else {
			r.tally.lost.add(changed.file)
		}
	}
}

// Use hands the tally a snapshot that the probe has already paid for. Call it
// before counting any file of that repository.
func (t *Tally) Use(snapshot *git.Snapshot) {
	t.repository(snapshot.Location).snapshot = func() (*git.Snapshot, error) { return snapshot, nil }
}

// Confine promises that every file is at or below one of some real paths, which
// spares listing the rest of a large repository. Call it before counting any file.
func (t *Tally) Confine(paths []string) {
	for i, path := range paths {
		if i == 0 {
			t.confines = path
		}
		for !effect.Within(path, t.confines) {
			t.confines = filepath.Dir(t.confines)
		}
	}
}

// Removes adds folders, by their real paths, to what the line is known to
// remove whole. Call it before counting any file.
func (t *Tally) Removes(paths ...string) { t.removed = append(t.removed, paths...) }

func (t *Tally) repository(at git.Location) *repository {
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.repositories[at]; known != nil {
		return known
	}
	r := &repository{Location: at, tally: t}
	r.snapshot = sync.OnceValues(func() (*git.Snapshot, error) {
		repo, err := git.Open(t.asking, t.job.Host, at)
		if err != nil {
			return nil, err
		}
		if at.Root != "" && effect.Within(t.confines, at.Root) {
			return repo.SnapshotOf(t.asking, r.relative(t.confines)), nil
		}
		return repo.Snapshot(t.asking), nil
	})
	objects, stores := at.Objects(), at.Stores()
	for _, removed := range t.removed {
		r.doomed = r.doomed || effect.Within(objects, removed)
		r.threatened = r.threatened || overlaps(stores, removed)
	}
	t.repositories[at] = r
	return r
}

func overlaps(stores []string, path string) bool {
	return slices.ContainsFunc(stores, func(store string) bool { return effect.Within(store, path) || effect.Within(path, store) })
}

// loseOwnFile counts a file of the git folder. Those of a doomed repository
// mean nothing to a person, so its commits and stashes are counted instead.
func (r *repository) loseOwnFile(own file) {
	r.damaged.Store(true)
	if !r.doomed {
		r.tally.lost.add(own)
	}
}

// settle counts the changed files, and what goes down with the git folders
// that were damaged.
func (t *Tally) settle() {
	var damaged []string
	buried := map[string]bool{}
	for _, r := range t.repositories {
		r.judgeChanged()
		if !r.damaged.Load() {
			continue
		}
		damaged = append(damaged, r.GitDir)
		t.unproven.Store(true) // No remote has its settings, hooks, index and reflogs.
		if r.doomed && !buried[r.CommonDir] {
			buried[r.CommonDir] = true
			if err := t.loseHistory(r.CommonDir); err != nil {
				t.Doubt()
			}
		}
	}
	for _, r := range t.repositories {
		stores := r.Stores()
		if slices.ContainsFunc(damaged, func(dir string) bool { return overlaps(stores, dir) }) {
			t.lost.merge(&r.recoverable)
		}
	}
}

func (t *Tally) loseHistory(commonDir string) error {
	repo, err := git.Open(t.ctx, t.job.Host, git.Location{GitDir: commonDir, CommonDir: commonDir})
	if err != nil {
		return err
	}
	commits, err := repo.Unpushed(t.ctx)
	if err != nil {
		return err
	}
	t.LoseCommits(commits)
	stashes, err := repo.Stashes(t.ctx)
	t.LoseStashes(stashes)
	return err
}
