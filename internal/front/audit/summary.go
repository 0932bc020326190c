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
	// Events counts the two lines of one prompt of the Rust shellfirm as one.
	Events int       `json:"events"`
	First  time.Time `json:"first,omitzero"`
	Last   time.Time `json:"last,omitzero"`
	People Tally     `json:"people"`
	Agents Tally     `json:"agents"`
	// AlwaysConfirmed has the check with the most confirmations first.
	AlwaysConfirmed []Habit `json:"always_confirmed"`
}

// Tally counts what became of the lines of people, or of agents.
type Tally struct {
	Stopped        int            `json:"stopped"`
	StoppedByCause map[Cause]int  `json:"stopped_by_cause"`
	StoppedByCheck map[string]int `json:"stopped_by_check"`
	// Confirmed counts the challenges that were passed, and Unasked the lines that ran without one.
	Confirmed int `json:"confirmed"`
	Unasked   int `json:"unasked"`
	// Saved counts entries. Undone and Redone go by whose command was restored.
	Saved  int `json:"saved"`
	Undone int `json:"undone"`
	Redone int `json:"redone"`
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
