// Package audit keeps the record of decisions: one JSON object a line, in a
// file that only its owner can read.
//
// The file is audit.log, beside the settings. When it is full it becomes audit.log.1,
// the older files move up by one, and the oldest is dropped. Reading goes across them all.
//
// Any number of processes may write and read at once. Secrets are masked
// before they reach the disk. A failure here is an error for the caller to
// show, and never a reason to change a verdict.
package audit

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/front/redact"
	"shellfirm/internal/front/report"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
	"shellfirm/internal/undo"
)

// Event is one line of the log. Fields are only ever added.
type Event struct {
	ID             string        `json:"event_id" jsonschema:"A random UUID."`
	Time           time.Time     `json:"timestamp" jsonschema:"In UTC, to the second."`
	Command        string        `json:"command" jsonschema:"The line as typed, with what was not understood masked. Past 1 MiB it is cut and ends in …, as any other text does past 4 KiB."`
	MatchedIDs     []string      `json:"matched_ids" jsonschema:"The checks that matched. It is empty for a mere save, an undo or a redo."`
	Challenge      *string       `json:"challenge_type" jsonschema:"The challenge that a person had to answer, or null."`
	Outcome        Outcome       `json:"outcome" jsonschema:"Allowed, Denied, Cancelled, or Skipped for a line that ran unasked."`
	ContextLabels  []string      `json:"context_labels" jsonschema:"Such as branch=main or ssh=true."`
	Severity       rule.Severity `json:"severity,omitempty" jsonschema:"The highest that matched. It is absent when none did, or the line could not be checked."`
	AgentName      string        `json:"agent_name,omitempty" jsonschema:"The agent. It is absent for a person."`
	AgentSessionID string        `json:"agent_session_id,omitempty" jsonschema:"The agent's conversation."`
	report.Measurement
	Reason        string   `json:"reason,omitempty" jsonschema:"Why, in words. An older line may have none."`
	Cause         Cause    `json:"cause,omitempty" jsonschema:"Why, for programs; audit show lists the values. An older line has none."`
	Dir           string   `json:"cwd,omitempty" jsonschema:"The real path of the working folder."`
	Repository    string   `json:"repository,omitempty" jsonschema:"The top of the working tree around it."`
	User          string   `json:"user,omitempty" jsonschema:"The effective user."`
	SudoUser      string   `json:"sudo_user,omitempty" jsonschema:"Whoever became that user through sudo."`
	Host          string   `json:"host,omitempty" jsonschema:"The machine's name."`
	UndoID        string   `json:"undo_id,omitempty" jsonschema:"The entry that was saved or restored."`
	RestoredAgent string   `json:"restored_agent,omitempty" jsonschema:"The agent whose command was undone or redone. It is not known who asked for that."`
	Remedies      []Remedy `json:"remedies,omitempty" jsonschema:"For each check that a person confirmed, the settings that would each have spared the challenge."`
	Redacted      bool     `json:"redacted,omitempty" jsonschema:"Whether the command is masked. In an older line it may not be."`

	// quotes masks the measurement and the labels as the event is stored.
	quotes redact.Quotes
}

// newEvent says who acts, where and when. The command and the reason must be masked already.
func newEvent(view disk.View, command string, cause Cause, reason string) Event {
	h := view.Host
	event := Event{
		ID: newUUID(), Time: h.Now().UTC().Truncate(time.Second), Command: command, Redacted: true,
		MatchedIDs: []string{}, ContextLabels: []string{},
		Outcome: cause.definition().Outcome, Cause: cause, Reason: reason,
		User: h.User(), SudoUser: h.SudoUser(), Host: h.Name(),
	}
	event.Dir, event.Repository = placeOf(view)
	return event
}

// placeOf returns the working folder and its repository. It starts no process, and a check has often found both already.
func placeOf(view disk.View) (dir, repository string) {
	if view.Host.Dir == "" {
		return "", ""
	}
	at, _ := view.Git.Find(view.Host.Dir)
	return view.Paths.Locate(view.Host.Dir + "/").Path, at.Root
}

// Event describes a decision on a line that was to run on a host.
func (d Decision) Event(h host.Host) Event {
	if d.View.Git == nil { // A check that failed has seen nothing.
		d.View = disk.NewView(h)
	}
	command := d.Save.Command
	if command == "" {
		command = redact.Line(d.Assessment)
	}
	var quotes redact.Quotes
	// A line that is only saved has no text to mask, and has to be quick.
	if d.Verdict.Action != policy.Pass || d.Save.Err != nil || d.Refusal != nil || !d.Verdict.AgentAllowed {
		quotes = redact.QuotesOf(d.Assessment, command)
	}
	cause, reason := d.explain(quotes.Mask)
	event := newEvent(d.View, command, cause, reason)
	event.AgentName, event.AgentSessionID, event.UndoID, event.quotes = d.Agent, d.Session, d.Save.ID, quotes
	if d.Decider == policy.Person && d.Verdict.Action == policy.Ask {
		event.Challenge = new(d.Verdict.Challenge.String())
	}
	if cause == Confirmed && len(d.Remedies) > 0 {
		event.Remedies = event.remedies(d)
	}

	if len(d.Findings) == 0 {
		d.Findings = d.Minor
	}
	reported := report.Of(d.Assessment)
	event.ContextLabels, event.Severity, event.Measurement = reported.Context.Labels, d.Severity(), reported.Measurement
	for _, matched := range reported.MatchedRules {
		event.MatchedIDs = append(event.MatchedIDs, matched.ID)
	}
	if d.Plan.Unexported {
		event = event.withoutNames()
	}
	return event
}

// OfCheckpoint describes an entry that a checkpoint has made, once an agent's command had run.
func OfCheckpoint(h host.Host, e undo.Summary) Event {
	h.Dir = string(e.Dir)
	event := newEvent(disk.NewView(h), e.Command, Checkpoint, "what it changed is saved for undo, from a checkpoint")
	event.AgentName, event.AgentSessionID, event.UndoID = e.Agent, e.Session, e.ID
	return event
}

// OfRestore describes an undo or a redo that has been applied. Its failure is left out, since that names files.
func OfRestore(h host.Host, plan *undo.Plan, failed bool) Event {
	e := plan.Entry.Summary
	command, cause, state := "shellfirm undo "+e.ID, Undone, "before"
	if e.Kind == undo.OfUndo {
		command, cause, state = "shellfirm redo", Redone, "after"
	}
	done := "restored " + printable.Count(len(plan.Changes), "item")
	if failed {
		cause, done = RestoreFailed, "could not restore everything"
	}
	event := newEvent(disk.NewView(h), command, cause, done+" from "+state+": "+e.Command)
	event.UndoID, event.RestoredAgent = e.ID, e.Agent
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
	e.Reason, e.Dir, e.Repository, e.User, e.SudoUser = name(e.Reason), name(e.Dir), name(e.Repository), name(e.User), name(e.SudoUser)
	e.Detail, e.Loss, e.Notes = quote(e.Detail), quote(e.Loss), each(e.Notes, quote)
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

// newUUID returns a random (version 4) UUID. The runtime's generator is seeded by the system, and ready at no cost.
func newUUID() string {
	id := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, rand.Uint64()), rand.Uint64())
	id[6] = id[6]&0x0f | 0x40
	id[8] = id[8]&0x3f | 0x80
	digits := hex.EncodeToString(id)
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
}
