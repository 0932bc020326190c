// Package walk visits file trees in parallel.
//
// It never follows a link or enters a pseudo file system, and it keeps no list
// of paths: folders are read in batches, depth first, so memory and open
// descriptors depend on the shape of a tree and not on its size. Each batch is
// a task of its own, which spreads one huge folder over all the workers too.
package walk

import (
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

const (
	// batchSize is about how many entries make one task.
	batchSize = 512
	// workers does not depend on the processors: with a cold cache the time goes
	// on waiting for the disk, which serves several requests at once.
	workers = 16
	// maxOpen bounds the open folders. A folder stays open only while it has
	// subfolders waiting, so it takes a tree that forks at this many levels.
	maxOpen = 2048

	folderFlags = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
)

// Visitor is shown the entries of a folder, from several goroutines at once
// and in no order.
type Visitor interface {
	// Visit returns the visitor for what is inside the entry, or nil to stay
	// out. Only a folder is ever entered.
	Visit(*Entry) Visitor
}

// Previewer is a [Visitor] that looks at a folder before any of its entries.
type Previewer interface {
	// Preview is shown the first batch, which is valid only during the call.
	Preview(*Listing)
}

// Root is a place to start. Its visitor is shown the path itself, if it exists.
type Root struct {
	// Path is absolute and clean.
	Path    string
	Visitor Visitor
}

// Walk visits the roots and reports whether it saw everything that the
// visitors asked for. It did not if something was unreadable or ctx ended.
// A visitor's panic resumes in the caller.
func Walk(ctx context.Context, roots []Root) (complete bool) {
	w := &walker{ctx: ctx}
	w.tasks.changed.L = &w.tasks.mu
	for some := range slices.Chunk(roots, batchSize) {
		w.tasks.push(func() { w.visitRoots(some) })
	}
	var working sync.WaitGroup
	startWorkers := sync.OnceFunc(func() {
		for range workers - 1 {
			working.Go(func() { w.tasks.drain(w.run) })
		}
	})
	// A few files are one task, which is over sooner than workers start.
	tasks := 0
	w.tasks.drain(func(task func()) {
		if tasks++; tasks > 1 || len(roots) > batchSize {
			startWorkers()
		}
		w.run(task)
	})
	working.Wait()
	if cause := w.panicked.Load(); cause != nil {
		panic(*cause)
	}
	return !w.incomplete.Load()
}

type walker struct {
	ctx        context.Context
	tasks      stack
	open       atomic.Int32
	incomplete atomic.Bool
	panicked   atomic.Pointer[any]
}

// folder is an open directory, which the last task to need it closes.
type folder struct {
	walker  *walker
	reader  reader
	fd      int
	path    string
	visitor Visitor
	users   atomic.Int32
	// begun is set once the first batch has been read, and statsAhead if its preview asked.
	begun, statsAhead bool
}

func (w *walker) run(task func()) {
	defer func() {
		if cause := recover(); cause != nil {
			w.panicked.Store(new(cause))
		}
	}()
	task()
}

// stopped reports whether time is up. Tasks still run then, but only to close
// their folders.
func (w *walker) stopped() bool {
	if w.ctx.Err() == nil {
		return false
	}
	w.incomplete.Store(true)
	return true
}

func (w *walker) failed(err error) {
	if !Absent(err) {
		w.incomplete.Store(true)
	}
}

func (w *walker) visitRoots(roots []Root) {
	var entry Entry
	for _, root := range roots {
		if w.stopped() {
			return
		}
		entry = Entry{Type: unknownType, walker: w, at: unix.AT_FDCWD, relative: root.Path}
		entry.Dir, entry.Name = path.Split(root.Path)
		w.visit(nil, &entry, root.Visitor)
	}
}

// visit shows one entry of parent, which is nil for a root.
func (w *walker) visit(parent *folder, entry *Entry, visitor Visitor) {
	if entry.Type == unknownType {
		stat, ok := entry.Stat()
		if !ok {
			return
		}
		entry.Type = stat.Type
	}
	inside := visitor.Visit(entry)
	if inside == nil || !entry.Type.IsDir() {
		return
	}
	child := &folder{walker: w, path: strings.TrimSuffix(entry.Path(), "/") + "/", visitor: inside}
	at, name := entry.at, entry.relative
	parent.retain()
	w.tasks.push(func() {
		opened := !w.stopped() && w.enter(child, at, name)
		w.release(parent)
		if opened {
			w.read(child)
		}
	})
}

// enter opens child, and reports whether it is to be read.
func (w *walker) enter(child *folder, at int, name string) bool {
	if w.open.Load() >= maxOpen {
		w.incomplete.Store(true)
		return false
	}
	var mounted bool
	err := retryOnEINTR(func() (err error) {
		child.fd, mounted, err = openFolder(at, name)
		return err
	})
	if err != nil {
		w.failed(err)
		return false
	}
	w.open.Add(1)
	child.reader = newReader(child.fd, child.path)
	child.retain()
	if isRoot := at == unix.AT_FDCWD; (mounted || isRoot) && (child.path == "/dev/" || isPseudoFS(child.fd)) {
		w.incomplete.Store(true)
		w.release(child)
		return false
	}
	return true
}

// read visits the next batch of a folder that it holds. The rest of the folder
// is offered first, so an idle worker can read on while this one visits.
func (w *walker) read(f *folder) {
	defer w.release(f)
	listing := listings.Get().(*Listing)
	defer listings.Put(listing)
	listing.folder, listing.entries = f, listing.entries[:0]
	more, err := f.reader.fill(listing)
	listing.partial = more || err != nil
	if !f.begun {
		f.begun = true
		if previewer, ok := f.visitor.(Previewer); ok {
			previewer.Preview(listing)
		}
	}
	switch {
	case err != nil:
		w.failed(err)
	case more && !w.stopped():
		f.retain()
		w.tasks.push(func() { w.read(f) })
	}
	if f.statsAhead {
		listing.statAhead()
	}
	for i := range listing.entries {
		if w.stopped() {
			return
		}
		w.visit(f, &listing.entries[i], f.visitor)
	}
}

func (f *folder) retain() {
	if f != nil {
		f.users.Add(1)
	}
}

func (w *walker) release(f *folder) {
	if f != nil && f.users.Add(-1) == 0 {
		f.reader.close()
		w.open.Add(-1)
	}
}

// stack holds tasks that may push more. The newest runs first, which keeps a
// walk depth first.
type stack struct {
	mu      sync.Mutex
	changed sync.Cond
	tasks   []func()
	running int
}

func (s *stack) push(task func()) {
	s.mu.Lock()
	s.tasks = append(s.tasks, task)
	s.mu.Unlock()
	s.changed.Signal()
}

// drain hands tasks to run until none is waiting or running.
func (s *stack) drain(run func(task func())) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.tasks) > 0 || s.running > 0 {
		if len(s.tasks) == 0 {
			s.changed.Wait()
			continue
		}
		last := len(s.tasks) - 1
		task := s.tasks[last]
		s.tasks[last], s.tasks = nil, s.tasks[:last]
		s.running++
		s.mu.Unlock()
		run(task)
		runtime.Gosched() // Busy workers would starve the goroutines that read git's output.
		s.mu.Lock()
		s.running--
	}
	s.changed.Broadcast()
}
