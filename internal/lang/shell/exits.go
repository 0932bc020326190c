package shell

// exit is where a return, a break or a continue leads: the end of a function,
// of a loop or of one iteration.
type exit struct {
	start mark
	// early holds what had changed by each command that leaves.
	early []delta
	// outer is the exit of the same kind in the loop around this one.
	outer *exit
}

// withExit reads code that may be left early, and then goes on from wherever it was left.
func (r *Reader) withExit(outer *exit, read func(*exit)) {
	e := &exit{start: r.mark(), outer: outer}
	read(e)
	if len(e.early) > 0 {
		r.merge(append(e.early, r.rollBack(e.start))...)
	}
}

// leave records a return, break or continue. With a count, as in "break 2", it may leave any outer loop.
func (r *Reader) leave(to *exit, counted bool) {
	for ; to != nil && r.spend(len(r.undoLog)-to.start.changes, 0); to = to.outer {
		changed := r.since(to.start)
		to.early = append(to.early, changed)
		if !r.spend(0, len(changed.bindings)*bindingBytes) || !counted {
			return
		}
	}
}
