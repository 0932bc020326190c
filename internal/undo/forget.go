package undo

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
)

// Forget deletes an entry, even a damaged one.
func (s *Store) Forget(ctx context.Context, id string) error {
	return s.whileLocked(ctx, func() error {
		e, err := s.Entry(id)
		if e == nil {
			return err
		}
		return s.remove(e.folder)
	})
}

// ForgetAll deletes all that the store holds.
func (s *Store) ForgetAll(ctx context.Context) error {
	return s.whileLocked(ctx, func() (err error) {
		for _, name := range s.names("/") {
			err = errors.Join(err, os.RemoveAll(s.dir+"/"+name))
		}
		return err
	})
}

// whileLocked keeps others from changing or deleting entries during some work.
func (s *Store) whileLocked(ctx context.Context, work func() error) error {
	if err := s.create(); err != nil {
		return err
	}
	unlock, err := lock(ctx, s.dir)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// shredded holds the paths of which no copy may stay, each with whether that takes in all below it.
type shredded map[Path]bool

func (s shredded) has(file Path) bool {
	_, found := s[file]
	for ; !found && len(s) > 0 && file != file.dir(); found = s[file] {
		file = file.dir()
	}
	return found
}

// purge overwrites every copy of some files, and takes them out of their entries.
func (s *Store) purge(ctx context.Context, gone shredded) error {
	files := slices.Collect(maps.Keys(gone))
	err := s.eachCheckpoint(ctx, func(c *checkpoint) error { return c.purge(gone.has) })
	return errors.Join(err, s.whileLocked(ctx, func() (err error) {
		for _, at := range s.slots() {
			e, damage := s.read(at, false)
			overlaps := func(file Path) bool { return file.within(e.Place) || e.Place.within(file) }
			if damage == nil && slices.ContainsFunc(files, overlaps) && e.load(true) == nil {
				err = errors.Join(err, s.purgeEntry(e, gone.has))
			}
		}
		return err
	}))
}

func (s *Store) purgeEntry(e *Entry, isShredded func(Path) bool) (err error) {
	count := len(e.Files)
	e.Files = slices.DeleteFunc(e.Files, func(f File) bool {
		if isShredded(f.Path) {
			err = errors.Join(err, erase(e.folder, f.Content))
		}
		return isShredded(f.Path)
	})
	for _, r := range e.Repositories {
		r.Index = slices.DeleteFunc(r.Index, func(staged Staged) bool {
			at := slices.IndexFunc(r.Blobs, func(c Content) bool { return c.ID == staged.Was.ID })
			if at < 0 || !isShredded(r.Root+"/"+staged.Path) {
				return false
			}
			err, r.Blobs, count = errors.Join(err, erase(e.folder, r.Blobs[at])), slices.Delete(r.Blobs, at, at+1), -1
			return true
		})
	}
	switch {
	case len(e.Files) == count:
		return err
	case e.count() == 0:
		return errors.Join(err, s.remove(e.folder))
	}
	return errors.Join(err, s.publish(e))
}

// erase writes zeros over some content.
func erase(folder string, c Content) error {
	if c.In == "" {
		return nil
	}
	file, err := os.OpenFile(folder+"/"+c.In, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = io.CopyN(io.NewOffsetWriter(file, c.Offset), zeros{}, c.Size)
	return errors.Join(err, file.Sync(), file.Close())
}

type zeros struct{}

func (zeros) Read(buffer []byte) (int, error) {
	clear(buffer)
	return len(buffer), nil
}
