package challenge

import (
	"fmt"
	"strings"
	"time"
)

const (
	notice = "Measuring the blast radius..."
	// noticeDelay is the longest wait that needs no explanation.
	noticeDelay = 500 * time.Millisecond
)

// Measuring is the callback for [guard.Request]. On a terminal, it explains a
// long wait with a notice that done erases.
func (d *Dialog) Measuring() (done func()) {
	d.catchSignals()
	if !IsTerminal(d.stderr) {
		return func() {}
	}
	shown := make(chan struct{})
	timer := time.AfterFunc(noticeDelay, func() {
		fmt.Fprint(d.stderr, notice)
		close(shown)
	})
	return func() {
		if timer.Stop() {
			return
		}
		<-shown
		// Clearing the whole line would also erase a command that the shell left on it.
		back := strings.Repeat("\b", len(notice))
		fmt.Fprint(d.stderr, back, strings.Repeat(" ", len(notice)), back)
	}
}
