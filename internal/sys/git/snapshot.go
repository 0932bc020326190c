package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sys/host"
)

// convertedFiles selects the files whose attributes may make git store
// something other than their bytes, as Git LFS and notebook strippers do.
const convertedFiles = ":(exclude,attr:!filter !ident !working-tree-encoding)"

// Snapshot answers questions about the files of one working tree, by paths
// relative to its top. However many are asked about, git is called about five
// times, each on first need, twice for each [Snapshot.Committed], and once for each [Snapshot.IgnoresByName].
// It is safe for concurrent use.
type Snapshot struct {
	*Repo
	// Index returns what is staged.
	Index func() (Index, error)
	// Head returns the files of the current commit: none before the first one.
	Head func() (Tree, error)

	ctx  context.Context
	only Pathspec
	// missing holds the objects of Index that the repository lacks.
	missing            func() (map[ID]bool, error)
	converted, ignored func() ([]string, error)
	// preload asks git side by side for all that judging tracked files takes.
	preload func()
	// byLowerCase finds the index entry of a file whose name has changed only in letter case.
	byLowerCase func() map[string]int
	// indexTime is when the index was written.
	indexTime time.Time
}

func (r *Repo) snapshot(ctx context.Context, path string) *Snapshot {
	s := &Snapshot{Repo: r, ctx: ctx}
	if path != "" {
		s.only.Patterns = []string{":(literal)" + path}
	}
	if info, err := os.Stat(r.GitDir + "/index"); err == nil {
		s.indexTime = info.ModTime()
	}
	s.Index = sync.OnceValues(func() (Index, error) { return r.index(ctx, s.only) })
	s.byLowerCase = sync.OnceValue(func() map[string]int {
		index, _ := s.Index() // Its error is reported where it is asked for.
		positions := make(map[string]int, len(index))
		for at, entry := range index {
			positions[strings.ToLower(entry.Path)] = at
		}
		return positions
	})
	s.Head = sync.OnceValues(func() (Tree, error) {
		tree, err := s.Tree(ctx, "HEAD")
		if err != nil {
			if head, failure := r.Resolve(ctx, "HEAD"); head == "" && failure == nil {
				return s.Tree(ctx, "")
			}
		}
		return tree, err
	})
	s.missing = sync.OnceValues(func() (map[ID]bool, error) {
		index, err := s.Index()
		if err != nil {
			return nil, err
		}
		return r.missing(ctx, index)
	})
	s.converted = sync.OnceValues(func() ([]string, error) {
		return r.listFiles(ctx, host.Call{Args: []string{"--", ".", convertedFiles}})
	})
	s.ignored = sync.OnceValues(func() ([]string, error) {
		args := []string{"--others", "--ignored", "--exclude-standard", "--directory"}
		ignored, err := r.listFiles(ctx, s.only.call(args...))
		if err != nil && path != "" { // Git fails on a path that lies deep inside an ignored folder.
			return r.listFiles(ctx, host.Call{Args: args})
		}
		return ignored, err
	})
	s.preload = sync.OnceFunc(func() { // Each answer, error included, is kept for whoever needs it.
		var calls sync.WaitGroup
		calls.Go(func() { _, _ = s.missing() })
		calls.Go(func() { _, _ = s.converted() })
		_, _ = s.Head()
		calls.Wait()
	})
	return s
}

// IsCommitted reports whether a tracked file is as it was staged and committed, and
// git can bring it back. If not, it returns the content for [Snapshot.Committed]
// to look for, or "" for a file that is untracked or cannot be read.
// The file's lstat may be nil.
func (s *Snapshot) IsCommitted(path string, stat *unix.Stat_t) (held bool, content ID, err error) {
	index, err := s.Index()
	at, tracked := index.search(path)
	if !tracked && s.Config.Bool("core.ignorecase", false) {
		at, tracked = s.byLowerCase()[strings.ToLower(path)]
	}
	if err != nil || !tracked {
		return false, "", err
	}
	entry, trusted := index[at], index[at]
	if entry.Path != path || entry.AssumeUnchanged || entry.SkipWorktree {
		trusted = nil // What the index says of this file is no proof of its bytes.
	}
	// A file that differs from what is staged needs no further question.
	if content = s.working(path, trusted, stat).ID; content == "" {
		return false, "", s.ctx.Err()
	} else if content != entry.ID || entry.SkipWorktree {
		return false, content, nil
	}
	s.preload()
	head, headErr := s.Head()
	missing, missingErr := s.missing()
	converted, err := s.converted()
	if err := cmp.Or(headErr, missingErr, err); err != nil {
		return false, "", err
	}
	if trusted != nil && listed(converted, path) { // The index is no proof of the bytes of a file that git converts either.
		if content = s.working(path, nil, stat).ID; content == "" {
			return false, "", s.ctx.Err()
		}
	}
	return content == entry.ID && head.shared[at] && !missing[content], content, nil
}

// Committed returns those of some blobs that the current commit or another
// recent one holds, under any name. When in doubt it leaves a blob out.
func (s *Snapshot) Committed(ctx context.Context, blobs []ID) map[ID]bool {
	found := map[ID]bool{}
	if len(blobs) == 0 {
		return found
	}
	sought := s.stored(ctx, blobs) // An edit that was never staged spares the search.
	find := func(id ID) {
		if sought[id] {
			found[id] = true
			delete(sought, id)
		}
	}
	head, _ := s.Head() // Whatever git listed of it is committed.
	head.objects(find)
	if len(sought) > 0 {
		s.recentObjects(ctx, find)
	}
	return found
}

// IsConverted reports whether git may store something other than a tracked file's bytes.
func (s *Snapshot) IsConverted(path string) bool {
	converted, err := s.converted()
	return err != nil || listed(converted, path)
}

// IgnoredPaths returns the ignored files, and the folders that hold only such, each with a final slash.
func (s *Snapshot) IgnoredPaths() ([]string, error) { return s.ignored() }

// IgnoresByName reports whether git ignores anything at all in a folder, but not in a folder of any name beside it.
func (s *Snapshot) IgnoresByName(folder string) bool {
	const anyName = "/any-name.7731"
	inside, beside := "./"+folder+anyName, "./"+path.Dir(folder)+anyName+anyName
	call := host.Call{Args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, Stdin: strings.NewReader(inside + "\x00" + beside + "\x00")}
	ignored, _ := s.run(s.ctx, call) // It fails if neither is ignored.
	return ignored == inside+"\x00"
}

// Ignored reports whether a file is untracked and git ignores it.
func (s *Snapshot) Ignored(path string) (bool, error) {
	ignored, err := s.ignored()
	for ; path != ""; path = path[:strings.LastIndexByte(path[:len(path)-1], '/')+1] {
		if listed(ignored, path) {
			return true, err
		}
	}
	return false, err
}

func listed(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}
