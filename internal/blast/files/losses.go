package files

import (
	"context"
	"time"

	"shellfirm/internal/blast"
	"shellfirm/internal/blast/files/walk"
	"shellfirm/internal/blast/loss"
)

// lossGrace is how long the losses may take to wind up once time is over.
const lossGrace = 100 * time.Millisecond

// tallyLosses starts on what a plan destroys for good, in a survey of its own
// so that a slow git never holds up the count. The function that it returns
// adds the result to a radius, or leaves the radius as it is if there is none.
func (p *plan) tallyLosses(ctx context.Context) func(blast.Radius) blast.Radius {
	counted, finished := make(chan blast.Radius, 1), make(chan blast.Radius, 1)
	abandoned := make(chan struct{})
	go func() {
		defer close(finished)
		defer func() { _ = recover() }() // A bug here must cost only the loss line.
		tally := loss.New(ctx, p.job)
		if complete, _ := p.survey(ctx, lossWitness{tally: tally}); !complete {
			tally.Doubt()
		}
		select {
		case radius := <-counted:
			tally.Fill(&radius)
			finished <- radius
		case <-abandoned:
		}
	}()
	context.AfterFunc(ctx, func() { time.AfterFunc(lossGrace, func() { close(abandoned) }) })

	return func(radius blast.Radius) blast.Radius {
		counted <- radius
		select {
		case full, ok := <-finished:
			if ok {
				return full
			}
		case <-abandoned:
		}
		return radius
	}
}

// lossWitness hands files to a tally. It goes by names, so it costs no stat.
type lossWitness struct {
	tally  *loss.Tally
	folder loss.Folder
}

func (w lossWitness) in(dir string) witness { return lossWitness{w.tally, w.tally.In(dir)} }

func (w lossWitness) enter(name string) witness {
	if name == "" { // The root folder is its own parent.
		return w
	}
	return lossWitness{w.tally, w.folder.Enter(name)}
}

func (w lossWitness) touched(entry *walk.Entry, _ *act) {
	if !entry.Type.IsDir() {
		w.folder.File(entry.Name)
	}
}
