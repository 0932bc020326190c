package undo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

// Limits bound the store. Sizes are in bytes.
type Limits struct {
	MaxSave, MaxTotal, MinFree int64
	MaxAge, Timeout            time.Duration
}

const (
	// block is the least room that a file takes.
	block = 4 << 10
	// growthPrefix starts the name of a file that gets a byte for each block that is added on one day.
	// Its size says when to go through the store, which is too slow to do for every save.
	growthPrefix = "growth-"
	// slackShare is the part of the total that is left for growth between two such times.
	slackShare = 50
	// abandoned is the age at which an unfinished save, a call that never ended or an idle conversation is deleted.
	abandoned = 24 * time.Hour
)

// maxSave also keeps one entry from pushing out all the others.
func (l Limits) maxSave() int64 { return min(l.MaxSave, l.MaxTotal-l.MaxTotal/slackShare) }

func (l Limits) tooLarge() error {
	return fmt.Errorf("it is more than the %s that one save may take", printable.Size(l.maxSave()))
}

func (s *Store) expired(saved time.Time) bool { return s.Host.Now().Sub(saved) > s.limits.MaxAge }

// free returns the room on the store's disk above the floor.
func (s *Store) free() int64 {
	var info unix.Statfs_t
	for dir := range paths.Upward(s.dir) {
		if unix.Statfs(dir, &info) == nil {
			break
		}
	}
	return int64(info.Bavail)*int64(info.Bsize) - s.limits.MinFree //nolint:unconvert // The widths vary with the platform.
}

// fits reports why some more bytes cannot be stored, even at the cost of every older entry.
func (s *Store) fits(bytes int64) error {
	if free := s.free(); bytes > 0 && bytes > free && bytes > free+s.Size() {
		return fmt.Errorf("it would leave less than %s free on the disk", printable.Size(s.limits.MinFree))
	}
	return nil
}

// makeRoom prepares the store for some more bytes, by deleting the oldest entries if it must.
func (s *Store) makeRoom(bytes int64) error {
	if err := errors.Join(s.create(), s.fits(bytes)); err != nil {
		return err
	}
	growth, err := os.OpenFile(s.growthFile(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, privateFile)
	if err != nil {
		return err
	}
	defer growth.Close()
	before, err := growth.Stat()
	if err != nil {
		return err
	}
	blocks := bytes/block + 2
	if grown := (before.Size() + blocks) * block; before.Size() == 0 || grown > s.limits.MaxTotal/slackShare || bytes > s.free() {
		if s.tidy(bytes) {
			blocks, err = 1, growth.Truncate(0)
		}
	}
	_, failure := growth.Write(make([]byte, blocks))
	return errors.Join(err, failure)
}

func (s *Store) growthFile() string {
	return s.dir + "/" + growthPrefix + s.Host.Now().UTC().Format(time.DateOnly)
}

// occupant is a folder that takes room in the store.
type occupant struct {
	folder string
	time   time.Time
	bytes  int64
}

// occupants returns the entries and checkpoints, the oldest first.
func (s *Store) occupants() []occupant {
	var all []occupant
	for _, at := range s.slots() {
		all = append(all, occupant{s.dir + entriesFolder + at.name(), at.time, at.bytes})
	}
	for _, name := range s.names(checkpointsFolder) {
		o := occupant{folder: s.dir + checkpointsFolder + name}
		_ = filepath.WalkDir(o.folder, func(_ string, entry fs.DirEntry, err error) error { // What has gone takes no room.
			if err != nil {
				return err
			}
			if info, err := entry.Info(); err == nil && info.ModTime().After(o.time) {
				o.bytes, o.time = o.bytes+info.Size(), info.ModTime()
			} else if err == nil {
				o.bytes += info.Size()
			}
			return nil
		})
		all = append(all, o)
	}
	slices.SortFunc(all, func(a, b occupant) int { return a.time.Compare(b.time) })
	return all
}

// Size returns the room that the store takes.
func (s *Store) Size() (bytes int64) {
	for _, o := range s.occupants() {
		bytes += o.bytes
	}
	return bytes
}

// Tidy deletes what has expired.
func (s *Store) Tidy() { s.tidy(0) }

// tidy deletes what has expired, and then the oldest until some more bytes fit. It
// does nothing while an entry is being restored or changed, and then reports false.
func (s *Store) tidy(incoming int64) bool {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	unlock, err := lock(now, s.dir)
	if err != nil {
		return false
	}
	defer unlock()
	occupants, excess := s.occupants(), incoming-(s.limits.MaxTotal-s.limits.MaxTotal/slackShare)
	for _, o := range occupants {
		excess += o.bytes
	}
	if incoming > 0 {
		excess = max(excess, incoming-s.free())
	}
	for _, o := range occupants {
		if (excess > 0 || s.expired(o.time)) && s.removeUnused(now, o.folder) == nil {
			excess -= o.bytes
		}
	}
	for _, folder := range []string{unfinishedFolder, callsFolder, conversationsFolder, "/"} {
		for _, name := range s.names(folder) {
			info, err := os.Lstat(s.dir + folder + name)
			if err == nil && s.Host.Now().Sub(info.ModTime()) > abandoned && (folder != "/" || strings.HasPrefix(name, growthPrefix)) {
				_ = os.RemoveAll(s.dir + folder + name) // The next time will do.
			}
		}
	}
	return true
}

func (s *Store) removeUnused(ctx context.Context, folder string) error {
	unlock, err := lock(ctx, folder)
	if err != nil {
		return err
	}
	defer unlock()
	return s.remove(folder)
}
