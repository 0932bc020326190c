package trace

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

const (
	// maxTextBytes bounds a file that is read as text, such as a patch.
	maxTextBytes = 16 << 20
	// maxMoves bounds the moves that are followed. A step that meets a later one still counts as changed by it.
	maxMoves = 1_000
)

// overlay is what the steps so far have changed, laid over the disk as it is
// now. It tells each step what it will find: scratch (scratch.go), a place that
// was vacated or moved into, or something that cannot be measured now.
type overlay struct {
	view       disk.View
	selected   effect.Selection
	selectedBy *effect.Step
	fetched    bool
	// texts holds what the line spells out and puts in files, by clean path.
	texts map[string][]shell.Word
	// vacated holds the real paths that a file was moved away from, and backups the new copies of files, by their own.
	vacated map[string]vacancy
	backups map[string]string
	moves   []move
	// arrivals holds the last file that was copied or moved to each real path since an opaque step.
	arrivals map[string]effect.File

	// opaque holds the steps that may have changed anything.
	opaque steps
	// These hold real paths: those that got new content, were removed, or were moved or
	// copied from, and the working trees in which git removed or brought back files.
	written, removed, sources, checkedOut pathLog
	// replaced holds the files that get all new content.
	replaced pathLog
	// unstashed holds the working trees that get the only copy of a stash's edits.
	unstashed pathLog

	scratch
}

// move is a move that the line makes. From holds the present paths of all that arrives.
type move struct {
	from []string
	to   string
	step *effect.Step
}

func newOverlay(view disk.View) *overlay {
	return &overlay{
		view: view, texts: map[string][]shell.Word{}, vacated: map[string]vacancy{}, backups: map[string]string{}, arrivals: map[string]effect.File{},
		written: pathLog{}, removed: pathLog{}, sources: pathLog{}, checkedOut: pathLog{}, unstashed: pathLog{}, replaced: pathLog{},
		scratch: scratch{made: map[string]place{}, created: map[string]bool{}, repositories: map[string]*effect.Step{}, filled: pathLog{}, linked: pathLog{}, used: pathLog{}},
	}
}

// IsDir implements [programs.Disk].
func (o *overlay) IsDir(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.IsDir() || o.madeFolder(path.Clean(file))
}

// Text implements [programs.Disk].
func (o *overlay) Text(file string) string {
	if texts := o.texts[path.Clean(file)]; len(texts) > 0 {
		return shell.Join(texts, "").Text
	}
	text, _ := host.ReadSmall(file, maxTextBytes) // An unreadable file has no text.
	return string(text)
}

// Selected implements [programs.Disk].
func (o *overlay) Selected() effect.Selection { return o.selected }

// Fetched implements [programs.Disk].
func (o *overlay) Fetched() bool { return o.fetched }

// add tells the next step what came before it, and records what it changes.
func (o *overlay) add(step *effect.Step) {
	if step.SelectedBy = o.selectedBy; step.Selects != (effect.Selection{}) {
		o.selectedBy = step
	}
	o.selected = effect.Selection{Branch: cmp.Or(step.Selects.Branch, o.selected.Branch), Cluster: cmp.Or(step.Selects.Cluster, o.selected.Cluster)}
	o.vacate(step)
	if !step.Command.Unordered {
		o.applyTo(step)
	}
	if step.Opaque {
		o.opaque.add(step)
		clear(o.arrivals) // It may have used what arrived, as a test run uses its settings.
	}
	if step.Command.Elsewhere != "" {
		return
	}
	if g := step.Git; g != nil {
		if g.Scratch = o.isScratchRepository(step); g.Creates != "" && absent(g.Creates) {
			o.repositories[g.Creates] = step
		}
		if g.Changes&effect.GitFiles != 0 || g.Verb == effect.GitClean {
			o.checkedOut.add(cmp.Or(g.At.Root, "/"), step)
		}
		if g.Verb == "stash pop" || g.Verb == "stash branch" {
			o.unstashed.add(cmp.Or(g.At.Root, "/"), step)
		}
		takesIn := slices.Contains([]effect.GitVerb{"merge", "rebase", "pull", effect.GitReset}, g.Verb)
		o.fetched = g.Verb == "fetch" || g.Verb == "remote update" || o.fetched && !takesIn
	}
	for i, file := range step.Files {
		step.Files[i].Collides = file.Collides || o.collides(file)
		o.record(step, file)
	}
	o.recordScratch(step)
}

// collides reports whether a copy or a move replaces another file that the line has only just put there.
func (o *overlay) collides(file effect.File) bool {
	earlier, arrived := o.arrivals[file.Real]
	delete(o.arrivals, file.Real)
	if file.Act != effect.Replace || file.Real == "" || file.Transfer != effect.Copy && file.Transfer != effect.Move || o.IsDir(file.Source) || file.Command.Supposed {
		return false
	}
	o.arrivals[file.Real] = file
	// Within one command the GNU programs refuse. An alternative runs only if the earlier command has failed.
	refused := earlier.Command == file.Command && !file.Command.IsBSD()
	return arrived && !refused && earlier.Source != file.Source && file.Command.Branch.Follows(earlier.Command.Branch)
}

func (o *overlay) record(step *effect.Step, file effect.File) {
	switch {
	case file.Act.Removes():
		o.removed.add(file.Real, step)
	case file.Act == effect.MoveAway:
		o.removed.add(cmp.Or(file.Real, "/"), step)
	case file.Act.Writes() && !paths.IsStream(file.Real):
		if o.written.add(cmp.Or(file.Real, "/"), step); file.Act != effect.Edit && step.Command.Branch == nil {
			o.replaced.add(file.Real, step)
		}
	}
	if file.Source == "" || file.Transfer == effect.Symlink {
		return
	}
	source := o.view.Paths.Locate(file.Source).Path
	o.sources.add(source, step)
	if file.Transfer == effect.Move && file.Real != "" && len(o.moves) < maxMoves {
		o.moves = append(o.moves, move{append(o.movedTo(source, true, step), source), file.Real, step})
	}
}

// movedTo returns the present paths of what other steps move to a real path or, for a tree, below it.
func (o *overlay) movedTo(file string, tree bool, asker *effect.Step) []string {
	var origins []string
	for _, m := range o.moves {
		for _, from := range m.from {
			switch {
			case m.step == asker || len(origins) >= maxMoves:
			case paths.Within(file, m.to):
				origins = append(origins, from+file[len(m.to):])
			case tree && paths.Within(m.to, file):
				origins = append(origins, from)
			}
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

// applyTo marks how the other steps change what a step finds.
func (o *overlay) applyTo(step *effect.Step) {
	more, less := o.opaque.besides(step), false
	if g := step.Git; g != nil {
		more = more || o.written.overlaps(cmp.Or(g.At.Root, g.At.GitDir), step) || o.written.overlaps(g.At.CommonDir, step)
		less = o.sources.overlaps(g.At.Root, step)
		step.MayGainWork = more && (o.mayBeFilled(g.At.Root) || o.written.overlaps(g.At.CommonDir, step))
	}
	for i := range step.Files {
		file := &step.Files[i]
		if file.Scratch = o.touchesOnlyScratch(*file); file.Scratch || file.Act == effect.MoveAway || paths.IsStream(file.Real) {
			continue
		}
		if len(o.written)+len(o.removed)+len(o.checkedOut) > 0 {
			moreHere, lessHere := o.changes(step, file)
			more, less = more || moreHere, less || lessHere
		}
		if more && (o.mayBeFilled(file.Real) || file.Target.Many() && o.mayBeFilled("/")) {
			step.MayGainWork = true
		}
	}
	if len(o.removed) > 0 && step.Command.Dir != "" { // The step may fail in a folder that has gone.
		less = less || o.removed.covers(o.view.Paths.Follow(step.Command.Dir).Path, step)
	}
	step.MayLoseMore, step.MayLoseLess = more, more || less
}

// mayBeFilled reports whether the line may bring existing work to a real path, which is "" if unknown.
func (o *overlay) mayBeFilled(file string) bool {
	file = cmp.Or(file, "/")
	return o.filledAnywhere || o.filled.overlaps(file, nil) || o.linked.overlaps(file, nil) || o.unstashed.overlaps(file, nil)
}

// changes reports whether other steps may make one operation destroy more, or less, than it would now.
func (o *overlay) changes(step *effect.Step, file *effect.File) (more, less bool) {
	if file.Real == "" || file.Target.Many() {
		// Anything that is written may join the set, and anything that is moved or copied may leave it.
		more, less = o.written.reaches("/", step), o.sources.reaches("/", step)
	}
	if file.Real == "" {
		return more, less
	}
	gone := func(place string) bool { return o.removed.overlaps(place, step) || o.checkedOut.overlaps(place, step) }
	at := o.view.Paths.Locate(file.Path)
	if file.Reach.Named.Follows() {
		at = o.view.Paths.Follow(file.Path)
	}
	for _, detour := range at.Detours() {
		step.MayGainWork, less = step.MayGainWork || o.written.covers(detour, step) || gone(detour), true
	}
	if o.written.overlaps(file.Real, step) {
		more, file.MovedIn = true, o.movedTo(file.Real, file.Reach.Tree && file.Transfer == 0, step)
	}
	// Git may bring back a link that leads somewhere else.
	step.MayGainWork = step.MayGainWork || (at.Err != nil || file.Reach.Named.Follows() && absent(file.Real)) && o.checkedOut.covers(file.Real, step)
	more = more || step.MayGainWork
	less = less || o.sources.overlaps(file.Real, step)
	if file.Transfer != 0 {
		source := o.view.Paths.Follow(file.Source).Path
		arrives := o.written.overlaps(source, step) || o.checkedOut.overlaps(source, step)
		more, less = more || arrives && file.Reach.Tree, less || arrives || gone(source) || gone(file.Real)
	}
	return more, less
}

// presentAbove returns the nearest folder above a path that is there now.
func presentAbove(file string) string {
	dir := path.Dir(path.Clean(file))
	for absent(dir) && path.IsAbs(dir) {
		dir = path.Dir(dir)
	}
	return dir
}

// absent is false of a path that cannot be looked at.
func absent(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}
