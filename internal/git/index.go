package git

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"shellfirm/internal/host"
)

// ID names an object, in hexadecimal.
type ID string

// Mode is the kind of a tree entry.
type Mode string

// The modes that git records.
const (
	Regular    Mode = "100644"
	Executable Mode = "100755"
	Symlink    Mode = "120000"
	Submodule  Mode = "160000"
)

// Blob is one version of a file. The zero value is no file at all.
type Blob struct {
	Mode Mode
	ID   ID
}

// Tree maps paths, relative to the top of the working tree, to their versions.
type Tree map[string]Blob

// Index maps paths, relative to the top of the working tree, to what is staged.
type Index map[string]*Entry

// Entry is a path in the index.
type Entry struct {
	Blob
	// Conflicted marks an unmerged path, whose Blob is only one of its sides.
	Conflicted bool
	// IntentToAdd marks a path from "git add -N", whose Blob is empty.
	IntentToAdd     bool
	AssumeUnchanged bool
	SkipWorktree    bool

	stamp stamp
	// working is the file on disk, which is looked at only once.
	working Blob
	look    sync.Once
}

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

// Tree lists the files of a commit or tree. The empty ID has none.
func (r *Repo) Tree(ctx context.Context, id ID) (Tree, error) { return r.tree(ctx, id, nil) }

func (r *Repo) tree(ctx context.Context, id ID, pathspecs []string) (Tree, error) {
	if id == "" {
		return Tree{}, nil
	}
	out, err := r.run(ctx, Pathspec{Patterns: pathspecs}.call("ls-tree", "-r", "-z", "--full-tree", string(id)))
	lines := records(out, "\x00")
	tree := make(Tree, len(lines))
	for _, line := range lines { // MODE TYPE ID\tPATH
		about, path, _ := strings.Cut(line, "\t")
		mode, _, _ := strings.Cut(about, " ")
		tree[path] = Blob{Mode(mode), ID(about[strings.LastIndexByte(about, ' ')+1:])}
	}
	return tree, err
}

// readIndex runs a command that loads the index.
func (r *Repo) readIndex(ctx context.Context, call host.Call) (string, error) {
	if r.Config.Bool("index.sparse", false) && r.Config.Bool("core.sparsecheckout", false) {
		return "", errSparseIndex
	}
	return r.run(ctx, call)
}

func (r *Repo) index(ctx context.Context, pathspecs []string) (Index, error) {
	out, err := r.readIndex(ctx, Pathspec{Patterns: pathspecs}.call("ls-files", "-z", "--stage", "--debug"))
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, strings.Count(out, "\x00"))
	index := make(Index, len(entries))
	for i := range entries { // MODE ID STAGE\tPATH\0, then the details
		line, details, _ := strings.Cut(out, "\x00")
		about, path, _ := strings.Cut(line, "\t")
		mode, about, _ := strings.Cut(about, " ")
		id, _, _ := strings.Cut(about, " ")
		entry := &entries[i]
		entry.Blob = Blob{Mode(mode), ID(id)}
		if out, err = entry.readDetails(details); err != nil {
			return nil, fmt.Errorf("index entry %q: %w", path, err)
		}
		index[path] = entry
	}
	return index, nil
}

// readDetails reads the lines that "ls-files --debug" adds to an entry, and
// returns the text after them. Git does not promise their format, so every
// label is checked.
func (e *Entry) readDetails(text string) (rest string, err error) {
	number := func(label string, base int) uint32 {
		after, labelled := strings.CutPrefix(text, label)
		end := 0
		for end < len(after) && after[end] > ' ' && after[end] != ':' {
			end++
		}
		if !labelled {
			err = fmt.Errorf("git printed no %q", label)
			return 0
		}
		n, parseErr := strconv.ParseInt(after[:end], base, 64)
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
	return strings.TrimPrefix(text, "\n"), err
}
