package audit

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"shellfirm/internal/config"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
)

// ErrDied is the refusal for a line whose check ended before it could answer.
var ErrDied = errors.New("the check died")

// Decision is a checked line, and what a front end made of it.
type Decision struct {
	guard.Assessment
	// Decider is whose verdict counts. For "shellfirm allow" it is the person, though the line is an agent's.
	Decider        policy.Caller
	Agent, Session string
	// Unchecked is why there is no true assessment.
	Unchecked error
	// Refusal is why a person's line does not run.
	Refusal error
	// Code is that of the request for "shellfirm allow" that was answered or spent.
	Code string
	Save Save
}

// Save is what came of saving for a line.
type Save struct {
	// Command is the masked line that the entry was given. The event uses it again, since masking takes time.
	Command string
	// ID is empty if no entry was made.
	ID  string
	Err error
}

// IsNotable reports whether the log should have the decision. It does not for a safe line.
func (d Decision) IsNotable() bool {
	return d.Verdict.Action != policy.Pass || d.Verdict.Stops(d.Decider) || d.Save.ID != ""
}

// explain is the one place that gives a decision its cause and its reason. Whatever may quote the line goes through mask.
func (d Decision) explain(mask func(string) string) (cause Cause, reason string) {
	switch {
	case d.Decider == policy.Agent:
		cause, reason = d.ofAgent(mask)
	case d.Code == "":
		cause, reason = d.ofPerson(mask)
	case d.Refusal == nil:
		cause, reason = Approved, "the answer to shellfirm allow "+d.Code
	default:
		cause, reason = d.ofPerson(mask)
		reason = "the answer to shellfirm allow " + d.Code + ": " + reason
	}
	if d.Unchecked != nil && d.Decider == policy.Person {
		reason += "; the line was not checked: " + mask(d.Unchecked.Error())
	}
	obstacle := d.Verdict.UnsavedBecause
	if d.Save.Err != nil {
		obstacle = cmp.Or(obstacle, d.Save.Err.Error())
	}
	switch {
	case obstacle == "":
		return cause, reason
	case cause == Saved:
		cause, reason = NotSaved, "let through unasked"
	}
	if d.Plan.Unexported { // The obstacle may name a file; see withoutNames.
		return cause, reason + "; not saved for undo"
	}
	return cause, reason + "; not saved for undo: " + mask(obstacle)
}

func (d Decision) ofPerson(mask func(string) string) (Cause, string) {
	switch refusal := d.Refusal; {
	case refusal == nil && d.Verdict.Action == policy.Ask:
		return Confirmed, "passed the " + d.Verdict.Challenge.String() + " challenge"
	case refusal == nil:
		return d.ofPass()
	case errors.Is(refusal, challenge.ErrDenyListed):
		return d.ofBan(mask)
	case errors.Is(refusal, challenge.ErrDeclined):
		return Declined, challenge.ErrDeclined.Error()
	case errors.Is(refusal, challenge.ErrEdit):
		return Edited, refusal.Error()
	case errors.Is(refusal, challenge.ErrNoTerminal):
		return NoTerminal, refusal.Error()
	case errors.Is(refusal, ErrDied):
		return Died, refusal.Error()
	default:
		return Interrupted, mask(refusal.Error())
	}
}

func (d Decision) ofAgent(mask func(string) string) (Cause, string) {
	switch v := d.Verdict; {
	case errors.As(d.Unchecked, new(*config.Problem)):
		return BrokenSettings, mask(d.Unchecked.Error())
	case d.Unchecked != nil:
		return Unchecked, mask(d.Unchecked.Error())
	case v.AgentAllowed && d.Code != "":
		return AllowedOnce, "let through once by shellfirm allow " + d.Code
	case v.AgentAllowed && v.Action == policy.Ask:
		return BelowAgentThreshold, "under agent.auto_deny_severity"
	case v.AgentAllowed:
		return d.ofPass()
	case slices.ContainsFunc(d.Findings, func(f policy.Finding) bool { return f.Protected }):
		return OwnGuard, v.DenialReason
	case d.DenyListed():
		return d.ofBan(mask)
	case !v.Approvable:
		return BrokenSettings, mask(v.DenialReason)
	case v.NeedsHuman: // A hook is never told what the user answers.
		return NeedsApproval, v.DenialReason + "; left to the user's approval"
	case v.UnsavedBecause != "":
		return Unsavable, v.DenialReason
	default:
		return TooSevere, v.DenialReason
	}
}

func (d Decision) ofBan(mask func(string) string) (Cause, string) {
	var bans []string
	for _, ban := range d.Verdict.Bans {
		bans = append(bans, ban.String())
	}
	if len(bans) > 0 {
		return Banned, challenge.ErrDenyListed.Error() + ": " + mask(strings.Join(bans, "; "))
	}
	return Banned, challenge.ErrDenyListed.Error() + " at " + mask(strings.Join(d.OwnDenyList, " or "))
}

// ofPass explains a line that runs unasked.
func (d Decision) ofPass() (Cause, string) {
	if d.Verdict.Action == policy.Pass {
		return Saved, "no check matches, and what it changes is saved for undo"
	}
	reason := string(d.Verdict.SkipReason)
	switch d.Verdict.SkipReason {
	case policy.TouchesNothing, policy.OnlyReplaceable, policy.AllRecoverable:
		return NothingLost, reason
	case policy.SavedForUndo:
		return Saved, reason
	case policy.OwnWork:
		return OwnWork, reason
	case policy.Excepted:
		return Excepted, reason
	case policy.ShellPaused:
		return Paused, reason
	default: // This one names the threshold.
		return BelowMinSeverity, reason
	}
}
