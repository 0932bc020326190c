package paths

import (
	"path"
	"slices"
	"sync"
)

// Lists joins the patterns that are known beforehand with those that the folders of a tree
// add for what is below them. All of them are resolved. It is safe for concurrent use.
type Lists struct {
	Known Patterns
	// Read, if set, returns the patterns that one folder adds. IsSource tells the names of the files that it reads.
	Read     func(dir string) Patterns
	IsSource func(name string) bool

	byDir sync.Map
}

// At returns the patterns that apply in a folder, whose real path ends in a slash. Each folder is read once.
func (l *Lists) At(dir string) Patterns {
	if l == nil {
		return nil
	}
	if found, ok := l.byDir.Load(dir); ok {
		return found.(Patterns)
	}
	list := l.Known
	if above, _ := path.Split(dir[:len(dir)-1]); above != "" {
		list = l.At(above)
	}
	if l.Read != nil {
		list = append(slices.Clip(list), l.Read(dir)...)
	}
	l.byDir.Store(dir, list)
	return list
}

// Has reports whether a real path is listed.
func (l *Lists) Has(file string) bool {
	dir, name := path.Split(file)
	return l.At(dir).In(dir).Has(name)
}

// MayAdd reports whether a folder that holds a file of this name may add patterns.
func (l *Lists) MayAdd(name string) bool { return l != nil && l.IsSource != nil && l.IsSource(name) }
