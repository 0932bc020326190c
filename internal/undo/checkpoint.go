package undo

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

const (
	checkpointName = "/checkpoint.json"
	// checkpointTime bounds the copying for one checkpoint. What is left waits for the next.
	checkpointTime = 2 * time.Second
	// maxWatched bounds the repositories of one line.
	maxWatched = 3
	// callLifetime is how long a call may run. One whose end is never reported is dropped after that.
	callLifetime = 15 * time.Minute
)

// checkpoint is the unsaved work of one working tree, as of the last hook there.
// Each content is a file of its own, which stays until no checkpoint needs it.
type checkpoint struct {
	Version int       `json:"version"`
	Root    Path      `json:"root"`
	Time    time.Time `json:"time"`
	// Files has no content for one that is missing or did not fit.
	Files   []File       `json:"files"`
	Changed []Staged     `json:"changed"`
	Blobs   []Content    `json:"blobs"`
	Refs    git.Refs     `json:"refs"`
	Stashes []git.Commit `json:"stashes"`
	// Calls are those that have begun and not ended, the oldest first.
	Calls []openCall `json:"calls"`

	store  *Store
	folder string
}

type openCall struct {
	Call
	Time time.Time `json:"time"`
	// Entry is the folder of the entry that the call has so far, if it has one.
	Entry Path `json:"entry,omitempty"`
	// Own holds the checkpoint's files that were its conversation's own work as it began.
	Own []Path `json:"own,omitempty"`
}

// Watch adds a checkpoint of each repository in which the line runs something whose effects are not known,
// and has the call recorded as part of an agent's conversation. A folder outside a repository gets
// no checkpoint, and neither does a repository that holds the home folder.
func (d *Draft) Watch(plan effect.Plan, ledger loss.Ledger) {
	d.written, d.sources = map[Path][]Path{}, map[Path]Path{}
	d.noteTargets(plan)
	unsure := map[*effect.Step]bool{}
	for _, e := range ledger.Entries {
		unsure[e.Step] = unsure[e.Step] || e.Unknown.Has(loss.Unmeasured|loss.Partial|loss.Outdated|loss.Guessed|loss.MayBeMore)
	}
	home := d.store.Paths.Follow(d.store.Host.Home()).Path
	for _, step := range plan.Steps {
		if !step.Opaque && !unsure[step] || step.Command.Program() == "shellfirm" {
			continue
		}
		dir := step.Command.Dir
		if dir == "" || step.Command.Elsewhere != "" { // A container may have the project mounted.
			dir = d.store.Host.Dir
		}
		if at, _ := d.store.Git.Find(dir); at.Root != "" && !paths.Within(home, at.Root) && !slices.Contains(d.watched, at) && len(d.watched) < maxWatched {
			d.watched = append(d.watched, at)
		}
	}
	if len(d.shredded) > 0 {
		d.watched = nil
	}
}

func (s *Store) checkpointFolder(root Path) string {
	return s.dir + checkpointsFolder + string(git.HashText([]byte(root), ""))
}

// withCheckpoint lets change work on the checkpoint in a folder, and writes it back. A damaged one starts afresh.
func (s *Store) withCheckpoint(ctx context.Context, folder string, change func(*checkpoint) error) error {
	unlock, err := lock(ctx, folder)
	if err != nil {
		return err
	}
	defer unlock()
	c, damage := readRecord[checkpoint](folder + checkpointName)
	if damage != nil || c.Version != formatVersion {
		c = checkpoint{Version: formatVersion}
	}
	c.store, c.folder = s, folder
	if err := errors.Join(change(&c), writeRecord(folder+checkpointName, &c)); err != nil {
		return err
	}
	needed := map[string]bool{checkpointName[1:]: true}
	for _, f := range c.Files {
		needed[f.Content.In] = true
	}
	for _, blob := range c.Blobs {
		needed[blob.In] = true
	}
	for _, name := range s.names(folder[len(s.dir):]) {
		if !needed[name] {
			err = errors.Join(err, os.Remove(folder+"/"+name))
		}
	}
	return err
}

func (s *Store) eachCheckpoint(ctx context.Context, change func(*checkpoint) error) (err error) {
	for _, name := range s.names(checkpointsFolder) {
		err = errors.Join(err, s.withCheckpoint(ctx, s.dir+checkpointsFolder+name, change))
	}
	return err
}

// watch brings a checkpoint up to date as a call begins.
func (s *Store) watch(ctx context.Context, root Path, call openCall, author *authorship) error {
	folder := s.checkpointFolder(root)
	if err := errors.Join(s.create(), os.MkdirAll(folder, privateFolder)); err != nil {
		return err
	}
	return s.withCheckpoint(ctx, folder, func(c *checkpoint) error {
		c.Root = root
		now := c.look(ctx)
		if _, err := c.blame(ctx, now, len(c.Calls)-1, true); err != nil {
			return err
		}
		c.Calls = slices.DeleteFunc(c.Calls, func(open openCall) bool { return open.Key == call.Key || call.Time.Sub(open.Time) > callLifetime })
		if now.err != nil {
			return now.err
		}
		err := c.update(ctx, now)
		call.Own = author.ownFiles(c)
		author.noteMembers(c, call.Own)
		c.Calls = append(c.Calls, call)
		return err
	})
}

// end makes an entry of what has changed during a call.
func (c *checkpoint) end(ctx context.Context, key string, author *authorship) (Receipt, error) {
	at := slices.IndexFunc(c.Calls, func(open openCall) bool { return open.Key == key })
	if at < 0 {
		return Receipt{}, nil
	}
	now := c.look(ctx)
	author.noteChanges(c, c.Calls[at], now)
	author.noteRecords(ctx, c, c.Calls[at], now)
	receipt, err := c.blame(ctx, now, at, false)
	if err != nil { // The call stays open, or the next one would drop the only copies.
		return Receipt{}, err
	}
	if c.Calls = slices.Delete(c.Calls, at, at+1); len(c.Calls) > 0 {
		err = c.update(ctx, now) // The other calls must not be blamed for the same changes.
	}
	return receipt, err
}

// Settle makes entries for the calls whose end has not been reported.
func (s *Store) Settle(ctx context.Context) error {
	return s.eachCheckpoint(ctx, func(c *checkpoint) error {
		if len(c.Calls) == 0 {
			return nil
		}
		now := c.look(ctx)
		if _, err := c.blame(ctx, now, len(c.Calls)-1, true); err != nil {
			return err
		}
		c.Calls = slices.DeleteFunc(c.Calls, func(open openCall) bool { return now.err != nil || s.Host.Now().Sub(open.Time) > callLifetime })
		return c.update(ctx, now)
	})
}

// sight is a working tree as it is now.
type sight struct {
	work
	repo    *git.Repo
	refs    git.Refs
	stashes []git.Commit
	// err is set if git cannot say, as when the repository has gone.
	err error
}

func (c *checkpoint) look(ctx context.Context) (now sight) {
	at, _ := git.At(string(c.Root))
	if now.repo, now.err = c.store.Git.Open(ctx, at); now.err != nil {
		return now
	}
	var asking sync.WaitGroup
	var failure error
	asking.Go(func() {
		if now.refs, failure = c.store.Git.Pointers(ctx, now.repo); failure == nil && now.refs[git.StashRef] != "" {
			now.stashes, failure = now.repo.Stashes(ctx)
		}
	})
	now.work, now.err = findWork(ctx, now.repo, c.store.Precious)
	asking.Wait()
	now.err = errors.Join(now.err, failure)
	return now
}

// update makes the checkpoint that of the present, and copies only what has changed.
func (c *checkpoint) update(ctx context.Context, now sight) error {
	ctx, cancel := context.WithTimeout(ctx, checkpointTime)
	defer cancel()
	w := newWriter(ctx, c.folder, c.store.limits.maxSave())
	w.separate = true
	store := Path(c.store.Paths.Follow(c.store.dir).Path) // It may lie in the repository, and must not copy itself.
	files, stale := c.reuse(slices.DeleteFunc(slices.Concat(now.tracked, now.untracked), func(file Path) bool { return file.within(store) }), w)
	var bytes int64
	for _, f := range stale {
		bytes += f.Size
	}
	if len(stale) > 0 && c.store.makeRoom(min(bytes, w.room)) == nil {
		slices.SortFunc(stale, func(a, b *File) int { return compareWorth(*a, *b) })
		for _, f := range stale {
			if state, content, err := w.saveFile(f.Path); err == nil {
				f.State, f.Content = state, content
			}
		}
	}
	c.Time, c.Files, c.Refs, c.Stashes, c.Changed = c.store.Host.Now(), files, now.refs, now.stashes, nil
	for name := range c.Refs {
		if paths.Within(name, git.Remotes) {
			delete(c.Refs, name)
		}
	}
	return c.updateIndex(w, now)
}

// reuse returns the files at some paths, with their content where the checkpoint has it already.
func (c *checkpoint) reuse(present []Path, w *writer) (files []File, stale []*File) {
	known := make(map[Path]File, len(c.Files))
	for _, f := range c.Files {
		known[f.Path] = f
	}
	slices.Sort(present)
	files = make([]File, 0, len(present))
	for _, file := range slices.Compact(present) {
		state, _ := stateOf(file) // What cannot be looked at cannot be saved.
		files = append(files, File{Path: file, State: state})
		switch old, f := known[file], &files[len(files)-1]; {
		case old.Content.ID != "" && old.isIntact(file, state, c.Time):
			f.Content = old.Content
			w.written.Add(f.Size)
		case state.hasContent() && state.Size <= w.room/spareShare:
			stale = append(stale, f)
		}
	}
	return files, stale
}

// updateIndex keeps the staged versions, since git may prune them before anyone asks for an undo.
func (c *checkpoint) updateIndex(w *writer, now sight) error {
	stored := map[git.ID]Content{}
	for _, blob := range c.Blobs {
		stored[blob.ID] = blob
	}
	for _, f := range c.Files {
		stored[f.Content.ID] = f.Content
	}
	var missing []git.ID
	c.Blobs = nil
	for _, change := range now.Changed {
		c.Changed = append(c.Changed, Staged{Path: Path(change.Path), Was: change.Staged})
		switch blob, isStored := stored[change.Staged.ID]; {
		case change.Staged.ID == "" || change.Staged.ID == change.Committed.ID:
		case isStored:
			c.Blobs = append(c.Blobs, blob)
		default:
			missing = append(missing, change.Staged.ID)
		}
	}
	blobs, _ := w.saveBlobs(now.repo, missing) // The repository has those that do not fit.
	c.Blobs = append(c.Blobs, blobs...)
	return w.close()
}

// purge overwrites the copies of some files.
func (c *checkpoint) purge(isShredded func(Path) bool) (err error) {
	for _, staged := range c.Changed {
		if at := slices.IndexFunc(c.Blobs, func(blob Content) bool { return blob.ID == staged.Was.ID }); at >= 0 && isShredded(c.Root+"/"+staged.Path) {
			err, c.Blobs = errors.Join(err, erase(c.folder, c.Blobs[at])), slices.Delete(c.Blobs, at, at+1)
		}
	}
	c.Files = slices.DeleteFunc(c.Files, func(f File) bool {
		if isShredded(f.Path) {
			err = errors.Join(err, erase(c.folder, f.Content))
		}
		return isShredded(f.Path)
	})
	return err
}
