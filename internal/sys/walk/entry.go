package walk

import (
	"errors"
	"io/fs"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Entry is one name in a folder. It is valid only during the visit.
type Entry struct {
	// Dir is the absolute folder that holds the entry, with a final slash.
	Dir  string
	Name string
	// Type holds the type bits only. A link is a link, wherever it leads.
	Type fs.FileMode

	walker *walker
	// at and relative name the entry to the *at system calls.
	at       int
	relative string
	raw      unix.Stat_t
	statted  bool
}

// Path returns the absolute path of the entry.
func (e *Entry) Path() string { return e.Dir + e.Name }

// Stat describes the entry itself. It costs one system call, so a visitor that
// can go by name and type should. A failure makes the walk incomplete, unless
// the entry has gone.
func (e *Entry) Stat() (Stat, bool) {
	if !e.statted {
		if err := fstatat(e.at, e.relative, &e.raw, unix.AT_SYMLINK_NOFOLLOW); err != nil {
			e.walker.failed(err)
			return Stat{}, false
		}
		e.statted = true
	}
	return convert(&e.raw), true
}

// Raw returns what [Entry.Stat] got from the system, or nil if it has not asked.
func (e *Entry) Raw() *unix.Stat_t {
	if !e.statted {
		return nil
	}
	return &e.raw
}

// Target describes what the entry leads to, through any links.
func (e *Entry) Target() (Stat, error) { return statAt(e.at, e.relative, 0) }

// Stat is what the file system records about a file.
type Stat struct {
	ID
	Type fs.FileMode
	// Perm holds the twelve permission bits, as chmod numbers them.
	Perm     uint32
	Links    uint64
	UID, GID uint32
	Size     int64

	Accessed, Modified, Changed time.Time
}

// ID tells one file from another, whatever their names.
type ID struct{ Device, Inode uint64 }

// Lstat describes a path, without following a final link.
func Lstat(path string) (Stat, error) { return statAt(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW) }

// Absent reports whether an error means that a path leads to nothing, and not
// that we may not look.
func Absent(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP)
}

func statAt(at int, name string, flags int) (Stat, error) {
	var raw unix.Stat_t
	if err := fstatat(at, name, &raw, flags); err != nil {
		return Stat{}, err
	}
	return convert(&raw), nil
}

func fstatat(at int, name string, raw *unix.Stat_t, flags int) error {
	return retryOnEINTR(func() error { return unix.Fstatat(at, name, raw, flags) })
}

func convert(raw *unix.Stat_t) Stat {
	//nolint:unconvert // The widths of these fields vary with the platform.
	return Stat{
		ID:       ID{uint64(raw.Dev), raw.Ino},
		Type:     typeOf(uint32(raw.Mode)),
		Perm:     uint32(raw.Mode) & 0o7777,
		Links:    uint64(raw.Nlink),
		UID:      raw.Uid,
		GID:      raw.Gid,
		Size:     raw.Size,
		Accessed: time.Unix(raw.Atim.Unix()),
		Modified: time.Unix(raw.Mtim.Unix()),
		Changed:  time.Unix(raw.Ctim.Unix()),
	}
}

// unknownType is for a name from a file system that lists no types.
const unknownType = fs.ModeIrregular

func typeOf(mode uint32) fs.FileMode {
	switch mode & unix.S_IFMT {
	case unix.S_IFREG:
		return 0
	case unix.S_IFDIR:
		return fs.ModeDir
	case unix.S_IFLNK:
		return fs.ModeSymlink
	case unix.S_IFIFO:
		return fs.ModeNamedPipe
	case unix.S_IFSOCK:
		return fs.ModeSocket
	case unix.S_IFCHR:
		return fs.ModeDevice | fs.ModeCharDevice
	case unix.S_IFBLK:
		return fs.ModeDevice
	}
	return unknownType
}

// retryOnEINTR repeats a system call that a signal cut short, as the Go
// scheduler's own signals do on network file systems.
func retryOnEINTR(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// Listing is a batch of a folder's entries, none of which has been visited yet.
type Listing struct {
	folder  *folder
	entries []Entry
	// partial is set unless the batch ends the folder.
	partial bool
}

// listings avoids growing a new list for each folder.
var listings = sync.Pool{New: func() any { return new(Listing) }}

// MayHold reports whether the folder may hold a name that passes a test, which
// costs no system call. The answer for a large folder is yes.
func (l *Listing) MayHold(test func(name string) bool) bool {
	for i := range l.entries {
		if test(l.entries[i].Name) {
			return true
		}
	}
	return l.partial
}

// StatAhead says that the visitor will want [Entry.Stat] of every file in the
// folder. Asking for a batch in one loop is faster than in turns with the visits,
// since each call leaves the processor's caches and predictions cold for our code.
func (l *Listing) StatAhead() { l.folder.statsAhead = true }

func (l *Listing) add(name string, kind fs.FileMode) {
	f := l.folder
	l.entries = append(l.entries, Entry{Dir: f.path, Name: name, Type: kind, walker: f.walker, at: f.fd, relative: name})
}
