package undo

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// The store is the folder undo-vN in [Dir], where N is [formatVersion]. Each entry and
// checkpoint states that version too. Only the owner can read the store, and nothing
// in it is encrypted. It holds:
//
//	entries/TIME-ID-BYTES/  one [Entry]; TIME is in Unix nanoseconds, and BYTES is the room that it takes
//	    entry.json          a line of JSON for its [Summary], and one for its [Items]
//	    NAME, NAME.pack     contents and git packs; each [Content] names its file
//	    done                present once the entry has been restored
//	checkpoints/HASH/       one working tree's checkpoint.json and contents
//	calls/HASH              a call whose end has not been reported
//	conversations/HASH      a line of JSON for each finished call of an agent; see [Conversation]
//	unfinished/             what is being written or deleted, so that an entry appears whole or not at all
//	growth-DATE             a counter that says when to apply the limits; see [growthPrefix]
//
// HASH is git's object id for the working tree's path, the call's key or the conversation's id.
const (
	entriesFolder       = "/entries/"
	checkpointsFolder   = "/checkpoints/"
	callsFolder         = "/calls/"
	conversationsFolder = "/conversations/"
	unfinishedFolder    = "/unfinished/"

	recordName = "/entry.json"
	doneName   = "/done"

	privateFolder, privateFile = 0o700, 0o600
)

// lockPause is the wait between two tries for a lock.
const lockPause = 5 * time.Millisecond

// Store is one user's saved entries.
type Store struct {
	disk.View
	// Checkpointed, if set, is told of each new entry that a checkpoint makes. That may be long after its call.
	Checkpointed func(Summary)
	// Precious names the files that are work even if git ignores them, beside those that are precious by name.
	Precious *paths.Lists

	limits Limits
	// dir is empty if the host has no home.
	dir string
}

// Dir returns the folder that holds the store, or "" if the host has no home.
func Dir(h host.Host) string {
	base := h.Getenv("XDG_STATE_HOME")
	if !path.IsAbs(base) {
		if h.Home() == "" {
			return ""
		}
		base = h.Home() + "/.local/state"
	}
	// Under "sudo -s", root's files in the user's home would lock that user out of their store.
	if home, err := stateOf(Path(h.Home() + "/.")); h.UID == 0 && err == nil && home.UID != 0 {
		base = "/var/lib"
	}
	return path.Join(base, "shellfirm")
}

// Open returns the store of a host. It touches nothing yet.
func Open(view disk.View, limits Limits) *Store {
	s := &Store{View: view, limits: limits}
	if dir := Dir(view.Host); dir != "" {
		s.dir = dir + "/undo-v" + strconv.Itoa(formatVersion)
	}
	return s
}

// create makes the store if it is missing, and makes sure that nobody else can read it.
func (s *Store) create() error {
	if s.dir == "" {
		return errors.New("there is no home folder for the undo store")
	}
	switch now, err := stateOf(Path(s.dir + "/.")); {
	case err != nil:
		return err
	case !now.exists():
		return os.MkdirAll(s.dir, privateFolder)
	case int(now.UID) != os.Geteuid():
		return fmt.Errorf("%s belongs to another user", s.dir)
	case now.Perm != privateFolder:
		return os.Chmod(s.dir, privateFolder)
	}
	return nil
}

// slot is an entry as the name of its folder describes it, which is enough to keep the store within its limits.
type slot struct {
	time  time.Time
	id    string
	bytes int64
}

// name sorts by time.
func (s slot) name() string { return fmt.Sprintf("%019d-%s-%d", s.time.UnixNano(), s.id, s.bytes) }

func newID() string { return fmt.Sprintf("%08x", rand.Uint32()) }

// slots returns the entries, the newest first.
func (s *Store) slots() []slot {
	var slots []slot
	for _, name := range slices.Backward(s.names(entriesFolder)) {
		if parts := strings.Split(name, "-"); len(parts) == 3 {
			nanoseconds, timeErr := strconv.ParseInt(parts[0], 10, 64)
			if bytes, err := strconv.ParseInt(parts[2], 10, 64); err == nil && timeErr == nil {
				slots = append(slots, slot{time.Unix(0, nanoseconds), parts[1], bytes})
			}
		}
	}
	return slots
}

// names lists a folder of the store in order. One that cannot be read holds nothing.
func (s *Store) names(folder string) []string {
	dir, err := os.Open(s.dir + folder)
	if err != nil || s.dir == "" {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	slices.Sort(names)
	return names
}

// DamageError reports an entry that cannot be read.
type DamageError struct {
	ID    string
	Cause error
}

func (e *DamageError) Error() string { return fmt.Sprintf("entry %s is damaged: %v", e.ID, e.Cause) }

// Hint says what to do next.
func (e *DamageError) Hint() string {
	return fmt.Sprintf(`the other entries are not affected; "shellfirm undo --forget %s" deletes this one`, e.ID)
}

// Summaries yields the entries that have not expired, the newest first. An error is a [*DamageError].
func (s *Store) Summaries() iter.Seq2[Summary, error] {
	return func(yield func(Summary, error) bool) {
		for _, at := range s.slots() {
			if s.expired(at.time) {
				return
			}
			if e, err := s.read(at, false); !yield(e.Summary, err) {
				return
			}
		}
	}
}

// Entry reads the entry with an id. The error for an unknown id is [fs.ErrNotExist].
func (s *Store) Entry(id string) (*Entry, error) {
	slots := s.slots()
	if at := slices.IndexFunc(slots, func(at slot) bool { return at.id == id }); at >= 0 {
		return s.read(slots[at], true)
	}
	return nil, fmt.Errorf("entry %s: %w", id, fs.ErrNotExist)
}

// Has reports whether a word is the id of an entry.
func (s *Store) Has(id string) bool {
	return slices.ContainsFunc(s.slots(), func(at slot) bool { return at.id == id })
}

// read decodes an entry's record: its summary on one line and, if asked for, its items on the next.
func (s *Store) read(at slot, withItems bool) (*Entry, error) {
	e := &Entry{Summary: Summary{ID: at.id, folder: s.dir + entriesFolder + at.name()}}
	if err := e.load(withItems); err != nil {
		return e, &DamageError{at.id, err}
	}
	return e, nil
}

func (e *Entry) load(withItems bool) error {
	record, err := os.Open(e.folder + recordName)
	if err != nil {
		return err
	}
	defer record.Close()
	decoder := json.NewDecoder(bufio.NewReader(record))
	if err := decoder.Decode(&e.Summary); err != nil {
		return err
	}
	if e.Done = host.Exists(e.folder + doneName); e.Version != formatVersion {
		return fmt.Errorf("it has format %d, and this release reads %d", e.Version, formatVersion)
	}
	if !withItems {
		return nil
	}
	if err := decoder.Decode(&e.Items); err != nil {
		return err
	}
	if slices.Contains(e.Repositories, nil) {
		return errors.New("a repository has no record")
	}
	if at := slices.IndexFunc(e.Files, func(f File) bool { return !f.Path.isClean() || f.Role == moved && !f.MovedTo.isClean() }); at >= 0 {
		return fmt.Errorf("%q is no absolute path", e.Files[at].Path)
	}
	return nil
}

func (p Path) isClean() bool { return path.IsAbs(string(p)) && path.Clean(string(p)) == string(p) }

func (p Path) within(folder Path) bool { return paths.Within(string(p), string(folder)) }

func (p Path) dir() Path { return Path(path.Dir(string(p))) }

// writeRecord replaces a file of the store with some JSON values, a line each.
func writeRecord(file string, values ...any) error {
	temporary := file + ".new"
	out, err := createFile(temporary)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	for _, value := range values {
		err = errors.Join(err, encoder.Encode(value))
	}
	if err = errors.Join(err, closeWritten(out)); err != nil {
		return errors.Join(err, os.Remove(temporary))
	}
	return os.Rename(temporary, file)
}

func readRecord[T any](file string) (value T, err error) {
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	return value, err
}

// createFile makes an empty file in the store, and its folder if need be.
func createFile(file string) (*os.File, error) {
	const flags = os.O_RDWR | os.O_CREATE | os.O_TRUNC
	out, err := os.OpenFile(file, flags, privateFile)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(path.Dir(file), privateFolder) == nil {
		return os.OpenFile(file, flags, privateFile)
	}
	return out, err
}

func closeWritten(file *os.File) error { return errors.Join(sendToDisk(file), file.Close()) }

// moveInto renames a folder of the store, and makes the one above it if need be.
func moveInto(from, to string) error {
	err := os.Rename(from, to)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(path.Dir(to), privateFolder) == nil {
		return os.Rename(from, to)
	}
	return err
}

// remove deletes a folder of the store so that no reader sees half of it.
func (s *Store) remove(folder string) error {
	aside := s.dir + unfinishedFolder + newID()
	if moveInto(folder, aside) != nil { // On a full disk even that may fail.
		aside = folder
	}
	return os.RemoveAll(aside)
}

// lock waits for a folder of the store to be free. The system unlocks it if the process dies.
// It tries once even if ctx has ended. A new entry needs no lock, so hooks never wait for each other's saves.
func lock(ctx context.Context, folder string) (unlock func(), err error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	for errors.Is(unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		select {
		case <-ctx.Done():
			return nil, errors.Join(context.Cause(ctx), dir.Close())
		case <-time.After(lockPause):
		}
	}
	return func() { dir.Close() }, nil
}
