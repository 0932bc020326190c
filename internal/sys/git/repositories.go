package git

import (
	"context"
	"path/filepath"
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

// memo works out the value for each key once, without making callers with other keys wait.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, work func() (V, error)) (V, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(work))
	return once.(func() (V, error))()
}
