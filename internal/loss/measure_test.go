package loss

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/disk"
)

func TestAMeasurerCostsOnlyItsOwnNumbers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		var measurers []Measurer
		for _, ask := range []func(context.Context) (*Entry, error){
			func(context.Context) (*Entry, error) { return nil, ErrUnmeasurable },
			func(context.Context) (*Entry, error) { panic("bug") },
			func(context.Context) (*Entry, error) { <-release; return &Entry{}, nil },
			func(ctx context.Context) (*Entry, error) {
				<-ctx.Done()
				return &Entry{Touched: &Count{N: 1, AtLeast: true}}, nil
			},
		} {
			measurers = append(measurers, Measurer{
				Scope:  func(disk.View, *Subject) Scope { return Project },
				Server: func(ctx context.Context, _ Line, _ *Subject) (*Entry, error) { return ask(ctx) },
			})
		}
		subject := &Subject{Targets: []Target{{Step: &effect.Step{Command: &shell.Command{}}}}}
		start := time.Now() // The bubble's clock, which no load can slow.
		ledger := Measure(t.Context(), Line{Subjects: []*Subject{subject}}, measurers)
		if len(ledger.Entries) != 1 || ledger.Entries[0].Touched.N != 1 || !ledger.Unknown.Has(Unmeasured) || time.Since(start) != Deadline {
			t.Errorf("got %+v after %v", ledger, time.Since(start))
		}
	})
}
