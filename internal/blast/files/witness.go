package files

import "shellfirm/internal/blast/files/walk"

// witness is told of each file and folder that a command touches, once, from
// several goroutines. Each witness stands for one folder.
type witness interface {
	// in returns the witness for any folder, by its real path.
	in(dir string) witness
	// enter returns the witness for a subfolder.
	enter(name string) witness
	touched(*walk.Entry, *act)
}

// witnesses is several that share one survey.
type witnesses []witness

func (all witnesses) in(dir string) witness {
	return all.each(func(w witness) witness { return w.in(dir) })
}

func (all witnesses) enter(name string) witness {
	return all.each(func(w witness) witness { return w.enter(name) })
}

func (all witnesses) each(move func(witness) witness) witnesses {
	moved := make(witnesses, len(all))
	for i, w := range all {
		moved[i] = move(w)
	}
	return moved
}

func (all witnesses) touched(entry *walk.Entry, a *act) {
	for _, w := range all {
		w.touched(entry, a)
	}
}
