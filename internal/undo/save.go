package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
)

// spareShare is the part of a save's limit that may go to what is not work.
const spareShare = 4

// Receipt says which of the saved things exist nowhere else. It is empty if none does.
type Receipt struct {
	// ID is set whenever an entry was made.
	ID string
	// Files are in the order of their paths.
	Files            []Path
	Commits, Stashes int
	Bytes            int64
	// IsPending is set if [Store.End] has something to do for the call.
	IsPending bool

	folder string
}

func (d *Draft) save(ctx context.Context, origin Origin, progress *atomic.Int64) (Receipt, error) {
	s := d.store
	ctx, cancel := context.WithTimeoutCause(ctx, s.limits.Timeout, fmt.Errorf("saving it takes more than %v", s.limits.Timeout))
	defer cancel()
	if len(d.shredded) > 0 {
		if err := s.purge(ctx, d.shredded); err != nil {
			return Receipt{}, fmt.Errorf("older copies of what is shredded may remain in the undo store: %w", err)
		}
	}
	e := s.newEntry(OfCommand, origin)
	w := newWriter(ctx, e.folder, s.limits.maxSave())
	w.host, w.written = s.Host, cmp.Or(progress, w.written)
	receipt, incomplete := d.write(w, e)
	if errors.Is(incomplete, errNoRoom) {
		incomplete = s.limits.tooLarge()
	}
	if incomplete = cmp.Or(incomplete, d.Obstacle); incomplete != nil {
		e.Incomplete = incomplete.Error()
	}
	err := w.close()
	if e.Time, e.Bytes = s.Host.Now(), w.written.Load(); err == nil && e.count() > 0 {
		if err = s.publish(e); err == nil {
			receipt.ID, receipt.folder = e.ID, e.folder
			return receipt, incomplete
		}
	}
	_ = os.RemoveAll(e.folder) // Tidying removes what this cannot.
	if !d.holdsWork() {
		err = nil
	}
	return Receipt{}, cmp.Or(incomplete, err)
}

func (s *Store) newEntry(kind Kind, origin Origin) *Entry {
	id := newID()
	return &Entry{Summary: Summary{
		Version: formatVersion, ID: id, Kind: kind, Time: s.Host.Now(), Origin: origin,
		Project: s.projectOf(origin.Dir), folder: s.dir + unfinishedFolder + id,
	}}
}

// projectOf returns the repository around a folder, or else the folder.
func (s *Store) projectOf(dir Path) Path {
	at, _ := s.Git.Find(string(dir))
	return Path(cmp.Or(at.Root, s.Paths.Follow(string(dir)).Path))
}

// write fills an entry. Its error is the first failure to save work.
func (d *Draft) write(w *writer, e *Entry) (receipt Receipt, failure error) {
	var repositories []func() error
	for at, r := range d.repos {
		repo, err := d.store.Git.Open(w.ctx, at)
		if err != nil {
			failure = cmp.Or(failure, d.ifHistoryLost(err))
			continue
		}
		now, err := d.store.Git.Pointers(w.ctx, repo)
		bases := d.widen(w.ctx, repo, r, now)
		repositories = append(repositories, func() error {
			saved, failure := r.save(w, repo, now, bases)
			e.Repositories = append(e.Repositories, saved)
			return cmp.Or(err, failure)
		})
	}
	work, spare := d.sorted()
	holdsWork := d.holdsWork()
	if len(work)+len(spare)+len(repositories) == 0 {
		return Receipt{}, failure
	}
	if err := d.store.makeRoom(min(sizeOf(work)+min(sizeOf(spare), w.room/spareShare), w.room)); err != nil {
		if spare = nil; holdsWork {
			err = d.store.makeRoom(min(sizeOf(work), w.room))
		}
		if err != nil && holdsWork {
			return Receipt{}, err
		} else if err != nil {
			return Receipt{}, nil
		}
	}
	for _, save := range repositories {
		if err := save(); holdsWork {
			failure = cmp.Or(failure, err)
		}
	}
	receipt = Receipt{Commits: len(d.lost.Commits), Stashes: len(d.lost.Stashes), Bytes: w.written.Load()}
	for _, c := range work {
		err := e.addFile(w, c.File)
		if failure = cmp.Or(failure, err); err == nil && c.Size > 0 && !strings.Contains(string(c.Path), "/.git/") {
			receipt.Files = append(receipt.Files, c.Path)
		}
	}
	receipt.Bytes, w.room = w.written.Load(), min(w.room, w.written.Load()+w.room/spareShare)
	for _, c := range spare {
		_ = e.addFile(w, c.File) // Nothing is lost with it.
	}
	slices.Sort(receipt.Files)
	return receipt, failure
}

// holdsWork also counts a file that has gone already, since the index may have its only copy.
func (d *Draft) holdsWork() bool {
	for _, c := range d.files {
		if c.isWork {
			return true
		}
	}
	return d.lost.Count() > 0
}

func (d *Draft) ifHistoryLost(err error) error {
	if d.lost.Count() == 0 {
		return nil
	}
	return err
}

// sorted returns the candidates that are there now. Those that would be missed most come first, in case not all fit.
func (d *Draft) sorted() (work, spare []*candidate) {
	for _, c := range d.files {
		var err error
		if c.State, err = stateOf(c.Path); err == nil && !c.exists() {
			continue
		}
		if c.isWork {
			work = append(work, c)
		} else {
			spare = append(spare, c)
		}
	}
	for _, list := range [][]*candidate{work, spare} {
		slices.SortFunc(list, func(a, b *candidate) int { return compareWorth(a.File, b.File) })
	}
	return work, spare
}

// compareWorth puts large files last, the smallest of them first, and leaves neighbours together.
func compareWorth(a, b File) int {
	return cmp.Or(cmp.Compare(max(a.Size, largeFile), max(b.Size, largeFile)), cmp.Compare(a.Path, b.Path))
}

func sizeOf(candidates []*candidate) (bytes int64) {
	for _, c := range candidates {
		if c.needsCopy() && c.hasContent() {
			bytes += c.Size
		}
	}
	return bytes
}

func (f File) needsCopy() bool { return f.Role == whole && f.Content.GitDir == "" }

// addFile adds a file to the entry, with its content if it needs that.
func (e *Entry) addFile(w *writer, f File) (err error) {
	if f.IsDatabase {
		f.State, f.Content, err = w.saveDatabase(f.Path)
	} else if f.needsCopy() {
		f.State, f.Content, err = w.saveFile(f.Path)
	}
	if err == nil && (f.hasContent() || f.Type.IsDir() || f.Role != whole) {
		e.Files = append(e.Files, f)
	}
	return err
}

// count returns the number of things that the entry can bring back.
func (e *Entry) count() (n int) {
	for _, f := range e.Files {
		if f.Role != parent {
			n++
		}
	}
	for _, r := range e.Repositories {
		n += len(r.Refs) + len(r.Stashes) + len(r.Index)
	}
	return n
}

// publish writes an entry's record and gives its folder the name by which it is found.
func (s *Store) publish(e *Entry) error {
	e.addParents()
	slices.SortStableFunc(e.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	e.Count, e.Place = e.count(), e.commonFolder()
	if err := writeRecord(e.folder+recordName, e.Summary, e.Items); err != nil {
		return err
	}
	// A record takes about this much for each item.
	const itemBytes = 300
	folder := s.dir + entriesFolder + slot{e.Time, e.ID, e.Bytes + 2*block + int64(len(e.Files))*itemBytes}.name()
	if folder != e.folder {
		if err := moveInto(e.folder, folder); err != nil {
			return err
		}
	}
	e.folder = folder
	return nil
}

// addParents records the folders above the files, so that one which has gone comes back with its own mode.
func (e *Entry) addParents() {
	listed, missing := map[Path]bool{"/": true}, map[Path]bool{}
	for _, f := range e.Files {
		listed[f.Path] = true
	}
	for _, f := range e.Files {
		for dir := f.Path.dir(); !listed[dir] && !missing[dir] && f.Role != parent; dir = dir.dir() {
			missing[dir] = true
		}
	}
	for dir := range maps.Keys(missing) {
		if state, _ := stateOf(dir); state.Type.IsDir() {
			e.Files = append(e.Files, File{Path: dir, Role: parent, State: state})
		}
	}
}

func (e *Entry) commonFolder() (folder Path) {
	include := func(dir Path) {
		for folder = cmp.Or(folder, dir); !dir.within(folder); {
			folder = folder.dir()
		}
	}
	for _, f := range e.Files {
		if f.Role != parent {
			include(f.Path.dir())
		}
	}
	for _, r := range e.Repositories {
		include(r.Root)
	}
	return cmp.Or(folder, e.Project)
}
