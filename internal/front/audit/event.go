// Package audit keeps the record of decisions: one JSON object a line, in a
// file that only its owner can read.
//
// Any number of processes may write and read at once. Secrets are masked
// before they reach the disk. A failure here is an error for the caller to
// show, and never a reason to change a verdict.
package audit

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/front/redact"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
)

// Outcome is what became of a matched line.
type Outcome string

// The outcomes.
const (
	// Allowed means that a person passed the challenge, or an agent was let through.
	Allowed Outcome = "Allowed"
	// Denied means that a person or the settings said no, or that nobody could be asked.
	Denied Outcome = "Denied"
	// Cancelled means that the prompt was killed or its terminal closed.
	Cancelled Outcome = "Cancelled"
	// Skipped means that the settings let a match through unasked.
	Skipped Outcome = "Skipped"
)

// ParseOutcome reads the name of an outcome in any letter case.
func ParseOutcome(name string) (Outcome, error) {
	for _, outcome := range []Outcome{Allowed, Denied, Cancelled, Skipped} {
		if strings.EqualFold(name, string(outcome)) {
			return outcome, nil
		}
	}
	return "", fmt.Errorf("unknown outcome %q: use Allowed, Denied, Cancelled or Skipped", name)
}

// Event is one line of the log. Fields are only ever added.
type Event struct {
	ID         string    `json:"event_id"`
	Time       time.Time `json:"timestamp"`
	Command    string    `json:"command"`
	MatchedIDs []string  `json:"matched_ids"`
	// Challenge is nil unless the line called for a person to answer one.
	Challenge     *string  `json:"challenge_type"`
	Outcome       Outcome  `json:"outcome"`
	ContextLabels []string `json:"context_labels"`
	// Severity is absent for a line that was stopped because it could not be checked.
	Severity       rule.Severity `json:"severity,omitempty"`
	AgentName      string        `json:"agent_name,omitempty"`
	AgentSessionID string        `json:"agent_session_id,omitempty"`
	report.Measurement
	// Reason explains an outcome that no person chose.
	Reason string `json:"reason,omitempty"`
	// Redacted says that the command has been through package redact.
	Redacted bool `json:"redacted,omitempty"`

	// quotes masks the other texts as the event is stored, since a front end sets some of them.
	quotes redact.Quotes
}

// NewEvent describes a decision. What only the front end knows is left for it
// to fill in: the challenge, the agent, and the reason for a refusal.
func NewEvent(now time.Time, a guard.Assessment, outcome Outcome) Event {
	command := redact.Line(a)
	if len(a.Findings) == 0 {
		a.Findings = a.Minor
	}
	reported := report.Of(a)
	event := Event{
		ID:            newUUID(),
		Time:          now.UTC().Truncate(time.Second),
		Command:       command,
		MatchedIDs:    []string{},
		Outcome:       outcome,
		ContextLabels: reported.Context.Labels,
		Severity:      a.Severity(),
		Measurement:   reported.Measurement,
		Redacted:      true,
		quotes:        redact.QuotesOf(a, command),
	}
	for _, matched := range reported.MatchedRules {
		event.MatchedIDs = append(event.MatchedIDs, matched.ID)
	}
	if outcome == Skipped {
		event.Reason = a.Verdict.SkipReason
	}
	if a.Plan.Unexported {
		event = event.withoutNames()
	}
	return event
}

// withoutNames keeps the numbers of a measurement and the kinds of context. Any of the
// names may be made from a variable that the shell shows to no program.
func (e Event) withoutNames() Event {
	e.Detail, e.Loss, e.Notes = "", "", nil
	if e.Impact != nil {
		e.Impact = new(*e.Impact)
		e.Impact.Sample = nil
	}
	e.ContextLabels = each(e.ContextLabels, func(label string) string {
		kind, _, _ := strings.Cut(label, "=")
		return kind
	})
	return e
}

// maxFieldBytes bounds each text but the command. Any of them may quote the
// command, or come from an agent.
const maxFieldBytes = 4096

// fitToStore returns a copy that holds no secret, and no text of unbounded length.
func (e Event) fitToStore() Event {
	name := func(text string) string { return clip(text, maxFieldBytes) }
	quote := func(text string) string { return name(e.quotes.Mask(text)) }
	label := func(text string) string {
		value := strings.IndexByte(text, '=') + 1
		return name(text[:value] + e.quotes.Mask(text[value:]))
	}

	e.Command = clip(e.Command, shell.MaxLineBytes)
	e.AgentName, e.AgentSessionID, e.ContextLabels = name(e.AgentName), name(e.AgentSessionID), each(e.ContextLabels, label)
	e.Detail, e.Loss, e.Reason, e.Notes = quote(e.Detail), quote(e.Loss), quote(e.Reason), each(e.Notes, quote)
	if e.Impact != nil {
		e.Impact = new(*e.Impact)
		e.Impact.Sample = each(e.Impact.Sample, quote)
	}
	return e
}

// clip cuts between words.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:strings.LastIndexAny(text[:limit], " \n")+1] + "…"
}

func each(texts []string, change func(string) string) []string {
	changed := slices.Clone(texts)
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}

// newUUID returns a random (version 4) UUID.
func newUUID() string {
	var id [16]byte
	rand.Read(id[:])
	id[6] = id[6]&0x0f | 0x40
	id[8] = id[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
