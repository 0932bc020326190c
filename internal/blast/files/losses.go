package files

import (
	"context"
	"sync"
	"time"

	"shellfirm/internal/blast"
	"shellfirm/internal/blast/files/walk"
	"shellfirm/internal/blast/loss"
)

// lossGrace is how long the losses may take to wind up once time is over.
const lossGrace = 100 * time.Millisecond

// losses works out what a plan destroys for good.
//
// Files outside any repository are tallied as they are counted. The others
// need git, which may be slow or hang, so the first of them starts a second
// survey that nothing else waits for. It goes by names and costs no stat.
type losses struct {
	tally       *loss.Tally
	startSecond func()
	second      sync.WaitGroup
}

func newLosses(ctx context.Context, p *plan) *losses {
	l := &losses{tally: loss.New(ctx, p.job)}
	l.startSecond = sync.OnceFunc(func() {
		l.second.Go(func() {
			complete := false
			defer func() {
				if recover() != nil || !complete { // A bug here must not cost the count.
					l.tally.Doubt()
				}
			}()
			complete, _ = p.survey(ctx, lossWitness{losses: l, asksGit: true})
		})
	})
	return l
}

// outsideRepositories returns the witness that goes along with the count.
func (l *losses) outsideRepositories() witness { return lossWitness{losses: l} }

// addTo returns the radius with its losses, or as it is if they take too long.
func (l *losses) addTo(ctx context.Context, counted blast.Radius) blast.Radius {
	result := make(chan blast.Radius, 2)
	go func() {
		defer func() {
			if recover() != nil {
				result <- counted
			}
		}()
		l.second.Wait()
		full := counted
		l.tally.Fill(&full)
		result <- full
	}()
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(lossGrace, func() { result <- counted }) })
	defer stop()
	return <-result
}

// lossWitness tallies either the files in repositories or all the others.
type lossWitness struct {
	*losses
	asksGit bool
	folder  loss.Folder
}

func (w lossWitness) in(dir string) witness {
	w.folder = w.tally.In(dir)
	return w
}

func (w lossWitness) enter(name string) witness {
	if name != "" { // The root folder is its own parent.
		w.folder = w.folder.Enter(name)
	}
	return w
}

func (w lossWitness) touched(entry *walk.Entry, _ *act) {
	switch {
	case entry.Type.IsDir():
	case w.folder.AsksGit() == w.asksGit:
		w.folder.File(entry.Name)
	case !w.asksGit:
		w.startSecond()
	}
}
