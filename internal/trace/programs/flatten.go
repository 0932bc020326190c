package programs

import (
	"path"
	"sync"
	"sync/atomic"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/walk"
)

// maxSearched is how many entries are looked at for two files of one name.
const maxSearched = 100_000

// findsNameTwice reports whether a word stands for the results of a find, of which
// two files have the same name. Moved into one folder, one replaces the other.
func (c call) findsNameTwice(source shell.Word) bool {
	search, from, ok := effect.File{Target: source}.Finder()
	if !ok {
		return false
	}
	query, err := search.Query(source.Feed().Split == shell.AtNUL, c.view.Host.Now())
	if err != nil {
		return false
	}
	var names foundNames
	var roots []walk.Root
	for _, word := range search.Roots {
		if root := from.Path(word); root != "" {
			roots = append(roots, walk.Root{Path: c.view.Paths.Locate(root).Path, Visitor: nameSearch{&names, query.Start(word.Text)}})
		}
	}
	walk.Walk(c.ctx, roots)
	return names.repeated.Load()
}

// foundNames is what a search has met so far.
type foundNames struct {
	paths    sync.Map // The first path for each name.
	searched atomic.Int64
	repeated atomic.Bool
}

type nameSearch struct {
	*foundNames
	cursor *find.Cursor
}

// Visit implements [walk.Visitor].
func (s nameSearch) Visit(entry *walk.Entry) walk.Visitor {
	if s.repeated.Load() || s.searched.Add(1) > maxSearched {
		return nil
	}
	step := s.cursor.Step(entry)
	if step.Printed != "" && step.Folder {
		return nil // It moves whole, and mv replaces no folder that holds something.
	}
	if step.Printed != "" {
		if first, _ := s.paths.LoadOrStore(path.Base(step.Printed), entry.Path()); first != entry.Path() {
			s.repeated.Store(true)
		}
	}
	if step.Inside == nil {
		return nil
	}
	return nameSearch{s.foundNames, step.Inside}
}
