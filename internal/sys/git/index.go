package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// ID names an object, in hexadecimal.
type ID string

// Mode is the kind of a tree entry.
type Mode uint32

// The modes that git records.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
)

// Blob is one version of a file. The zero value is no file at all.
type Blob struct {
	Mode Mode `json:"mode"`
	ID   ID   `json:"id"`
}

// Index is what is staged, in the order of the paths. It is the one list of all
// tracked files that a [Snapshot] keeps, so its entries are small.
type Index []*Entry

// Entry is a path in the index.
type Entry struct {
	// Path is relative to the top of the working tree.
	Path string
	Blob
	// Conflicted marks an unmerged path, whose Blob is only one of its sides.
	Conflicted bool
	// IntentToAdd marks a path from "git add -N", whose Blob is empty.
	IntentToAdd     bool
	AssumeUnchanged bool
	SkipWorktree    bool

	stamp stamp
	// working is the file on disk, once it has been looked at.
	working atomic.Pointer[Blob]
}

// HasContent reports whether the entry is a staged version of a file. The sides of a conflict come from commits.
func (e *Entry) HasContent() bool { return e.Mode != Submodule && !e.Conflicted && !e.IntentToAdd }

// stamp is what the index remembers of a file, in 32 bits each as it does.
type stamp struct {
	ctime, ctimeNano, mtime, mtimeNano, inode, size uint32
}

// The bits of an index entry's flags.
const (
	stageBits          = 0x3000
	assumeUnchangedBit = 0x8000
	intentToAddBit     = 1 << 29
	skipWorktreeBit    = 1 << 30
)

// errSparseIndex stops a question that would make git write tree objects.
var errSparseIndex = errors.New("a sparse index cannot be listed without writing to the repository")

// Entry returns what is staged at a path, or nil.
func (index Index) Entry(path string) *Entry {
	if at, found := index.search(path); found {
		return index[at]
	}
	return nil
}

// Below returns the entries inside a folder.
func (index Index) Below(folder string) Index {
	from, _ := index.search(folder + "/")
	to, _ := index.search(folder + "0") // That is the next character after the slash.
	return index[from:to]
}

func (index Index) search(path string) (at int, found bool) {
	return slices.BinarySearchFunc(index, path, func(e *Entry, path string) int { return strings.Compare(e.Path, path) })
}

// indexReadable must be asked before any command that loads the index.
func (r *Repo) indexReadable() error {
	if r.Config.Bool("index.sparse", false) && r.Config.Bool("core.sparsecheckout", false) {
		return errSparseIndex
	}
	return nil
}

// ReadIndex returns what is staged at this moment.
func (r *Repo) ReadIndex(ctx context.Context) (Index, error) { return r.index(ctx, Pathspec{}) }

func (r *Repo) index(ctx context.Context, only Pathspec) (Index, error) {
	if err := r.indexReadable(); err != nil {
		return nil, err
	}
	var index Index
	var last *Entry
	// The NUL follows the path, so a record is the last entry's details and then the next entry.
	err := r.stream(ctx, only.call("ls-files", "-z", "--stage", "--debug"), 0, func(record []byte) (err error) {
		if last != nil {
			if record, err = last.readDetails(record); err != nil || len(record) == 0 {
				return err
			}
		}
		entry, err := readEntry(record)
		if err != nil {
			return err
		}
		if last != nil && last.Path == entry.Path { // Another side of a conflict.
			index = index[:len(index)-1]
		}
		index, last = append(index, entry), entry
		return nil
	})
	if err != nil {
		return nil, err
	}
	return index, nil
}

// readEntry reads "MODE ID STAGE\tPATH".
func readEntry(record []byte) (*Entry, error) {
	mode, rest, err := cutMode(record)
	about, path, _ := strings.Cut(string(rest), "\t")
	id, _, _ := strings.Cut(about, " ")
	return &Entry{Path: path, Blob: Blob{mode, ID(id)}}, err
}

func cutMode(record []byte) (mode Mode, rest []byte, err error) {
	digits, rest, _ := bytes.Cut(record, []byte(" "))
	bits, err := strconv.ParseUint(string(digits), 8, 32)
	return Mode(bits), rest, err
}

// readDetails reads the lines that "ls-files --debug" adds to an entry, and
// returns the text after them. Git does not promise their format, so every
// label is checked.
func (e *Entry) readDetails(text []byte) (rest []byte, err error) {
	number := func(label string, base int) uint32 {
		after, labelled := bytes.CutPrefix(text, []byte(label))
		if !labelled {
			err = fmt.Errorf("git printed no %q for %q", label, e.Path)
			return 0
		}
		end := 0
		for end < len(after) && after[end] > ' ' && after[end] != ':' {
			end++
		}
		n, parseErr := strconv.ParseInt(string(after[:end]), base, 64)
		if parseErr != nil {
			err = parseErr
		}
		text = after[end:]
		return uint32(n)
	}
	e.stamp.ctime, e.stamp.ctimeNano = number("  ctime: ", 10), number(":", 10)
	e.stamp.mtime, e.stamp.mtimeNano = number("\n  mtime: ", 10), number(":", 10)
	_, e.stamp.inode = number("\n  dev: ", 10), number("\tino: ", 10)
	_, _ = number("\n  uid: ", 10), number("\tgid: ", 10)
	e.stamp.size = number("\n  size: ", 10)
	flags := number("\tflags: ", 16)

	e.Conflicted = flags&stageBits != 0
	e.IntentToAdd = flags&intentToAddBit != 0
	e.AssumeUnchanged = flags&assumeUnchangedBit != 0
	e.SkipWorktree = flags&skipWorktreeBit != 0
	return bytes.TrimPrefix(text, []byte("\n")), err
}
