package walk

import (
	"io/fs"
	"sync"
)

// Listing is a batch of a folder's entries, none of which has been visited yet.
type Listing struct {
	folder  *folder
	entries []Entry
	// partial is set unless the batch ends the folder.
	partial bool
}

// listings avoids growing a new list for each folder.
var listings = sync.Pool{New: func() any { return new(Listing) }}

// MayHold reports whether the folder may hold a name that passes a test, which
// costs no system call. The answer for a large folder is yes.
func (l *Listing) MayHold(test func(name string) bool) bool {
	for i := range l.entries {
		if test(l.entries[i].Name) {
			return true
		}
	}
	return l.partial
}

// StatAhead says that the visitor will want [Entry.Stat] of every file in the
// folder. Asking for a batch in one loop is faster than in turns with the visits,
// since each call leaves the processor's caches and predictions cold for our code.
func (l *Listing) StatAhead() { l.folder.statsAhead = true }

func (l *Listing) add(name string, kind fs.FileMode) {
	f := l.folder
	l.entries = append(l.entries, Entry{Dir: f.path, Name: name, Type: kind, walker: f.walker, at: f.fd, relative: name})
}
