package loss

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestAProbeCostsOnlyItsOwnLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		var jobs []Job
		for _, measure := range []func(context.Context, Job) (Radius, error){
			func(context.Context, Job) (Radius, error) { return Radius{}, ErrUnmeasurable },
			func(context.Context, Job) (Radius, error) { panic("bug") },
			func(context.Context, Job) (Radius, error) { <-release; return Radius{}, nil },
			func(ctx context.Context, _ Job) (Radius, error) { <-ctx.Done(); return Radius{Detail: "at least"}, nil },
		} {
			jobs = append(jobs, Job{Probe: Probe{Measure: measure}})
		}
		start := time.Now() // The bubble's clock, which no load can slow.
		radii := Measure(t.Context(), jobs)
		if radii[0] != nil || radii[1] != nil || radii[2] != nil || radii[3] == nil || time.Since(start) != Deadline {
			t.Errorf("got %v after %v", radii, time.Since(start))
		}
	})
}
