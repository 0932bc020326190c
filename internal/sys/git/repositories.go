package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// Repositories keeps one view of each repository on a host. It is safe for concurrent use.
type Repositories struct {
	host     host.Host
	resolver *paths.Resolver

	found     memo[string, Location]
	opened    memo[Location, *Repo]
	snapshots memo[snapshotKey, *Snapshot]
}

type snapshotKey struct {
	at   Location
	path string
}

// NewRepositories returns a set in which nothing is open yet.
func NewRepositories(h host.Host, resolver *paths.Resolver) *Repositories {
	return &Repositories{host: h, resolver: resolver}
}

// Find returns the innermost repository around a folder. It starts no process.
func (r *Repositories) Find(dir string) (Location, bool) {
	if !filepath.IsAbs(dir) {
		return Location{}, false
	}
	at, _ := r.found.get(dir, func() (Location, error) {
		start := r.resolver.Locate(dir + "/")
		for folder := range paths.Upward(start.Path) {
			if at, ok := At(folder); ok || start.Err != nil {
				return at, nil
			}
		}
		return Location{}, nil
	})
	return at, at != Location{}
}

// Open reads a repository's configuration.
func (r *Repositories) Open(ctx context.Context, at Location) (*Repo, error) {
	if at == (Location{}) {
		return nil, fs.ErrNotExist
	}
	return r.opened.get(at, func() (*Repo, error) { return open(ctx, r.host, at) })
}

// Snapshot returns a snapshot to which only the files at or below a path are
// tracked; the empty path is the whole working tree. It stops calling git and
// reading files when the context of the first caller ends.
func (r *Repositories) Snapshot(ctx context.Context, at Location, path string) (*Snapshot, error) {
	return r.snapshots.get(snapshotKey{at, path}, func() (*Snapshot, error) {
		repo, err := r.Open(ctx, at)
		if err != nil {
			return nil, err
		}
		return repo.snapshot(ctx, path), nil
	})
}

// Settings returns the configuration that git has in a folder, or none if it cannot be read.
func (r *Repositories) Settings(ctx context.Context, dir string) Config {
	at, found := r.Find(dir)
	if !found { // Only the user's and the system's files apply.
		at = Location{GitDir: "/"}
	}
	if repo, err := r.Open(ctx, at); err == nil {
		return repo.Config
	}
	return nil
}

// usesReftable reports whether refs are kept in a binary format, which git has to be asked about.
func (l Location) usesReftable() bool { return host.Exists(l.CommonDir + "/reftable") }

// Branch returns the current branch, or "" if HEAD is detached. It seldom starts a process.
func (r *Repositories) Branch(ctx context.Context, at Location) string {
	head, _ := strings.CutPrefix(readPointer(at.GitDir+"/HEAD"), "ref: ")
	if at.usesReftable() {
		repo, err := r.Open(ctx, Location{GitDir: at.GitDir, CommonDir: at.CommonDir})
		if err != nil {
			return ""
		}
		head, _ = repo.git(ctx, "symbolic-ref", "--quiet", "HEAD") // It fails when HEAD is detached.
	}
	if branch, ok := strings.CutPrefix(strings.TrimSpace(head), Heads); ok {
		return branch
	}
	return ""
}

// CheckedOut returns the branch of each of a repository's working trees, by its git folder.
func (r *Repositories) CheckedOut(ctx context.Context, repo *Repo) map[string]string {
	var dirs []string
	linked, _ := os.ReadDir(repo.CommonDir + "/worktrees") // Most repositories have none.
	for _, worktree := range linked {
		dirs = append(dirs, repo.CommonDir+"/worktrees/"+worktree.Name())
	}
	if !repo.Config.Bool("core.bare", false) || repo.GitDir == repo.CommonDir {
		dirs = append(dirs, repo.CommonDir)
	}
	branches := map[string]string{}
	for _, dir := range dirs {
		branches[dir] = r.Branch(ctx, Location{GitDir: dir, CommonDir: repo.CommonDir})
	}
	return branches
}

// HasRef reports whether a ref exists, by its full name. It seldom starts a process.
func (r *Repositories) HasRef(ctx context.Context, at Location, name string) bool {
	if at.usesReftable() {
		repo, err := r.Open(ctx, at)
		if err != nil {
			return false
		}
		id, _ := repo.Resolve(ctx, name) // A failure gives none.
		return id != ""
	}
	return at != Location{} && (readPointer(at.CommonDir+"/"+name) != "" ||
		strings.Contains(readRegular(at.CommonDir+"/packed-refs", maxPackedRefsSize), " "+name+"\n"))
}

// memo works out the value for each key once, without making callers with other keys wait.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, work func() (V, error)) (V, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(work))
	return once.(func() (V, error))()
}
