package files

import (
	"bytes"
	"context"
	"hash/maphash"
	"io/fs"
	"os"
	"path"
	"sync"
	"sync/atomic"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/walk"
)

// maxComparedSize is the largest file that is compared with the one that will replace it.
const maxComparedSize = 8 << 20

// survey follows one operation through the file system. The walk follows no link, so
// wherever a command would, the target becomes a root of the next round.
type survey struct {
	view disk.View
	step *effect.Step
	// tally is nil when no content is destroyed. Otherwise it gets the files for entry.
	tally *loss.Tally
	entry *loss.Entry
	// listed, if set, is shown all that is counted.
	listed func(*walk.Entry)
	// seen is nil unless a file can be reached twice.
	seen *seen

	files, folders, bytes atomic.Int64
	reasons               atomic.Uint32

	mu   sync.Mutex
	next []walk.Root
	// linked holds the files with several names whose size has been counted.
	linked map[walk.ID]struct{}
}

// run returns how much is touched, or nil where a number would say nothing.
func (s *survey) run(ctx context.Context, starts []start, partial bool) *loss.Count {
	s.linked = map[walk.ID]struct{}{}
	for _, start := range starts {
		v := &visitor{survey: s, reach: start.reach, named: true, source: start.source}
		if start.search != nil {
			v.named, v.search, v.cursor = false, start.search, start.search.query.Start(start.spelled)
		}
		s.later(start.path, v)
	}
	for len(s.next) > 0 {
		roots := s.next
		s.next = nil
		partial = !walk.Walk(ctx, roots) || partial
	}
	reasons := loss.Reason(s.reasons.Load())
	count := loss.Count{N: int(s.files.Load()), Folders: int(s.folders.Load()), Bytes: s.bytes.Load(), AtLeast: partial || reasons.Has(loss.Partial)}
	if reasons.Has(loss.Unmeasured) || count.AtLeast && count.N == 0 {
		return nil
	}
	return &count
}

func (s *survey) doubt(reason loss.Reason) { s.reasons.Or(uint32(reason)) }

func (s *survey) later(file string, v walk.Visitor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next = append(s.next, walk.Root{Path: file, Visitor: v})
}

// behind visits the target of a link in the next round.
func (s *survey) behind(link *walk.Entry, v walk.Visitor) {
	if _, err := link.Target(); err == nil {
		s.later(s.view.Paths.Follow(link.Path()).Path, v)
	} else if !walk.Absent(err) {
		s.doubt(loss.Partial)
	}
}

// dirAt returns the tally's folder at a real path.
func (s *survey) dirAt(dir string) *loss.Dir {
	if s.tally == nil {
		return new(loss.Dir)
	}
	return s.tally.In(s.entry, path.Clean(dir))
}

// count adds a file or a folder to the totals, and hands a file to the tally.
func (s *survey) count(entry *walk.Entry, r *reach, dir *loss.Dir) {
	if s.listed != nil {
		s.listed(entry)
	}
	if entry.Type.IsDir() {
		if s.folders.Add(1); s.tally != nil && (s.entry.Act.Removes() && r.Tree || s.entry.Act == effect.RemoveFolder || r.Mirrors) {
			dir.RemoveFolder(entry.Name)
		}
		return
	}
	stat, ok := entry.Stat()
	switch {
	case !ok:
		return
	case r.InPlace && stat.Type&fs.ModeDevice != 0:
		s.doubt(loss.Unmeasured)
	case r.InPlace && stat.Links > 1: // The write reaches the file's other names too.
		s.doubt(loss.Uncounted)
	}
	s.files.Add(1)
	if stat.Links <= 1 || s.firstName(stat.ID) {
		s.bytes.Add(stat.Size)
	}
	if s.tally != nil && (stat.Size > 0 || !s.entry.Act.Writes()) {
		dir.Destroy(entry.Name, entry.Raw())
	} else if s.tally != nil {
		dir.Fill(entry.Name)
	}
}

func (s *survey) firstName(id walk.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, known := s.linked[id]
	s.linked[id] = struct{}{}
	return !known
}

// visitor carries one command through one folder, or to one root.
type visitor struct {
	*survey
	reach *reach
	// here is nil at a root, which can be anywhere.
	here *loss.Dir
	// entering names the subfolder of here that the visitor is for.
	entering string
	// source is what is copied onto the root or into the folder, or "".
	source string

	// named is set for an operand, and alone if its contents are spared.
	named, alone bool
	// taken is set inside a tree that goes whole, and device is the tree's.
	taken  bool
	device uint64

	// cursor is set while a search goes on.
	search *search
	cursor *find.Cursor
}

// Visit implements [walk.Visitor].
func (v *visitor) Visit(entry *walk.Entry) walk.Visitor {
	named, here, source := v.named, v.here, v.source
	if here == nil {
		here = v.dirAt(entry.Dir)
	} else if source != "" {
		source += "/" + entry.Name
	}
	var step find.Step
	if v.cursor != nil {
		step = v.cursor.Step(entry)
		named = step.Printed != "" && v.receives(step.Printed)
		if step.Folder && entry.Type == fs.ModeSymlink && v.search.deletesItself {
			named = false // -delete takes the link for a folder, and rmdir fails on it.
		}
	}
	if !named && v.reach.excludes(entry) {
		return nil
	}
	taken := (named || v.taken) && (source == "" || v.isReplaced(entry, source)) && v.touch(entry, named, here)
	if !taken && step.Inside == nil {
		return nil
	}
	inside := &visitor{survey: v.survey, reach: v.reach, source: source, taken: taken, device: v.device, search: v.search, cursor: step.Inside}
	if entry.Type == fs.ModeSymlink {
		v.behind(entry, contents{inside})
		return nil
	}
	if named && v.reach.OneFileSystem {
		stat, _ := entry.Stat()
		inside.device = stat.Device
	}
	inside.here, inside.entering = here, entry.Name
	return inside
}

// isReplaced reports whether copying or moving source onto an entry changes it or, for a folder, may change what it holds.
func (v *visitor) isReplaced(entry *walk.Entry, source string) bool {
	from, err := os.Stat(source)
	switch {
	case v.named && (!entry.Type.IsDir() || v.reach.Mirrors) && (err != nil || v.step.MayLoseLess):
		v.doubt(loss.MayBeLess) // The source is missing or remote, or will not be what it is now.
		return true
	case err != nil:
		_, err = os.Lstat(source)
		return err == nil && !entry.Type.IsDir() || walk.Absent(err) && v.reach.Mirrors && !v.named
	case from.IsDir() != entry.Type.IsDir() && entry.Type != fs.ModeSymlink:
		return false
	}
	switch stat, _ := entry.Stat(); {
	case !stat.Type.IsRegular() || stat.Size != from.Size() || v.step.MayLoseLess || v.reach.Mirrors && v.step.MayLoseMore:
		return true
	case v.reach.Syncs && stat.Modified.Equal(from.ModTime()):
		return false
	}
	old, err := host.ReadSmall(entry.Path(), maxComparedSize)
	next, nextErr := host.ReadSmall(source, maxComparedSize)
	if err != nil || nextErr != nil {
		v.doubt(loss.MayBeLess)
	}
	return err != nil || nextErr != nil || !bytes.Equal(old, next)
}

// Preview moves into the folder, now that its names can tell whether it is worth looking for a repository or a policy there.
func (v *visitor) Preview(listing *walk.Listing) {
	if v.entering != "" && v.tally != nil { // The root folder has no name, and is its own parent.
		v.here = v.here.Enter(v.entering, listing.MayHold(v.tally.IsMarker))
	}
	if v.taken {
		listing.StatAhead()
	}
}

// contents steps into a root that was itself visited as a link.
type contents struct{ inside *visitor }

// Visit implements [walk.Visitor].
func (c contents) Visit(entry *walk.Entry) walk.Visitor {
	c.inside.here = c.inside.dirAt(entry.Path())
	return c.inside
}

// receives reports whether a name that find prints reaches the command whole.
// If it falls apart, the pieces are operands of their own.
func (v *visitor) receives(printed string) bool {
	words, ok := effect.SplitName(printed, v.search.split)
	switch {
	case !ok:
		v.doubt(loss.Unmeasured)
		return false
	case len(words) == 1 && words[0] == printed:
		return !v.reach.RefusesDots || !endsInDots(printed)
	}
	for _, word := range words {
		file := v.search.reader.Path(shell.Literal(word))
		if file == "" {
			v.doubt(loss.Partial)
		} else if at := v.view.Paths.Locate(file); at.Err == nil && (!v.reach.RefusesDots || !endsInDots(word)) {
			v.later(at.Path, &visitor{survey: v.survey, reach: v.reach, named: true})
		}
	}
	return false
}

// touch does to an entry what the command does, and reports whether the
// command goes on to everything inside it.
func (v *visitor) touch(entry *walk.Entry, named bool, here *loss.Dir) bool {
	onLink := v.reach.Met
	if named {
		onLink = v.reach.Named
	}
	if entry.Type == fs.ModeSymlink && onLink != effect.TouchLink {
		if onLink.Follows() {
			v.behind(entry, &visitor{survey: v.survey, reach: v.reach, named: true, alone: onLink == effect.TouchTarget})
		}
		return false
	}
	if v.reach.OneFileSystem && !named && entry.Type.IsDir() {
		if stat, _ := entry.Stat(); stat.Device != v.device {
			return false
		}
	}
	if v.changes(entry) && v.seen.first(entry, nil) {
		v.count(entry, v.reach, here)
	}
	return entry.Type.IsDir() && v.reach.Tree && !v.alone && v.seen.first(entry, v.reach)
}

func (v *visitor) changes(entry *walk.Entry) bool {
	if v.reach.changes == nil {
		return true
	}
	stat, ok := entry.Stat()
	return ok && v.reach.changes(stat)
}

// seen remembers entries in eight bytes each.
type seen struct {
	seed   maphash.Seed
	mu     sync.Mutex
	hashes map[uint64]struct{}
}

func newSeen() *seen { return &seen{seed: maphash.MakeSeed(), hashes: map[uint64]struct{}{}} }

// first reports whether an entry is new: as a tree that a command enters or, with
// a nil reach, as something touched. To a nil set everything is new.
func (s *seen) first(entry *walk.Entry, entering *reach) bool {
	if s == nil {
		return true
	}
	type key struct {
		dir, name string
		entering  *reach
	}
	hash := maphash.Comparable(s.seed, key{entry.Dir, entry.Name, entering})
	s.mu.Lock()
	defer s.mu.Unlock()
	_, known := s.hashes[hash]
	s.hashes[hash] = struct{}{}
	return !known
}
