package loss

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

const (
	// gitShare is the part of the time in which a walk may wait for git. The rest
	// is kept for the walk to finish its count if git hangs.
	gitShare = 0.8
	// maxItems is how many lost files a ledger lists, and how many others. Any more are only counted.
	maxItems = 100_000
	// Up to quickFiles files of up to quickSize bytes are copied in less time than git takes to start.
	quickFiles, quickSize = 16, 256 << 10
)

// Tally decides which of the files that a line destroys are lost. A file is not lost when:
//
//   - it is tracked and a commit holds its present content, which a remote has too if the line damages the repository; or
//   - git ignores it, there is evidence that its folder is rebuildable (rebuildable.go), and it is not precious.
//
// An untracked file is not read, so a copy of a committed file counts as lost. The
// object of a committed file must be on this machine, but its bytes are not verified.
//
// It is safe for concurrent use. Each entry must be given each of its files once.
type Tally struct {
	Line
	rebuildable *rebuildable
	temporary   host.TempDirs
	// workDir is the real working folder if that lies below a temporary one, and otherwise "".
	workDir string
	// confines is a real path that holds every file, or "".
	confines string

	// asking ends the questions about single files, and ctx all the others.
	ctx, asking context.Context
	stopAsking  context.CancelFunc

	lostItems, otherItems, quickItems atomic.Int64

	mu           sync.Mutex
	repositories map[git.Location]*repository
	accounts     map[accountKey]*account
	// removed holds the real paths that the line removes whole.
	removed []string
}

func newTally(ctx context.Context, line Line) *Tally {
	t := &Tally{
		Line: line, ctx: ctx, rebuildable: newRebuildable(line.Rebuildable), temporary: line.Host.TempDirs(),
		repositories: map[git.Location]*repository{}, accounts: map[accountKey]*account{},
	}
	if t.temporary.Contain(line.Host.Dir) {
		t.workDir = line.Paths.Follow(line.Host.Dir).Path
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

// SetsPermissions lists a file or folder that gets another mode or owner.
func (t *Tally) SetsPermissions(e *Entry, file string) { t.list(&e.Kept, &e.Kept.Permissions, file) }

// list adds a path to one of the lists of kept.
func (t *Tally) list(kept *Kept, list *[]string, file string) {
	if !t.ForUndo {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(*list) < maxItems {
		*list = append(*list, file)
	} else {
		kept.Unlisted = true
	}
}

// isScratch reports whether the files in a folder are scratch. In a repository they are so
// only if the settings list a place inside it. One who works in a temporary folder does not mean it as scratch.
func (t *Tally) isScratch(dir string, repo *repository) bool {
	isListed := func(place string) bool {
		return paths.Within(dir, place) && (repo == nil || repo.Root != "" && place != repo.Root && paths.Within(place, repo.Root))
	}
	isProject := t.workDir != "" && paths.Within(dir, t.workDir)
	return repo == nil && !isProject && t.temporary.Contain(dir+"any") || slices.ContainsFunc(t.Scratch, isListed)
}

// sparesGit reports whether a file is one of the few that a quick measurement does not ask git about.
func (t *Tally) sparesGit(stat *unix.Stat_t) bool {
	return t.Quick && stat != nil && stat.Size <= quickSize && t.quickItems.Add(1) <= quickFiles
}

// settle finishes the entries, once all their files have been counted.
func (t *Tally) settle(entries []*Entry) {
	var damaged []string
	repositories := slices.SortedFunc(maps.Values(t.repositories), func(a, b *repository) int { return strings.Compare(a.GitDir, b.GitDir) })
	for _, r := range repositories {
		r.judgeChanged()
		if r.isDamaged() {
			damaged = append(damaged, r.GitDir)
		}
	}
	lost := map[*Entry][]*Files{}
	for _, r := range repositories {
		r.settle(damaged, lost)
	}
	changesIgnores := map[*Entry]bool{}
	for key, a := range t.accounts {
		lost[key.entry] = append(lost[key.entry], &a.lost)
		changesIgnores[key.entry] = changesIgnores[key.entry] || a.changesIgnores
		if key.entry.Unknown |= when(a.guessed, MayBeLess|Unproven); t.ForUndo {
			a.listKept()
		}
	}
	ignoresChanged := false
	for _, e := range entries {
		e.Lost.Files = mergeFiles(lost[e])
		if g := e.Step.Git; e.Git != nil && (len(damaged) > 0 || g.Verb == effect.GitClean && ignoresChanged) {
			e.Unknown |= MayBeMore | MayBeLess
		}
		ignoresChanged = ignoresChanged || changesIgnores[e]
		// Files past the limit cannot be told from those of another entry.
		e.Unknown |= when(e.Lost.Files.HasUnlisted() && len(entries) > 1 && !e.Act.Removes(), MayBeLess)
	}
}

// MayHoldIgnores reports whether a file of this name may tell git what to ignore.
func MayHoldIgnores(name string) bool {
	return strings.HasSuffix(name, "ignore") || strings.Contains(name, "gitignore") || name == "exclude" || name == "config" || name == ".gitconfig"
}
