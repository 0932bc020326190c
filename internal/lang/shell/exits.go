package shell

// exit is where a return, a break or a continue leads: the end of a function,
// of a loop or of one turn.
type exit struct {
	start mark
	// early holds what had changed by each command that leaves.
	early []effects
	// outer is the exit of the same kind in the loop around this one.
	outer *exit
}

// leavable reads code that may be left early, and then goes on from wherever it was left.
func (r *Reader) leavable(outer *exit, read func(*exit)) {
	e := &exit{start: r.mark(), outer: outer}
	read(e)
	if len(e.early) > 0 {
		r.merge(append(e.early, r.takeBack(e.start))...)
	}
}

// leave notes a way out. With a count, as in "break 2", it may lead out of any loop around it.
func (r *Reader) leave(to *exit, counted bool) {
	for ; to != nil && r.spend(len(r.trail)-to.start.changes, 0); to = to.outer {
		changed := r.since(to.start)
		to.early = append(to.early, changed)
		if !r.spend(0, len(changed.bindings)*bindingBytes) || !counted {
			return
		}
	}
}
