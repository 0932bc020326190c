package loss

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/paths"
)

const (
	// Deadline is the time that all measurements of one line share.
	Deadline = 3 * time.Second
	// windDown is how long before the deadline measurers are told to stop, which
	// leaves them time to kill their children and report a lower bound.
	windDown = 250 * time.Millisecond
)

// ErrUnmeasurable is the answer when any number would be a guess.
var ErrUnmeasurable = errors.New("cannot be measured")

// Scope says how wide the damage spreads. The zero value is no scope at all.
type Scope int

// The scopes, narrowest first.
const (
	Resource Scope = iota + 1
	Project
	Namespace
	Machine
)

// String returns the name as JSON and the audit log spell it.
func (s Scope) String() string {
	return [...]string{"", "RESOURCE", "PROJECT", "NAMESPACE", "MACHINE"}[s]
}

// Line is what there is to measure.
type Line struct {
	disk.View
	Plan effect.Plan
	// Subjects are what the rules report. Every step is measured for its losses on this
	// machine, but only these are worth asking a server about, or counting what they leave alone.
	Subjects []*Subject
	// Rebuildable names the folders that the settings add to the built-in list.
	Rebuildable []string
	// Scratch holds the real paths that the settings add to the temporary folders.
	Scratch []string
	// Precious names, by their real paths, the files that the settings and policies say have no other copy.
	Precious *paths.Lists
	// DatabaseHosts are those that the settings let a measurement connect to.
	DatabaseHosts []string
	// IsLastCopy, if set, tells the files in a scratch folder that are work all the same, by their real paths.
	IsLastCopy func(string) bool
	// ForUndo also lists what is changed and not lost.
	ForUndo bool
	// Quick asks git nothing about a few small files, which then count as lost unless they are staged.
	Quick bool
}

// Subject is all the matches of one rule.
type Subject struct {
	// Probe is the rule's name for what it wants counted.
	Probe   string
	Targets []Target
}

// Target is one match.
type Target struct {
	Step *effect.Step
	// Args starts after the subcommand.
	Args  argv.Args
	Files []effect.File
}

// Measurer measures one kind of effect. Its functions return soon after their context ends.
type Measurer struct {
	// Scope judges a subject's breadth from its targets alone and starts no process, so a slow or
	// disabled measurement never weakens a challenge. It is zero for the probe of another measurer.
	Scope func(disk.View, *Subject) Scope
	// Local measures every step that acts on this machine.
	Local func(context.Context, *Tally) []*Entry
	// Server asks a server about one subject.
	Server func(context.Context, Line, *Subject) (*Entry, error)
}

// Reported returns the steps that some rule wants counted.
func (l Line) Reported() map[*effect.Step]bool {
	reported := map[*effect.Step]bool{}
	for _, subject := range l.Subjects {
		for _, target := range subject.Targets {
			reported[target.Step] = reported[target.Step] || subject.Probe != ""
		}
	}
	return reported
}

// Measure returns the ledger of a line. What fails, panics or runs out of time is left unmeasured.
func Measure(ctx context.Context, line Line, measurers []Measurer) Ledger {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	deadline, _ := ctx.Deadline()
	measuring, stop := context.WithDeadline(ctx, deadline.Add(-windDown))
	defer stop()

	jobs := []func() Ledger{func() Ledger { return measureLocally(measuring, line, measurers) }}
	for _, subject := range line.Subjects {
		for _, m := range measurers {
			if m.Server != nil && m.Scope(line.View, subject) != 0 {
				jobs = append(jobs, func() Ledger { return askServer(measuring, line, subject, m) })
			}
		}
	}
	parts := make(chan Ledger, len(jobs))
	for _, job := range jobs {
		go func() { parts <- contained(job) }()
	}
	var ledger Ledger
	for range jobs {
		select {
		case part := <-parts:
			ledger.Entries, ledger.Unknown = append(ledger.Entries, part.Entries...), ledger.Unknown|part.Unknown
		case <-ctx.Done(): // A job is stuck in a system call, as on a dead mount.
			ledger.Unknown |= Unmeasured
		}
	}
	ledger.addReasons(line.Plan)
	return ledger
}

// contained keeps a measurer's bug from costing more than its own numbers.
func contained(job func() Ledger) (ledger Ledger) {
	defer func() {
		if recover() != nil {
			ledger = Ledger{Unknown: Unmeasured}
		}
	}()
	return job()
}

func measureLocally(ctx context.Context, line Line, measurers []Measurer) Ledger {
	tally := newTally(ctx, line)
	defer tally.stopAsking()
	parts := make([]Ledger, len(measurers))
	var running sync.WaitGroup
	for i, m := range measurers {
		if m.Local != nil {
			running.Go(func() { parts[i] = contained(func() Ledger { return Ledger{Entries: m.Local(ctx, tally)} }) })
		}
	}
	running.Wait()
	var ledger Ledger
	for _, part := range parts {
		ledger.Entries, ledger.Unknown = append(ledger.Entries, part.Entries...), ledger.Unknown|part.Unknown
	}
	order := make(map[*effect.Step]int, len(line.Plan.Steps))
	for i, step := range line.Plan.Steps {
		order[step] = i
	}
	slices.SortStableFunc(ledger.Entries, func(a, b *Entry) int { return cmp.Compare(order[a.Step], order[b.Step]) })
	tally.settle(ledger.Entries)
	return ledger
}

// askServer leaves out the targets that run elsewhere, whose server is not ours to ask.
func askServer(ctx context.Context, line Line, subject *Subject, m Measurer) Ledger {
	here := Subject{subject.Probe, slices.DeleteFunc(slices.Clone(subject.Targets), func(t Target) bool { return t.Step.Command.Elsewhere != "" })}
	if len(here.Targets) == 0 {
		return Ledger{}
	}
	entry, err := m.Server(ctx, line, &here)
	if err != nil {
		return Ledger{}
	}
	entry.Step, entry.Subject, entry.Unknown = here.Targets[0].Step, subject, Elsewhere
	return Ledger{Entries: []*Entry{entry}}
}

// addReasons adds what the plan itself says against taking the numbers for the whole truth.
func (l *Ledger) addReasons(plan effect.Plan) {
	for _, step := range plan.Steps {
		l.Unknown |= when(step.Opaque || len(step.Statements) > 0, Opaque) | when(step.Command.Elsewhere != "", Elsewhere)
	}
	guessed := when(plan.ParseError != nil || len(plan.Assumed) > 0, Guessed)
	l.Unknown |= guessed
	for _, e := range l.Entries {
		if e.Subject == nil { // A server's measurer accounts for the other steps itself.
			e.Unknown |= guessed | when(e.Step.Guessed, Guessed) | when(e.Step.MayLoseMore, MayBeNew) | when(e.Step.MayGainWork, MayBeMore) |
				when(e.Step.MayLoseLess, MayBeLess)
		}
	}
}

func when(condition bool, reason Reason) Reason {
	if condition {
		return reason
	}
	return 0
}
