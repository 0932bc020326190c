package files

import (
	"context"
	"hash/maphash"
	"io/fs"
	"path"
	"path/filepath"
	"sync"
	"sync/atomic"

	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/walk"
)

// survey follows a plan through the file system. The walk follows no link, so
// wherever a command would, the target becomes a root of the next round.
type survey struct {
	witness witness
	// seen is nil unless the plan can come to a file twice.
	seen *seen
	// partial is set when more may be touched, and abandoned when even less may be.
	partial, abandoned atomic.Bool

	mu       sync.Mutex
	next     []walk.Root
	resolver resolver
	byFolder map[string]*witness
}

// survey shows a witness all that the plan touches, and reports whether that
// was really all. After an error, what the witness saw means nothing.
func (p *plan) survey(ctx context.Context, w witness) (complete bool, err error) {
	s := &survey{witness: w, resolver: resolver{}, byFolder: map[string]*witness{}}
	if p.mayRepeat() {
		s.seen = &seen{seed: maphash.MakeSeed(), hashes: map[uint64]struct{}{}}
	}
	var operand *visitor // Operands of one command share their visitor.
	for _, start := range p.starts {
		if operand == nil || operand.act != start.act {
			operand = &visitor{survey: s, act: start.act, named: true}
		}
		v := operand
		if start.search != nil {
			v = &visitor{survey: s, act: start.act, search: start.search, cursor: start.search.query.Start(start.spelled)}
		}
		s.later(start.path, v)
	}
	complete = !p.partial
	for len(s.next) > 0 {
		roots := s.next
		s.next = nil
		complete = walk.Walk(ctx, roots) && complete
	}
	if s.abandoned.Load() {
		return false, loss.ErrUnmeasurable
	}
	return complete && !s.partial.Load(), nil
}

func (s *survey) later(resolved string, v walk.Visitor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next = append(s.next, walk.Root{Path: resolved, Visitor: v})
}

// behind visits the target of a link in the next round.
func (s *survey) behind(link *walk.Entry, v walk.Visitor) {
	if _, err := link.Target(); walk.Absent(err) {
		return
	}
	target, err := filepath.EvalSymlinks(link.Path())
	if err != nil {
		s.partial.Store(true)
		return
	}
	s.later(target, v)
}

func (s *survey) witnessIn(dir string) *witness {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byFolder[dir] == nil {
		s.byFolder[dir] = s.witness.in(path.Clean(dir))
	}
	return s.byFolder[dir]
}

// visitor carries one command through one folder, or to one root.
type visitor struct {
	*survey
	act *act
	// here is nil at a root, which can be anywhere.
	here *witness
	// entering names the subfolder of here that the visitor is for.
	entering string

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
	named, here := v.named, v.here
	if here == nil {
		here = v.witnessIn(entry.Dir)
	}
	var step find.Step
	if v.cursor != nil {
		step = v.cursor.Step(entry)
		named = step.Printed != "" && v.receives(step.Printed)
		if step.Folder && entry.Type == fs.ModeSymlink && isFind(v.search.reader) {
			named = false // -delete takes the link for a folder, and rmdir fails on it.
		}
	}
	taken := (named || v.taken) && v.touch(entry, named, here)
	if !taken && step.Inside == nil {
		return nil
	}
	inside := &visitor{survey: v.survey, act: v.act, taken: taken, device: v.device, search: v.search, cursor: step.Inside}
	if entry.Type == fs.ModeSymlink {
		v.behind(entry, contents{inside})
		return nil
	}
	if named && v.act.oneFileSystem {
		stat, _ := entry.Stat()
		inside.device = stat.Device
	}
	inside.here, inside.entering = here, entry.Name
	return inside
}

// Preview moves the witness into the folder, now that its names can tell
// whether it is worth looking for a repository there.
func (v *visitor) Preview(listing *walk.Listing) {
	if v.entering != "" { // The root folder has no name, and is its own parent.
		v.here = v.here.enter(v.entering, listing.MayHold(git.MarksRepository))
	}
	if v.taken {
		listing.StatAhead()
	}
}

// contents steps into a root that was itself visited as a link.
type contents struct{ inside *visitor }

// Visit implements [walk.Visitor].
func (c contents) Visit(entry *walk.Entry) walk.Visitor {
	c.inside.here = c.inside.witnessIn(entry.Path())
	return c.inside
}

// receives reports whether a name that find prints reaches the command whole.
// If it falls apart, the pieces are operands of their own.
func (v *visitor) receives(printed string) bool {
	words, ok := cut(printed, v.search.split)
	switch {
	case !ok:
		v.abandoned.Store(true)
		return false
	case len(words) == 1 && words[0] == printed:
		return !v.act.refusesDots || !endsInDots(printed)
	}
	for _, word := range words {
		file := v.search.reader.Path(shell.Literal(word))
		if file == "" {
			v.partial.Store(true)
			continue
		}
		v.mu.Lock()
		at := v.resolver.locate(file)
		v.mu.Unlock()
		if at.err == nil && (!v.act.refusesDots || !endsInDots(word)) {
			v.later(at.resolved, &visitor{survey: v.survey, act: v.act, named: true})
		}
	}
	return false
}

// touch does to an entry what the command does, and reports whether the
// command goes on to everything inside it.
func (v *visitor) touch(entry *walk.Entry, named bool, here *witness) bool {
	onLink := v.act.met
	if named {
		onLink = v.act.named
	}
	if entry.Type == fs.ModeSymlink && onLink != touchLink {
		if onLink != passOver {
			v.behind(entry, &visitor{survey: v.survey, act: v.act, named: true, alone: onLink == touchTarget})
		}
		return false
	}
	if v.act.oneFileSystem && !named && entry.Type.IsDir() {
		if stat, _ := entry.Stat(); stat.Device != v.device {
			return false
		}
	}
	if v.changes(entry) && v.seen.first(entry, nil) {
		here.touched(entry, v.act)
	}
	return entry.Type.IsDir() && v.act.tree && !v.alone && v.seen.first(entry, v.act)
}

func (v *visitor) changes(entry *walk.Entry) bool {
	if v.act.changes == nil {
		return true
	}
	stat, ok := entry.Stat()
	return ok && v.act.changes(stat)
}

// seen remembers entries in eight bytes each.
type seen struct {
	seed   maphash.Seed
	mu     sync.Mutex
	hashes map[uint64]struct{}
}

// first reports whether an entry is new: as a tree that an act enters or, with
// a nil act, as something touched. To a nil set everything is new.
func (s *seen) first(entry *walk.Entry, entering *act) bool {
	if s == nil {
		return true
	}
	type key struct {
		dir, name string
		entering  *act
	}
	hash := maphash.Comparable(s.seed, key{entry.Dir, entry.Name, entering})
	s.mu.Lock()
	defer s.mu.Unlock()
	_, known := s.hashes[hash]
	s.hashes[hash] = struct{}{}
	return !known
}
