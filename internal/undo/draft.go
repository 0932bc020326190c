package undo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

var errTooMany = errors.New("it is more files than one save may take")

// Draft is what to save for one line. Making one only reads.
type Draft struct {
	// Obstacle says why work that the line destroys cannot all be saved. It is nil if it seems that it can.
	Obstacle error
	// OnlyEdits is set when each such file is only changed in part.
	OnlyEdits bool
	// LosesRows is set when a SQLite table is emptied, which is work that no ledger lists.
	LosesRows bool

	store *Store
	files map[Path]*candidate
	repos map[git.Location]*repoDraft
	// watched holds the repositories that get a checkpoint.
	watched  []git.Location
	shredded shredded
	// For an agent, written holds the files that the line writes, each with those whose content ends up there.
	written             map[Path][]Path
	mayWrite, unstashes bool
	// sources holds what the line copies or moves, by where it arrives.
	sources map[Path]Path
	derived []effect.Derived
	// records is how many commits and stashes it makes of the working tree.
	records int
	// lost is the part of the ledger that is worth a notice.
	lost loss.Losses
}

// candidate is a file to save. One that is not work is saved if there is room, and passed over in silence if not.
type candidate struct {
	File
	isWork bool
}

// Applies reports whether a plan may change anything that undo can bring back. It costs nothing.
func Applies(plan effect.Plan) bool {
	return slices.ContainsFunc(plan.Steps, func(step *effect.Step) bool {
		g := step.Git
		return changesDatabase(step) || step.Command.Elsewhere == "" && (g != nil && (g.Discards != 0 || g.MayOverwrite() ||
			slices.Contains([]effect.GitVerb{effect.GitCheckout, effect.GitSwitch, effect.GitRemoveWorktree, effect.GitNarrow}, g.Verb)) ||
			slices.ContainsFunc(step.Files, func(f effect.File) bool { return f.Destroys() || f.Transfer == effect.Move }))
	})
}

// Draft lists what to save, from a ledger that was measured for undo.
func (s *Store) Draft(plan effect.Plan, ledger loss.Ledger) *Draft {
	d := &Draft{store: s, files: map[Path]*candidate{}, repos: map[git.Location]*repoDraft{}, shredded: shredded{}, OnlyEdits: true}
	last := lastChange(plan)
	measured := map[*effect.Step]*loss.Entry{}
	for _, e := range ledger.Entries {
		if e.Git != nil {
			measured[e.Step] = e
		}
		if !shreds(e) && e.Subject == nil && (!e.Step.Followed() || e.Lost.HasWork()) { // A build's own cleaning is not worth an entry.
			d.addEntry(e, e.Step == last)
		}
	}
	for _, step := range plan.Steps {
		if step.Git != nil && step.Git.At.GitDir != "" && step.Command.Elsewhere == "" && !step.Command.Doubtful {
			d.addGit(step, measured[step], step == last)
		}
	}
	d.addMoves(plan)
	d.addDatabases(plan)
	d.dropShredded(plan, ledger)
	d.Obstacle = cmp.Or(d.Obstacle, d.weigh(plan))
	return d
}

// Forecast says what would stand in the way of saving the work that a ledger loses, unless all of it is mere edits.
func (s *Store) Forecast(plan effect.Plan, ledger loss.Ledger) error {
	if slices.ContainsFunc(ledger.Entries, func(e *loss.Entry) bool { return e.Lost.Files.Work > 0 && e.Lost.Files.HasUnlisted() }) {
		return errTooMany // Listing them would take as long as counting them did.
	}
	if d := s.Draft(plan, ledger); !d.OnlyEdits {
		return d.Obstacle
	}
	return nil
}

// IsEmpty reports whether there is nothing to do before the line runs.
func (d *Draft) IsEmpty() bool {
	return len(d.files)+len(d.repos)+len(d.watched)+len(d.shredded) == 0 && d.Obstacle == nil && !d.mayWrite
}

// lastChange returns the last step that may change a file. What a line leaves can be foreseen only for that one.
func lastChange(plan effect.Plan) *effect.Step {
	for _, step := range slices.Backward(plan.Steps) {
		if step.Opaque || step.Git != nil || len(step.Folders) > 0 || slices.ContainsFunc(step.Files, func(f effect.File) bool { return !paths.IsStream(f.Real) }) {
			return step
		}
	}
	return nil
}

func (d *Draft) addEntry(e *loss.Entry, foreseeable bool) {
	forecast := func(*File) {}
	if foreseeable {
		forecast = forecastOf(e)
	}
	add := func(file string, role Role, isWork bool) *candidate {
		c := d.add(Path(file), role, isWork)
		forecast(&c.File)
		return c
	}
	isSure := !e.Unknown.Has(loss.Outdated)
	for item := range e.Lost.Files.Items.All() {
		add(item.Path(), whole, isSure && item.IsWork())
	}
	losesHistory := len(e.Lost.Commits)+len(e.Lost.Stashes) > 0
	for _, file := range e.Kept.GitFiles {
		add(file, whole, losesHistory)
	}
	for _, file := range slices.Concat(e.Kept.Copies, e.Kept.Folders) {
		add(file, whole, false)
	}
	for gitDir, items := range e.Kept.Committed {
		for _, item := range items {
			if c := add(item.Path(), whole, false); !c.isWork {
				c.Content = Content{ID: item.Blob, GitDir: Path(gitDir)}
			}
		}
	}
	for _, file := range e.Kept.Permissions {
		add(file, permissions, false)
	}
	if isSure && (e.Lost.Files.Work > 0 || losesHistory) {
		d.OnlyEdits = d.OnlyEdits && e.Act == effect.Edit
		d.lost.Commits, d.lost.Stashes = append(d.lost.Commits, e.Lost.Commits...), append(d.lost.Stashes, e.Lost.Stashes...)
		if e.Lost.Files.HasUnlisted() || losesHistory && e.Kept.Unlisted {
			d.Obstacle = errTooMany
		}
	}
}

// add lists a path. Saving all of it takes the place of any other role.
func (d *Draft) add(file Path, role Role, isWork bool) *candidate {
	c := d.files[file]
	if c == nil {
		c = &candidate{File: File{Path: file, Role: role}}
		d.files[file] = c
	}
	if role == whole {
		c.Role = whole
	}
	if c.isWork = c.isWork || isWork; c.isWork {
		c.Content = Content{}
	}
	return c
}

// forecastOf returns a function that notes what an entry leaves of a file, if that is known.
func forecastOf(e *loss.Entry) func(*File) {
	if e.Git != nil {
		return func(f *File) {
			id, written := e.Git.Writes[string(f.Path)]
			verb := e.Step.Git.Verb
			f.Becomes, f.Removed = id, written && id == "" || verb == effect.GitClean || verb == effect.GitRemoveWorktree
		}
	}
	targets := map[Path]effect.File{}
	for _, file := range e.Step.Files {
		if file.Act == e.Act {
			targets[Path(file.Real)] = file
		}
	}
	return func(f *File) {
		switch target := targets[f.Path]; {
		case e.Act.Removes():
			f.Removed = e.Act != effect.Clear
		case target.Text != nil:
			f.Becomes = git.HashText([]byte(*target.Text), "")
		case target.Transfer == effect.Copy && target.Source != "" && !e.Step.MayLoseLess:
			f.Becomes = identify(Path(paths.Real(target.Source)))
		}
	}
}

// addMoves lists what the line moves. To another disk a move is a copy and a removal, so there the source is saved.
func (d *Draft) addMoves(plan effect.Plan) {
	arrived := map[Path]*candidate{}
	for _, step := range plan.Steps {
		for _, file := range step.Files {
			if file.Transfer != effect.Move || file.Source == "" || file.Real == "" || step.Command.Elsewhere != "" || step.Followed() {
				continue
			}
			from, to := Path(d.store.Paths.Locate(path.Clean(file.Source)).Path), Path(file.Real)
			c := arrived[from]
			if delete(arrived, from); c == nil && d.files[from] == nil && from != to {
				c = d.add(from, moved, false)
			}
			if c == nil {
				continue
			}
			if c.MovedTo, arrived[to] = to, c; !onSameDisk(from, to) {
				c.MovedTo = ""
				d.addTree(string(c.Path))
				if replaced := d.files[to]; replaced != nil {
					replaced.Becomes = identify(from)
				}
			}
		}
	}
	d.copySwapped(arrived)
}

// copySwapped saves the files that go round in a circle, since no order of moves takes that back.
func (d *Draft) copySwapped(arrived map[Path]*candidate) {
	for to, c := range arrived {
		next := c
		for left := len(arrived); left > 0 && next != nil && next.Path != to; left-- {
			next = arrived[next.Path]
		}
		if next != nil && next.Path == to {
			d.addTree(string(to))
			next.MovedTo, next.Removed, next.Becomes = "", false, identify(c.Path)
		}
	}
}

func onSameDisk(a, b Path) bool {
	var first, second unix.Stat_t
	return unix.Stat(string(a.dir()), &first) != nil || unix.Stat(string(b.dir()), &second) != nil || first.Dev == second.Dev
}

func shreds(e *loss.Entry) bool {
	return slices.ContainsFunc(e.Step.Files, func(f effect.File) bool { return f.Act == e.Act && f.Shreds() })
}

// dropShredded leaves out what the line shreds, even if another step removes it too.
func (d *Draft) dropShredded(plan effect.Plan, ledger loss.Ledger) {
	for _, step := range plan.Steps {
		for _, file := range step.Files {
			if file.Shreds() && file.Real != "" && step.Command.Elsewhere == "" {
				d.shredded[Path(file.Real)] = d.shredded[Path(file.Real)] || file.Reach.Tree
			}
		}
	}
	for _, e := range ledger.Entries {
		if !shreds(e) { // Only the ledger knows the files that find supplies.
			continue
		}
		found := slices.Clone(e.Kept.Copies)
		for _, items := range append(slices.Collect(maps.Values(e.Kept.Committed)), slices.Collect(e.Lost.Files.Items.All())) {
			for _, item := range items {
				found = append(found, item.Path())
			}
		}
		for _, file := range found {
			d.shredded[Path(file)] = true
		}
	}
	store := Path(d.store.Paths.Follow(d.store.dir).Path)
	for file := range d.files {
		if d.shredded.has(file) || d.store.dir != "" && file.within(store) {
			delete(d.files, file)
		}
	}
}

// weigh looks at the work that is to be saved, and says what stands in the way.
func (d *Draft) weigh(plan effect.Plan) error {
	bytes, limits := int64(0), d.store.limits
	for _, c := range d.files {
		if !c.isWork {
			continue
		}
		state, err := c.stateNow()
		if err == nil && state.exists() && state.Type.IsRegular() {
			bytes += state.Size
			if err = unix.Access(string(c.Path), unix.R_OK); err != nil {
				err = &fs.PathError{Op: "read", Path: string(c.Path), Err: err}
			}
		}
		if err != nil {
			return err
		} else if bytes > limits.maxSave() {
			return limits.tooLarge()
		}
	}
	if bytes == 0 && d.lost.Count() == 0 {
		return nil
	}
	return cmp.Or(d.store.survives(plan), d.store.fits(bytes))
}

// survives reports a plan that takes the store along.
func (s *Store) survives(plan effect.Plan) error {
	store := s.Paths.Follow(s.dir).Path
	for _, step := range plan.Steps {
		for _, file := range step.Files {
			if file.Act.Removes() && file.Reach.Tree && file.Real != "" && s.dir != "" && paths.Within(store, file.Real) {
				return fmt.Errorf("the line also deletes the undo store, in %s", file.Real)
			}
		}
	}
	return nil
}

// addTree lists a file, or a folder with as much of what is in it as a checkpoint would take.
func (d *Draft) addTree(folder string) {
	left := maxUntracked
	_ = filepath.WalkDir(folder, func(file string, _ os.DirEntry, _ error) error { // Saving passes over what cannot be read.
		d.add(Path(file), whole, false).Removed = true
		if left--; left == 0 {
			return fs.SkipAll
		}
		return nil
	})
}
