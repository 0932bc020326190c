package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"shellfirm/internal/sys/git"
)

// likelyEnd is when a call whose end was not reported is taken to have ended. What is written later is someone else's.
const likelyEnd = 2 * time.Minute

// blame adds what has changed since the checkpoint to the entry of one of its calls, if there is such a call.
// It is late when that call's end has not been reported.
func (c *checkpoint) blame(ctx context.Context, now sight, call int, late bool) (receipt Receipt, err error) {
	if call < 0 {
		return Receipt{}, nil
	}
	open, s := &c.Calls[call], c.store
	var cutoff time.Time
	if late {
		cutoff = open.Time.Add(likelyEnd)
	}
	files, r := c.changedFiles(cutoff), newRepoDraft()
	if now.err == nil {
		files = append(files, c.changedInGit(ctx, now, r, cutoff)...)
	}
	if len(files)+len(r.refs)+len(r.index)+len(r.stashes) == 0 {
		return Receipt{}, nil
	}
	var bytes int64
	for _, f := range files {
		bytes += f.Content.Size
	}
	if err := s.makeRoom(bytes); err != nil {
		return Receipt{}, err
	}
	err = s.whileLocked(ctx, func() error {
		e := &Entry{Summary: Summary{folder: string(open.Entry)}}
		isNew := open.Entry == "" || e.load(true) != nil || e.Done
		if isNew {
			e = s.newEntry(OfCommand, open.Origin)
			e.Time = open.Time
		}
		w := newWriter(ctx, e.folder, s.limits.maxSave())
		receipt = c.addFiles(w, e, files)
		if err := c.addRecords(w, e, r, now); err != nil {
			e.Incomplete = cmp.Or(e.Incomplete, err.Error())
		}
		if err := cmp.Or(w.close(), context.Cause(ctx)); err != nil { // The checkpoint keeps its copies for another try.
			return err
		}
		e.Bytes += w.written.Load()
		if s.observe(ctx, e, cutoff); e.count() == 0 {
			return os.RemoveAll(e.folder)
		}
		if err := s.publish(e); err != nil {
			return err
		}
		if s.Checkpointed != nil && isNew {
			s.Checkpointed(e.Summary)
		}
		receipt.ID, open.Entry = e.ID, Path(e.folder)
		return nil
	})
	return receipt, err
}

// changedFiles returns those of the checkpoint's files that are no longer as they were.
func (c *checkpoint) changedFiles(cutoff time.Time) (changed []File) {
	for _, f := range c.Files {
		now, err := stateOf(f.Path)
		if err == nil && f.hasContent() && !f.isIntact(f.Path, now, c.Time) && (cutoff.IsZero() || now.Modified <= cutoff.UnixNano()) {
			changed = append(changed, f)
		}
	}
	return changed
}

// changedInGit notes the refs, stashes and staged versions that were dropped, and returns the committed files that were changed.
func (c *checkpoint) changedInGit(ctx context.Context, now sight, r *repoDraft, cutoff time.Time) (files []File) {
	for name, was := range c.Refs {
		if is := now.refs[name]; name != git.Head && name != git.StashRef && is != was && (is == "" || !now.repo.Contains(ctx, is, was)) {
			r.refs[name] = &is
		}
	}
	r.stashes = slices.DeleteFunc(slices.Clone(c.Stashes), func(stash git.Commit) bool {
		return slices.ContainsFunc(now.stashes, func(other git.Commit) bool { return other.ID == stash.ID })
	})
	wasUnsaved := map[Path]bool{}
	for _, f := range c.Files {
		wasUnsaved[f.Path] = true
	}
	for _, was := range c.replacedVersions(ctx, now, r) {
		file := c.Root + "/" + was.Path
		state, err := stateOf(file)
		if wasUnsaved[file] || err != nil || !cutoff.IsZero() && state.Modified > cutoff.UnixNano() {
			continue
		}
		if r.index[string(was.Path)] = was; was.Was.ID != "" {
			f := File{Path: file, State: stateOfBlob(was.Was), Content: Content{ID: was.Was.ID, GitDir: Path(now.repo.CommonDir)}}
			if state.Type == f.Type && state.exists() { // Git knows only whether a file is executable.
				f.Perm, f.UID, f.GID = state.Perm&^0o111|f.Perm&0o111&(state.Perm>>2), state.UID, state.GID
			}
			if !f.isIntact(file, state, c.Time) {
				files = append(files, f)
			}
		}
	}
	c.droppedVersions(ctx, now, r)
	return files
}

// replacedVersions returns the committed versions of the paths that have changed. A call that
// only goes to another branch, or adds commits to this one, replaces none.
func (c *checkpoint) replacedVersions(ctx context.Context, now sight, r *repoDraft) (versions []Staged) {
	before, after := c.Refs[c.Refs.HeadRef()], now.refs[now.refs.HeadRef()]
	_, rewritten := r.refs[c.Refs.HeadRef()]
	if before != after && !rewritten || c.Refs.HeadRef() != now.refs.HeadRef() {
		return nil
	}
	listed := map[string]bool{}
	if rewritten {
		differences, _ := now.repo.Differences(ctx, before, after) // The commit has been pruned already.
		for _, difference := range differences {
			versions, listed[difference.Path] = append(versions, Staged{Path: Path(difference.Path), Was: difference.From}), true
		}
	}
	for _, change := range now.Changed {
		if !listed[change.Path] && change.Committed.ID != "" {
			versions = append(versions, Staged{Path: Path(change.Path), Was: change.Committed})
		}
	}
	return versions
}

// droppedVersions notes the index entries that differed from the commit, and now differ from what they were.
func (c *checkpoint) droppedVersions(ctx context.Context, now sight, r *repoDraft) {
	staged := map[Path]git.ID{}
	for _, change := range now.Changed {
		staged[Path(change.Path)] = change.Staged.ID
	}
	var clean []string
	for _, was := range c.Changed {
		if _, listed := staged[was.Path]; !listed {
			clean = append(clean, string(was.Path))
		}
	}
	committed, _ := now.repo.InHead(ctx, clean) // Without an answer they count as dropped.
	for _, was := range c.Changed {
		isOnlyStaged := slices.ContainsFunc(c.Blobs, func(blob Content) bool { return blob.ID == was.Was.ID })
		if is := cmp.Or(staged[was.Path], committed[string(was.Path)]); is != was.Was.ID && (isOnlyStaged || len(r.refs) > 0) {
			r.index[string(was.Path)] = was
		}
	}
}

// addFiles copies some of the checkpoint's files into an entry, unless it has them already.
func (c *checkpoint) addFiles(w *writer, e *Entry, files []File) (receipt Receipt) {
	listed := map[Path]bool{}
	for _, f := range e.Files {
		listed[f.Path] = f.Role == whole
	}
	for _, f := range files {
		var err error
		switch {
		case listed[f.Path], e.hasDatabaseOf(f.Path):
			continue
		case f.Content.ID == "":
			err = fmt.Errorf("%s did not fit into the checkpoint", f.Path)
		case f.Content.In != "":
			f.Content, err = w.copyFrom(c.folder, f.Content)
		}
		if err != nil {
			e.Incomplete = cmp.Or(e.Incomplete, err.Error())
			continue
		}
		e.Files = append(e.Files, f)
		if now, _ := stateOf(f.Path); now.Size == 0 && f.Size > 0 && f.Content.In != "" {
			receipt.Files, receipt.Bytes = append(receipt.Files, f.Path), receipt.Bytes+f.Size
		}
	}
	return receipt
}

// addRecords adds git's dropped records to an entry that has none for this repository yet.
func (c *checkpoint) addRecords(w *writer, e *Entry, r *repoDraft, now sight) error {
	if len(r.refs)+len(r.index)+len(r.stashes) == 0 || slices.ContainsFunc(e.Repositories, func(saved *Repository) bool { return saved.Root == c.Root }) {
		return nil
	}
	saved, err := r.save(w, now.repo, c.Refs, remoteTips(now.refs))
	for _, blob := range c.Blobs {
		isSaved := func(other Content) bool { return other.ID == blob.ID }
		if slices.ContainsFunc(saved.Index, func(staged Staged) bool { return staged.Was.ID == blob.ID }) && !slices.ContainsFunc(saved.Blobs, isSaved) {
			copied, failure := w.copyFrom(c.folder, blob)
			saved.Blobs, err = append(saved.Blobs, copied), errors.Join(err, failure)
		}
	}
	e.Repositories = append(e.Repositories, saved)
	return err
}

func remoteTips(refs git.Refs) (tips []git.ID) {
	for name, tip := range refs {
		if Path(name).within(git.Remotes) {
			tips = append(tips, tip)
		}
	}
	return tips
}
