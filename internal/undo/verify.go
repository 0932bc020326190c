package undo

import (
	"errors"
	"os"
)

// ErrNoRoom marks a failure of [Store.Verify] that more room on the disk would correct.
var ErrNoRoom = errors.New("the disk has no room")

// Verify reports why a small file could not be saved now. It writes one, and leaves no entry.
func (s *Store) Verify() error {
	if err := s.create(); err != nil {
		return err
	}
	if s.fits(block) != nil {
		return ErrNoRoom
	}
	// A save goes through both folders, and makes one that is missing.
	for _, folder := range []string{unfinishedFolder, entriesFolder} {
		file := s.dir + folder + newID()
		if err := writeRecord(file, formatVersion); err != nil {
			return err
		}
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	return nil
}
