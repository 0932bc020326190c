package challenge

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"shellfirm/internal/sys/printable"
)

// patience is the longest wait that needs no explanation, and the time between two updates of one.
const patience = 500 * time.Millisecond

// Measuring is the callback for [guard.Request].
func (d *Dialog) Measuring() (done func()) {
	return d.explainWait(func() string { return "Measuring the blast radius..." })
}

// Saving shows how many bytes a slow save has written so far.
func (d *Dialog) Saving(written *atomic.Int64) (done func()) {
	return d.explainWait(func() string { return "Saving for undo: " + printable.Size(written.Load()) + "..." })
}

// explainWait shows a notice on a terminal during a long wait, which done erases.
func (d *Dialog) explainWait(notice func() string) (done func()) {
	d.catchSignals()
	if !IsTerminal(d.stderr) {
		return func() {}
	}
	var shown string
	replace := func(text string) {
		if text != shown { // Clearing the whole line would also erase a command that the shell left on it.
			back := strings.Repeat("\b", len(shown))
			fmt.Fprint(d.stderr, back, strings.Repeat(" ", len(shown)), back, text)
			shown = text
		}
	}
	stop := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		for {
			select {
			case <-stop:
				replace("")
				return
			case <-time.After(patience):
				replace(notice())
			}
		}
	})
	return func() {
		close(stop)
		showing.Wait()
	}
}
