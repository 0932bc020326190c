package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"shellfirm/internal/host"
)

// maxHashedSize is the largest working file that is read. A larger one that
// the index cannot vouch for counts as changed.
const maxHashedSize = 32 << 20

// convertedFiles selects the files whose attributes may make git store
// something other than their bytes, as Git LFS and notebook strippers do.
const convertedFiles = ":(exclude,attr:!filter !ident !working-tree-encoding)"

// Snapshot answers questions about the files of one working tree, by paths
// relative to its top. However many are asked, git is called at most five
// times, each on first need. It is safe for concurrent use.
type Snapshot struct {
	*Repo
	// Index returns what is staged.
	Index func() (Index, error)
	// Head returns the files of the current commit: none before the first one.
	Head func() (Tree, error)
	// Preload asks git side by side for all that judging tracked files takes.
	Preload func()

	committed func() (map[ID]bool, error)
	converted func() (map[string]bool, error)
	ignored   func() (map[string]bool, error)
	// indexTime is when the index was written.
	indexTime time.Time
}

// Snapshot returns a snapshot whose git calls end with ctx.
func (r *Repo) Snapshot(ctx context.Context) *Snapshot {
	s := &Snapshot{Repo: r}
	if info, err := os.Stat(r.GitDir + "/index"); err == nil {
		s.indexTime = info.ModTime()
	}
	s.Index = sync.OnceValues(func() (Index, error) { return r.index(ctx) })
	s.Head = sync.OnceValues(func() (Tree, error) {
		head, err := r.Resolve(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		return r.Tree(ctx, head)
	})
	s.committed = sync.OnceValues(func() (map[ID]bool, error) {
		head, err := s.Head()
		ids := make(map[ID]bool, len(head))
		for _, blob := range head {
			ids[blob.ID] = true
		}
		return ids, err
	})
	listing := func(args ...string) func() (map[string]bool, error) {
		return sync.OnceValues(func() (map[string]bool, error) { return r.listFiles(ctx, host.Call{Args: args}) })
	}
	s.converted = listing("--", ".", convertedFiles)
	s.ignored = listing("--others", "--ignored", "--exclude-standard", "--directory")
	s.Preload = sync.OnceFunc(func() { // Each answer, error included, is kept for whoever needs it.
		var calls sync.WaitGroup
		calls.Go(func() { _, _ = s.Index() })
		calls.Go(func() { _, _ = s.committed() })
		calls.Go(func() { _, _ = s.converted() })
		calls.Wait()
	})
	return s
}

// Holds reports whether the current commit holds the present content of a
// tracked file, under any name. When in doubt it says no.
func (s *Snapshot) Holds(path string) (bool, error) {
	index, err := s.Index()
	if err != nil || index[path] == nil {
		return false, err
	}
	s.Preload()
	converted, err := s.converted()
	if err != nil {
		return false, err
	}
	entry := index[path]
	if converted[path] || entry.AssumeUnchanged || entry.SkipWorktree {
		entry = nil // What the index says of this file is no proof of its bytes.
	}
	return s.Committed(s.Working(path, entry).ID)
}

// Committed reports whether the current commit holds a blob.
func (s *Snapshot) Committed(id ID) (bool, error) {
	committed, err := s.committed()
	return committed[id], err
}

// Ignored reports whether a file is untracked and git ignores it.
func (s *Snapshot) Ignored(path string) (bool, error) {
	ignored, err := s.ignored()
	for ; path != ""; path = path[:strings.LastIndexByte(path[:len(path)-1], '/')+1] {
		if ignored[path] {
			return true, err
		}
	}
	return false, err
}

// Working returns the version of a file that is on disk: the zero Blob for a
// folder or nothing, and one without an ID for a file that cannot be read.
// The file's index entry, which may be nil, spares reading an untouched file.
func (s *Snapshot) Working(path string, entry *Entry) Blob {
	if entry == nil {
		return s.examine(path, nil)
	}
	entry.look.Do(func() { entry.working = s.examine(path, entry) })
	return entry.working
}

func (s *Snapshot) examine(path string, entry *Entry) Blob {
	path = s.Root + "/" + path
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil || stat.Mode&unix.S_IFMT == unix.S_IFDIR {
		return Blob{}
	}
	blob := Blob{Mode: Regular}
	switch kind := stat.Mode & unix.S_IFMT; {
	case kind == unix.S_IFLNK:
		blob.Mode = Symlink
	case kind != unix.S_IFREG:
		return blob
	case stat.Mode&unix.S_IXUSR != 0:
		blob.Mode = Executable
	}
	switch {
	case entry != nil && s.untouched(entry, &stat):
		blob.ID = entry.ID
	case stat.Size <= maxHashedSize:
		blob.ID = s.identify(path, blob.Mode, entry)
	}
	return blob
}

// untouched reports whether a file is as it was when it was staged. One that
// was written in the same instant as the index may have changed again unseen,
// and a size of zero is how git marks an entry that it distrusts.
func (s *Snapshot) untouched(entry *Entry, stat *unix.Stat_t) bool {
	now := stamp{
		uint32(stat.Ctim.Sec), uint32(stat.Ctim.Nsec), uint32(stat.Mtim.Sec), uint32(stat.Mtim.Nsec),
		uint32(stat.Ino), uint32(stat.Size),
	}
	return now == entry.stamp && now.size != 0 && time.Unix(stat.Ctim.Unix()).Before(s.indexTime)
}

// identify returns the ID that a file's content has as a blob, or "".
func (s *Snapshot) identify(path string, mode Mode, entry *Entry) ID {
	content, err := readContent(path, mode)
	if err != nil {
		return ""
	}
	id := s.hash(content)
	// A file that was staged with CRLF line ends is stored without the CRs.
	if entry != nil && id != entry.ID && uint32(len(content)) == entry.stamp.size &&
		s.hash(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) == entry.ID {
		return entry.ID
	}
	return id
}

func readContent(path string, mode Mode) ([]byte, error) {
	if mode == Symlink {
		target, err := os.Readlink(path)
		return []byte(target), err
	}
	return os.ReadFile(path)
}

func (s *Snapshot) hash(content []byte) ID {
	digest := sha1.New()
	if s.Config.Get("extensions.objectformat") == "sha256" {
		digest = sha256.New()
	}
	fmt.Fprintf(digest, "blob %d\x00", len(content))
	digest.Write(content)
	return ID(hex.EncodeToString(digest.Sum(nil)))
}
