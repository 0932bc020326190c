package loss

import (
	"iter"
	"slices"

	"shellfirm/internal/sys/git"
)

// recentFolders is how far back a list looks for an item's folder. A walk reads at most that many folders at once.
const recentFolders = 16

// List holds items in little room, and with no pointer for each. In a large tree, a plain
// slice and the names that it keeps alive would take an eighth of the time of the count.
type List struct {
	items []packedItem
	// text holds each item's name and then its blob.
	text []byte
	dirs []string
}

type packedItem struct {
	dir                    uint32
	nameLength, blobLength uint16
	rank                   rank
	expendable, staged     bool
}

func (l *List) add(item Item) {
	from := max(len(l.dirs)-recentFolders, 0)
	dir := len(l.dirs) - 1
	for dir >= from && l.dirs[dir] != item.dir {
		dir--
	}
	if dir < from {
		dir, l.dirs = len(l.dirs), append(l.dirs, item.dir)
	}
	l.text = append(append(withRoom(l.text, len(item.name)+len(item.Blob)), item.name...), item.Blob...)
	l.items = append(withRoom(l.items, 1),
		packedItem{uint32(dir), uint16(len(item.name)), uint16(len(item.Blob)), item.rank, item.expendable, item.staged})
}

// withRoom doubles a slice that is full. The smaller steps of append would copy more of it.
func withRoom[T any](s []T, more int) []T {
	if cap(s)-len(s) < more {
		return slices.Grow(s, more+len(s))
	}
	return s
}

// Len returns the number of items.
func (l List) Len() int { return len(l.items) }

// All yields the items in the order in which they were added.
func (l List) All() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		text := string(l.text)
		for _, p := range l.items {
			name, blob := text[:p.nameLength], text[p.nameLength:][:p.blobLength]
			text = text[len(name)+len(blob):]
			if !yield(Item{l.dirs[p.dir], name, git.ID(blob), p.rank, p.expendable, p.staged}) {
				return
			}
		}
	}
}

// Any reports whether some item passes a test.
func (l List) Any(test func(Item) bool) bool {
	for item := range l.All() {
		if test(item) {
			return true
		}
	}
	return false
}
