package audit

import (
	"fmt"
	"slices"
	"strings"
)

// Outcome is what became of a line.
type Outcome string

// The outcomes. Programs rely on there being just these four; a [Cause] says more.
const (
	// Allowed means that a person passed the challenge or restored something, or an agent was let through.
	Allowed Outcome = "Allowed"
	// Denied means that a person or the settings said no, or that nobody could be asked.
	Denied Outcome = "Denied"
	// Cancelled means that the prompt or the restoring did not come to an end.
	Cancelled Outcome = "Cancelled"
	// Skipped means that the line was let through unasked.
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

// Cause is why a line had its outcome.
type Cause string

// The causes. [Causes] says what each means.
const (
	Declined       Cause = "declined"
	Banned         Cause = "banned"
	NoTerminal     Cause = "no_terminal"
	TooSevere      Cause = "too_severe"
	NeedsApproval  Cause = "needs_approval"
	Unsavable      Cause = "unsavable"
	OwnGuard       Cause = "own_guard"
	BrokenSettings Cause = "broken_settings"
	Unchecked      Cause = "unchecked"

	Edited        Cause = "edited"
	Interrupted   Cause = "interrupted"
	Died          Cause = "died"
	RestoreFailed Cause = "restore_failed"

	Confirmed           Cause = "confirmed"
	Approved            Cause = "approved"
	AllowedOnce         Cause = "allowed_once"
	BelowAgentThreshold Cause = "below_agent_threshold"
	Undone              Cause = "undone"
	Redone              Cause = "redone"

	BelowMinSeverity Cause = "below_min_severity"
	NothingLost      Cause = "nothing_lost"
	Saved            Cause = "saved"
	NotSaved         Cause = "not_saved"
	OwnWork          Cause = "own_work"
	Excepted         Cause = "exception"
	Paused           Cause = "paused"
	Checkpoint       Cause = "checkpoint"

	// Unrecorded stands in a summary for the cause of an older line that does not tell. It is never written.
	Unrecorded Cause = "unrecorded"
)

// Definition gives a cause its one outcome, and its meaning.
type Definition struct {
	Cause   Cause
	Outcome Outcome
	Meaning string
}

// Causes lists every cause that is written to the log.
var Causes = []Definition{
	{Declined, Denied, "a person said no at the prompt"},
	{Banned, Denied, "a deny list has the check"},
	{NoTerminal, Denied, "there was no terminal to ask on"},
	{TooSevere, Denied, "an agent's match reached agent.auto_deny_severity"},
	{NeedsApproval, Denied, "an agent's command was left to its user's approval"},
	{Unsavable, Denied, "an agent would destroy work that cannot be saved"},
	{OwnGuard, Denied, "an agent would change its own guard"},
	{BrokenSettings, Denied, "an agent met a mistake in the settings or a policy"},
	{Unchecked, Denied, "an agent's command could not be checked"},

	{Edited, Cancelled, "a person took the line back to edit it"},
	{Interrupted, Cancelled, "a signal or a closed terminal ended the prompt"},
	{Died, Cancelled, "the check crashed or was killed"},
	{RestoreFailed, Cancelled, "undo or redo could not restore everything"},

	{Confirmed, Allowed, "a person passed the challenge"},
	{Approved, Allowed, `a person said yes to "shellfirm allow"`},
	{AllowedOnce, Allowed, "an agent ran the command that was approved"},
	{BelowAgentThreshold, Allowed, "an agent's match was under agent.auto_deny_severity"},
	{Undone, Allowed, "undo restored an entry"},
	{Redone, Allowed, "redo took an undo back"},

	{BelowMinSeverity, Skipped, "the match was under min_severity"},
	{NothingLost, Skipped, "nothing is lost that is not committed or rebuildable"},
	{Saved, Skipped, "what the line changes was saved for undo"},
	{NotSaved, Skipped, "saving failed, for a mere edit or in a paused shell"},
	{OwnWork, Skipped, "an agent destroys only its own work, which was saved"},
	{Excepted, Skipped, "a standing exception covers the match"},
	{Paused, Skipped, "challenges were paused in the shell"},
	{Checkpoint, Skipped, "a checkpoint saved what an agent's command had changed"},
}

// ParseCause reads the name of a cause in any letter case.
func ParseCause(name string) (Cause, error) {
	var names []string
	for _, known := range Causes {
		if strings.EqualFold(name, string(known.Cause)) {
			return known.Cause, nil
		}
		names = append(names, string(known.Cause))
	}
	return "", fmt.Errorf("unknown cause %q: use one of %s", name, strings.Join(names, ", "))
}

// definition has no outcome for a cause that is not in [Causes].
func (c Cause) definition() Definition {
	if at := slices.IndexFunc(Causes, func(d Definition) bool { return d.Cause == c }); at >= 0 {
		return Causes[at]
	}
	return Definition{Cause: Unrecorded, Meaning: "the log does not say why"}
}
