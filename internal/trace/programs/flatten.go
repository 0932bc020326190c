package programs

import (
	"cmp"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/walk"
)

// maxSearched is how many entries are looked at for two files of one name.
const maxSearched = 100_000

// findsNameTwice reports whether a word stands for the results of a find or an ls, of which
// two files have the same name. Moved into one folder, one replaces the other.
func (c call) findsNameTwice(source shell.Word) bool {
	file := effect.File{Target: source, Command: c.Command}
	search, from, ok := file.Finder()
	if !ok {
		listed, _ := file.Listing()
		first := map[string]string{}
		return slices.ContainsFunc(listed, func(word shell.Word) bool {
			name := path.Base(word.Text)
			first[name] = cmp.Or(first[name], word.Text)
			return first[name] != word.Text && !c.disk.IsDir(c.Command.Path(word))
		})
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
