package audit

import (
	"context"
	"slices"
	"time"

	"shellfirm/internal/config"
	"shellfirm/internal/sys/host"
)

// maxChecks bounds the ids that a summary keeps count of. It is many times the size of the catalogue.
const maxChecks = 4096

// Summary is what a part of the log adds up to. Its JSON fields are only ever added to.
type Summary struct {
	Events          int       `json:"events" jsonschema:"How many were read. The Rust shellfirm's two lines for one prompt count once."`
	First           time.Time `json:"first,omitzero" jsonschema:"The time of the first."`
	Last            time.Time `json:"last,omitzero" jsonschema:"The time of the last."`
	People          Tally     `json:"people" jsonschema:"What became of people's lines."`
	Agents          Tally     `json:"agents" jsonschema:"What became of agents' lines."`
	AlwaysConfirmed []Habit   `json:"always_confirmed" jsonschema:"The checks that were never declined, the most confirmed first."`
}

// Tally counts what became of the lines of people, or of agents.
type Tally struct {
	Stopped        int            `json:"stopped" jsonschema:"The lines that did not run."`
	StoppedByCause map[Cause]int  `json:"stopped_by_cause" jsonschema:"The same, by cause."`
	StoppedByCheck map[string]int `json:"stopped_by_check" jsonschema:"The same, by check id."`
	Confirmed      int            `json:"confirmed" jsonschema:"The challenges that were passed."`
	Unasked        int            `json:"unasked" jsonschema:"The lines that ran without one."`
	Saved          int            `json:"saved" jsonschema:"The entries that were saved for undo."`
	Undone         int            `json:"undone" jsonschema:"How often one of their commands was undone."`
	Redone         int            `json:"redone" jsonschema:"How often that was taken back."`
}

// Summarize reads the events that a query selects, in memory that does not grow with their number.
// Its advice holds for the user's own settings as they are now. It also returns the number of damaged lines.
func (l Log) Summarize(ctx context.Context, h host.Host, personal config.Config, query Query) (Summary, int, error) {
	var s Summary
	for _, t := range []*Tally{&s.People, &s.Agents} {
		t.StoppedByCause, t.StoppedByCheck = map[Cause]int{}, map[string]int{}
	}
	habits := newHabits(h, personal)
	decisions := promptPairs{emit: func(e Event) {
		cause := e.knownCause()
		s.add(e, cause)
		if e.AgentName == "" {
			habits.add(e, cause)
		}
	}}
	damaged, err := l.Events(query, func(e Event) error {
		decisions.add(e)
		return nil
	})
	decisions.flush()
	s.AlwaysConfirmed = habits.advise(ctx)
	return s, damaged, err
}

func (s *Summary) add(e Event, cause Cause) {
	s.Events++
	if !e.Time.IsZero() && (s.First.IsZero() || e.Time.Before(s.First)) {
		s.First = e.Time
	}
	if e.Time.After(s.Last) {
		s.Last = e.Time
	}
	t := &s.People
	if e.AgentName != "" || e.RestoredAgent != "" {
		t = &s.Agents
	}
	switch cause {
	case Undone:
		t.Undone++
	case Redone:
		t.Redone++
	case RestoreFailed: // No line was stopped.
	default:
		t.addLine(e, cause)
	}
}

func (t *Tally) addLine(e Event, cause Cause) {
	if e.UndoID != "" {
		t.Saved++
	}
	switch {
	case e.Outcome == Denied, e.Outcome == Cancelled:
		t.Stopped++
		t.StoppedByCause[cause]++
		for _, id := range slices.Compact(e.MatchedIDs) {
			if t.StoppedByCheck[id] > 0 || len(t.StoppedByCheck) < maxChecks {
				t.StoppedByCheck[id]++
			}
		}
	case cause == Confirmed, cause == Approved:
		t.Confirmed++
	case cause != AllowedOnce && cause != Checkpoint: // The line of either may have an earlier event.
		t.Unasked++
	}
}
