package audit

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/front/challenge"
	"shellfirm/internal/front/redact"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/trace"
)

// maskedCommand masks the command for display, because the Rust shellfirm wrote
// secrets to the log as they were typed. The line is read in no directory and not measured.
func (e Event) maskedCommand() string {
	if e.Redacted {
		return e.Command
	}
	a := guard.Assessment{Line: e.Command}
	a.Plan, _ = trace.Plan(context.Background(), disk.NewView(host.Host{}), trace.Line{Text: e.Command}) // Without a plan more is masked.
	a.Findings = []policy.Finding{{Matches: rule.MatchBuiltin(a.Plan).Matches}}
	return redact.Line(a)
}

// maxOpenPrompts is how many prompts of the Rust shellfirm may come between one and its answer.
const maxOpenPrompts = 256

// promptPairs makes one decision of the two lines that the Rust shellfirm writes: Cancelled
// before every prompt, and the answer under the same id if the person passed.
type promptPairs struct {
	emit func(Event)
	open []Event
}

func (p *promptPairs) add(e Event) {
	if e.Cause == "" && e.ID != "" {
		p.open = slices.DeleteFunc(p.open, func(prompt Event) bool { return prompt.ID == e.ID })
	}
	if e.Outcome != Cancelled || e.Reason != "" {
		p.emit(e)
		return
	}
	if len(p.open) == maxOpenPrompts {
		p.emit(p.open[0])
		p.open = p.open[1:]
	}
	e.Command = "" // It may be long, and a decline needs none.
	p.open = append(p.open, e)
}

// flush ends the prompts that got no answer.
func (p *promptPairs) flush() {
	for _, prompt := range p.open {
		p.emit(prompt)
	}
}

// knownCause returns an event's cause or, for a line that has none, as much of it as the line tells.
func (e Event) knownCause() Cause {
	isPerson := e.AgentName == ""
	switch {
	case e.Cause != "":
		return e.Cause.definition().Cause
	case e.Outcome == Allowed && isPerson:
		return Confirmed
	case e.Outcome != Denied && e.Outcome != Cancelled:
		return Unrecorded
	case e.Reason == "" && isPerson:
		return Declined
	case e.Outcome == Cancelled:
		return Interrupted
	case e.Reason == challenge.ErrNoTerminal.Error():
		return NoTerminal
	case strings.Contains(e.Reason, "deny list"), strings.Contains(e.Reason, "deny-listed"):
		return Banned
	case strings.HasSuffix(e.Reason, "approval"):
		return NeedsApproval
	case strings.HasPrefix(e.Reason, "Severity "):
		return TooSevere
	}
	return Unrecorded
}
