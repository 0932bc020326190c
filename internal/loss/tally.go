package loss

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

const (
	// gitShare is the part of the time in which a walk may wait for git. The rest
	// is kept for the walk to finish its count if git hangs.
	gitShare = 0.8
	// maxItems is how many lost files a ledger lists, and how many others. Any more are only counted.
	maxItems = 100_000
)

// Tally decides which of the files that a line destroys are lost. A file is not lost when:
//
//   - it is tracked and a commit holds its present content, which a remote has too if the line damages the repository; or
//   - git ignores it, there is evidence that its folder is rebuildable (rebuildable.go), and it is not precious.
//
// It is safe for concurrent use. Each entry must be given each of its files once.
type Tally struct {
	Line
	rebuildable *rebuildable
	// confines is a real path that holds every file, or "".
	confines string

	// asking ends the questions about single files, and ctx all the others.
	ctx, asking context.Context
	stopAsking  context.CancelFunc

	lostItems, otherItems atomic.Int64

	mu           sync.Mutex
	repositories map[git.Location]*repository
	accounts     map[accountKey]*account
	// removed holds the real paths that the line removes whole.
	removed []string
}

func newTally(ctx context.Context, line Line) *Tally {
	t := &Tally{
		Line: line, ctx: ctx, rebuildable: newRebuildable(line.Rebuildable),
		repositories: map[git.Location]*repository{}, accounts: map[accountKey]*account{},
	}
	deadline, _ := ctx.Deadline()
	t.asking, t.stopAsking = context.WithTimeout(ctx, time.Duration(gitShare*float64(time.Until(deadline))))
	return t
}

// Snapshot returns the line's view of a whole working tree.
func (t *Tally) Snapshot(at git.Location) (*git.Snapshot, error) {
	return t.Git.Snapshot(t.asking, at, "")
}

// Confine promises that every file operation stays at or below one of some real paths,
// which spares listing the rest of a large repository. Call it before counting any file.
func (t *Tally) Confine(places []string) {
	if len(places) == 0 || slices.ContainsFunc(t.Plan.Steps, func(step *effect.Step) bool { return step.Git != nil && !step.Opaque }) {
		return // A git command needs the whole listing anyway.
	}
	t.confines = places[0]
	for _, place := range places {
		for !paths.Within(place, t.confines) {
			t.confines = path.Dir(t.confines)
		}
	}
}

// Removes records folders, by their real paths, that the line removes with all that is in them.
func (t *Tally) Removes(folders ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.removed = append(t.removed, folders...)
}

// settle finishes the entries, once all their files have been counted.
func (t *Tally) settle(entries []*Entry) {
	var damaged []string
	for _, r := range t.repositories {
		r.judgeChanged()
		if r.isDamaged() {
			damaged = append(damaged, r.GitDir)
		}
	}
	lost := map[*Entry][]*Files{}
	for _, r := range t.repositories {
		r.settle(damaged, lost)
	}
	changesIgnores := map[*Entry]bool{}
	for key, a := range t.accounts {
		lost[key.entry] = append(lost[key.entry], &a.lost)
		changesIgnores[key.entry] = changesIgnores[key.entry] || a.changesIgnores
	}
	ignoresChanged := false
	for _, e := range entries {
		e.Lost.Files = mergeFiles(lost[e])
		if g := e.Step.Git; e.Git != nil && (len(damaged) > 0 || g.Verb == effect.GitClean && ignoresChanged) {
			e.Unknown |= MayBeMore | MayBeLess
		}
		ignoresChanged = ignoresChanged || changesIgnores[e]
		// Files past the limit cannot be told from those of another entry.
		e.Unknown |= when(e.Lost.Files.Count > len(e.Lost.Files.Items) && len(entries) > 1 && !e.Act.Removes(), MayBeLess)
	}
}

// MayHoldIgnores reports whether a file of this name may tell git what to ignore.
func MayHoldIgnores(name string) bool {
	return strings.HasSuffix(name, "ignore") || strings.Contains(name, "gitignore") || name == "exclude" || name == "config" || name == ".gitconfig"
}
