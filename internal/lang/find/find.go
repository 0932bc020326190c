// Package find reads a find command, and works out what it would print without running it.
//
// It follows GNU find or, on macOS, BSD find. A command that holds anything whose
// effect is not known for sure is refused as a whole, since a wrong answer is worse than none.
package find

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"syscall"

	"shellfirm/internal/sys/walk"
)

// Query is a parsed find command.
type Query struct {
	expression         test
	minDepth, maxDepth int
	depthFirst         bool
	sameDevice         bool
	// followDepth is the number of levels at which links are followed.
	followDepth int
}

// FollowsLinks reports whether the search can leave the trees that it starts in.
func (q *Query) FollowsLinks() bool { return q.followDepth > 0 }

// Cursor is a search's position: at a start point, or inside a folder.
type Cursor struct {
	query *Query
	// prefix is the start point itself, or what stands before each name.
	prefix string
	depth  int
	folder walk.ID
	parent *Cursor
}

// Start returns the cursor to which the entry of a start point is shown.
func (q *Query) Start(start string) *Cursor { return &Cursor{query: q, prefix: start} }

// Step is what find does with one entry.
type Step struct {
	// Printed is the line that it prints, or "".
	Printed string
	// Folder is set for a folder, or a link to one that find follows.
	Folder bool
	// Inside is where it goes on, if it does. The entry may be a link to a folder.
	Inside *Cursor
}

// Step evaluates the expression for one entry.
func (c *Cursor) Step(entry *walk.Entry) Step {
	q := c.query
	f := &file{entry: entry, path: c.prefix + entry.Name, name: entry.Name, kind: entry.Type, depth: c.depth}
	if c.depth == 0 {
		f.path, f.name = c.prefix, path.Base(c.prefix)
	}
	if c.depth < q.followDepth && !f.follow() {
		return Step{}
	}
	var inside *Cursor
	if f.kind.IsDir() {
		if inside = c.enter(f); inside == nil {
			return Step{}
		}
	}
	step := Step{Folder: inside != nil}
	if c.depth >= q.minDepth {
		if q.expression(f); f.printed {
			step.Printed = f.path
		}
	}
	crosses := q.sameDevice && inside != nil && c.depth > 0 && inside.folder.Device != c.folder.Device
	if c.depth < q.maxDepth && !crosses && (!f.pruned || q.depthFirst) {
		step.Inside = inside
	}
	return step
}

// enter returns the cursor for the inside of a folder, or nil if the search is
// in that folder already. find reports such a loop and passes over it.
func (c *Cursor) enter(f *file) *Cursor {
	inside := &Cursor{query: c.query, prefix: strings.TrimSuffix(f.path, "/") + "/", depth: c.depth + 1, parent: c}
	if !c.query.FollowsLinks() && !c.query.sameDevice {
		return inside
	}
	inside.folder = f.stat().ID
	for above := c; above.depth > 0; above = above.parent {
		if above.folder == inside.folder {
			return nil
		}
	}
	return inside
}

// file is an entry as the expression sees it.
type file struct {
	entry      *walk.Entry
	path, name string
	kind       fs.FileMode
	depth      int
	// target is set for a link that was followed.
	target *walk.Stat

	printed, pruned bool
}

// follow makes a link stand for its target, unless it is broken. It returns
// false for a circle of links, which find passes over.
func (f *file) follow() bool {
	if f.kind != fs.ModeSymlink {
		return true
	}
	target, err := f.entry.Target()
	if err == nil {
		f.target, f.kind = &target, target.Type
	}
	return !errors.Is(err, syscall.ELOOP)
}

func (f *file) stat() walk.Stat {
	if f.target != nil {
		return *f.target
	}
	stat, _ := f.entry.Stat() // The walk records the failure.
	return stat
}
