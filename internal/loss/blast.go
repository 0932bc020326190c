// Package loss measures what a command would affect: files, commits,
// containers, cluster resources. The probes live in its subpackages.
//
// Measuring only reads, and never runs any part of the command being checked.
// A failed measurement leaves the size unknown; it never makes a command safe.
package loss

import (
	"context"
	"errors"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
)

const (
	// Deadline is the time that all probes of one line share.
	Deadline = 3 * time.Second
	// windDown is how long before the deadline probes are told to stop, which
	// leaves them time to kill their children and report a lower bound.
	windDown = 250 * time.Millisecond
)

// ErrUnmeasurable is a probe's answer when any number would be a guess.
var ErrUnmeasurable = errors.New("cannot be measured")

// Probe measures one kind of act.
type Probe struct {
	// Scope judges the breadth from the target alone and starts no process, so
	// a slow or disabled measurement never weakens a challenge.
	Scope func(Job) Scope
	// Measure must return soon after its context ends, with a lower bound or an error.
	Measure func(context.Context, Job) (Radius, error)
	// WholeLine is set when Measure accounts for [Target.Earlier] itself.
	WholeLine bool
}

// Always returns a [Probe.Scope] for an act whose breadth never varies.
func Always(scope Scope) func(Job) Scope {
	return func(Job) Scope { return scope }
}

// Job is all the matches of one rule on one line. They are measured together,
// so that each item counts once.
type Job struct {
	Probe   Probe
	Host    host.Host
	Targets []Target
	// Removals is every removal on the line, matched or not. A repository
	// that the line deletes brings nothing back.
	Removals []effect.Op
	// Rebuildable names the folders that settings add to the built-in list.
	Rebuildable []string
}

// Target is one matched command. None of them runs elsewhere when it reaches
// [Probe.Measure], but its Dir and its words may be unknown.
type Target struct {
	Command *shell.Command
	// Args is read with the rule's grammar, and starts after the subcommand.
	Args argv.Args
	// Ops are the operations that fit a rule about files.
	Ops []effect.Op
	// Earlier holds the commands of the line that may run before this one.
	Earlier []*shell.Command
}

// Measure runs the jobs side by side and returns a radius for each, or nil
// where the probe failed, panicked or ran out of time.
func Measure(ctx context.Context, jobs []Job) []*Radius {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	deadline, _ := ctx.Deadline()
	probing, stop := context.WithDeadline(ctx, deadline.Add(-windDown))
	defer stop()

	type answer struct {
		job    int
		radius *Radius
	}
	answers := make(chan answer, len(jobs))
	for i, job := range jobs {
		go func() { answers <- answer{i, job.measure(probing)} }()
	}
	radii := make([]*Radius, len(jobs))
	for range jobs {
		select {
		case a := <-answers:
			radii[a.job] = a.radius
		case <-ctx.Done(): // A probe is stuck in a system call, as on a dead mount.
			return radii
		}
	}
	return radii
}

func (job Job) measure(ctx context.Context) *Radius {
	defer func() { _ = recover() }() // A probe's bug must cost only its line.
	radius, err := job.Probe.Measure(ctx, job)
	if err != nil {
		return nil
	}
	return &radius
}
