package files

import (
	"shellfirm/internal/loss/tally"
	"shellfirm/internal/sys/walk"
)

// witness is told of each file and folder that a command touches in one
// folder, once, from several goroutines. It hands the counter and the tally
// the same files, so no more can be lost than were counted.
type witness struct {
	counter *counter
	// losses is nil for an act that loses no content.
	losses *tally.Tally
	folder tally.Folder
}

// in returns the witness for any folder, by its real path.
func (w witness) in(dir string) *witness {
	if w.losses != nil {
		w.folder = w.losses.In(dir)
	}
	return &w
}

// enter returns the witness for a subfolder.
func (w witness) enter(name string, mayBeRepository bool) *witness {
	switch {
	case w.losses == nil:
	case mayBeRepository:
		w.folder = w.folder.Enter(name)
	default:
		w.folder = w.folder.EnterPlain(name)
	}
	return &w
}

func (w *witness) touched(entry *walk.Entry, a *act) {
	if entry.Type.IsDir() {
		w.counter.folders.Add(1)
		return
	}
	stat, ok := entry.Stat()
	if !ok {
		return
	}
	w.counter.add(&stat, a)
	if w.losses != nil {
		w.folder.File(entry.Name, entry.Raw())
	}
}
