package git

import (
	"bytes"
	"context"
	"iter"
)

// Tree is the files of a commit. Nearly all of them are staged too, so it is
// kept as its differences from the index.
type Tree struct {
	index Index
	// shared marks the entries of index that the commit has too, and others holds the rest.
	shared []bool
	others map[string]Blob
}

// Blob returns the version at a path from the top of the working tree.
func (t Tree) Blob(path string) Blob {
	if at, found := t.index.search(path); found && t.shared[at] {
		return t.index[at].Blob
	}
	return t.others[path]
}

// NotInIndex returns the paths that have no index entry, with their versions.
func (t Tree) NotInIndex() iter.Seq2[string, Blob] {
	return func(yield func(string, Blob) bool) {
		for path, blob := range t.others {
			if t.index.Entry(path) == nil && !yield(path, blob) {
				return
			}
		}
	}
}

// objects shows visit the ID of each file.
func (t Tree) objects(visit func(ID)) {
	for at, shared := range t.shared {
		if shared {
			visit(t.index[at].ID)
		}
	}
	for _, blob := range t.others {
		visit(blob.ID)
	}
}

// Tree lists the files of a commit or tree. The empty ID has none.
func (s *Snapshot) Tree(ctx context.Context, id ID) (Tree, error) {
	index, err := s.Index()
	t := Tree{index, make([]bool, len(index)), map[string]Blob{}}
	if id == "" || err != nil {
		return t, err
	}
	at := 0 // Both lists are in the order of the paths.
	err = s.stream(ctx, s.only.call("ls-tree", "-r", "-z", "--full-tree", string(id)), 0, func(record []byte) error {
		mode, rest, err := cutMode(record) // MODE TYPE ID\tPATH
		about, path, _ := bytes.Cut(rest, []byte("\t"))
		_, blob, _ := bytes.Cut(about, []byte(" "))
		for at < len(index) && index[at].Path < string(path) {
			at++
		}
		if at < len(index) && index[at].Path == string(path) && index[at].Mode == mode && index[at].ID == ID(blob) {
			t.shared[at] = true
		} else {
			t.others[string(path)] = Blob{mode, ID(blob)}
		}
		return err
	})
	return t, err
}
