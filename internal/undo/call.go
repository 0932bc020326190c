package undo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"shellfirm/internal/sys/git"
)

// Call is one run of a line.
type Call struct {
	Origin
	// Key is what the hook after the line passes to [Store.End]. It is empty if there is no such hook.
	Key string `json:"key"`
}

// pending is what a call has left to finish.
type pending struct {
	Version int `json:"version"`
	// Entry is the folder of what was saved before it, and Watched holds the roots of its checkpoints.
	Entry   Path        `json:"entry,omitempty"`
	Watched []Path      `json:"watched,omitempty"`
	Author  *authorship `json:"author,omitempty"`
}

func (s *Store) callFile(key string) string {
	return s.dir + callsFolder + string(git.HashText([]byte(key), ""))
}

// write takes less care than [writeRecord], and less time: a call does not outlive a crash.
func (p pending) write(file string) error {
	out, err := createFile(file)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(out).Encode(p), out.Close())
}

// Begin saves a draft just before its line runs, and adds what it writes to progress, which may be nil.
// If there is an error, some work is not in the entry, or there is no entry.
func (d *Draft) Begin(ctx context.Context, call Call, progress *atomic.Int64) (Receipt, error) {
	s := d.store
	receipt, err := d.save(ctx, call.Origin, progress)
	left := pending{Version: formatVersion, Entry: Path(receipt.folder)}
	if err != nil && d.Obstacle == nil && !d.OnlyEdits {
		return receipt, err // The line does not run, unless a person insists.
	}
	if d.mayWrite && call.Session != "" {
		left.Author = d.beginTurn(call.Session)
	}
	for _, at := range d.watched {
		// No loss is known there, so a checkpoint that fails is no reason to stop the line.
		if s.watch(ctx, Path(at.Root), openCall{Call: call, Time: s.Host.Now(), Entry: left.Entry}, left.Author) == nil {
			left.Watched = append(left.Watched, Path(at.Root))
		}
	}
	if left.Author != nil {
		left.Author.From = s.Host.Now().Add(-clockLag).UnixNano()
	}
	if call.Key != "" && (left.Entry != "" || len(left.Watched) > 0 || left.Author != nil) && s.create() == nil {
		receipt.IsPending = left.write(s.callFile(call.Key)) == nil // Without it, undo goes by its forecasts.
	}
	return receipt, err
}

// End notes what a call has left of the things that were saved for it, which tells its
// changes from later ones. The receipt is for what its checkpoints show it to have deleted or emptied.
func (s *Store) End(ctx context.Context, key string) (receipt Receipt, err error) {
	left, err := readRecord[pending](s.callFile(key))
	if errors.Is(err, fs.ErrNotExist) {
		return Receipt{}, nil
	}
	if author := left.Author; author != nil {
		author.To = s.Host.Now().UnixNano()
		if author.Own == nil {
			author.Own = map[Path]bool{}
		}
		if len(left.Watched) > 0 {
			author.conversation = s.Conversation(author.Session)
		}
	}
	if err = errors.Join(err, os.Remove(s.callFile(key))); err == nil && left.Entry != "" {
		err = s.whileLocked(ctx, func() error {
			e := &Entry{Summary: Summary{folder: string(left.Entry)}}
			if e.load(true) != nil || e.Done { // It has been forgotten or restored meanwhile.
				return nil
			}
			s.observe(ctx, e, time.Time{})
			return s.publish(e)
		})
	}
	for _, root := range left.Watched {
		err = cmp.Or(err, s.withCheckpoint(ctx, s.checkpointFolder(root), func(c *checkpoint) (err error) {
			found, err := c.end(ctx, key, left.Author)
			if receipt.ID == "" {
				receipt = found
			}
			return err
		}))
	}
	if left.Author != nil && err == nil {
		err = s.addTurn(left.Author.Session, left.Author.turn)
	}
	return receipt, err
}

// observe records what is now in the place of each item. With a cutoff, the command's
// end is not known: files that were written later are left out, and so are git's records.
func (s *Store) observe(ctx context.Context, e *Entry, cutoff time.Time) {
	for i, f := range e.Files {
		if now, err := f.stateNow(); err == nil && f.Role != parent && (cutoff.IsZero() || now.Modified <= cutoff.UnixNano()) {
			e.Files[i].After = &now
		}
	}
	for _, r := range e.Repositories {
		now, err := s.look(ctx, r)
		if err != nil || !cutoff.IsZero() {
			continue
		}
		for i, ref := range r.Refs {
			r.Refs[i].Becomes = new(now.refs[string(ref.Name)])
		}
		for i, staged := range r.Index {
			r.Index[i].Becomes = new(now.staged(staged.Path))
		}
	}
}

// records is those of a repository's present records that an entry has a say in.
type records struct {
	repo  *git.Repo
	refs  git.Refs
	index git.Index
}

func (s *Store) look(ctx context.Context, r *Repository) (now records, err error) {
	at, _ := git.At(string(r.Root))
	if now.repo, err = s.Git.Open(ctx, at); err != nil {
		return now, err
	}
	if now.refs, err = s.Git.Pointers(ctx, now.repo); err == nil && len(r.Index) > 0 {
		now.index, err = now.repo.ReadIndex(ctx)
	}
	return now, err
}

func (r records) staged(name Path) git.Blob {
	if entry := r.index.Entry(string(name)); entry != nil && !entry.IntentToAdd {
		return entry.Blob
	}
	return git.Blob{}
}
