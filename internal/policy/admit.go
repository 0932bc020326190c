package policy

import (
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/rule"
)

// Saving is what undo can do for a line.
type Saving struct {
	// LosesWork is set when the line destroys work, whether or not a rule reports that.
	LosesWork bool
	// Obstacle says why that work cannot be saved. It is called only if there is any, and undo is on.
	Obstacle func() error
	// IsOwn reports whether all the work in a part of the ledger was made in the asking agent's conversation.
	IsOwn func(loss.Ledger) bool
}

// The reasons for which a hook lets a match through, the one that takes most explaining last.
var reliefs = []SkipReason{TouchesNothing, OnlyReplaceable, SavedForUndo, OwnWork, Excepted}

// Admit answers a hook: may the line run here, now? Unlike [Settings.Decide], it goes by
// what is lost. The matches that this does not clear are decided by their severity.
func (s Settings) Admit(selection Selection, context Context, caller Caller, saving Saving) Verdict {
	verdict := s.Decide(selection, context, caller)
	if verdict.Stops(caller) && verdict.Action != Deny {
		needed := -1
		left := slices.DeleteFunc(slices.Clone(selection.Findings), func(f Finding) bool {
			relief := s.relief(f, caller, saving)
			needed = max(needed, relief)
			return relief >= 0
		})
		if needed >= 0 {
			verdict = s.Decide(Selection{Findings: left}, context, caller)
		}
		if needed >= 0 && !verdict.Stops(caller) {
			verdict.Action, verdict.SkipReason = Skip, reliefs[needed]
		}
		if s.For(caller).Relief != NoRelief {
			verdict.OffersSkip = caller == Person && len(left) > 0 && !slices.ContainsFunc(left, func(f Finding) bool { return s.stake(f) < loss.Replaceable })
		}
	}
	if saving.LosesWork && s.Undo.Enabled && verdict.Action != Deny {
		if err := saving.Obstacle(); err != nil {
			return verdict.Unsaved(err)
		}
		verdict.Saves = true
	}
	return verdict
}

// relief returns the position in reliefs of the reason to let a finding through, or -1.
func (s Settings) relief(f Finding, caller Caller, saving Saving) int {
	severity := f.Rule.Severity
	switch stake := s.stake(f); {
	case s.For(caller).Relief == NoRelief:
	case stake == loss.Nothing:
		return 0
	case stake == loss.Replaceable && (caller == Agent || severity < rule.Critical || s.Relief == RecoverableToo):
		return 1
	case stake != loss.Work || !s.Undo.Enabled:
	case caller == Person && severity < rule.High:
		return 2
	case caller == Agent && saving.IsOwn(f.Ledger):
		return 3
	}
	if caller == Person && s.excepts(f) {
		return 4
	}
	return -1
}

// stake returns what a finding costs. It is uncertain wherever someone has asked for a stop on this very
// rule: by writing it, by switching on a strict group, or in a team policy.
func (s Settings) stake(f Finding) loss.Stake {
	if s.isImposed(f) || !f.isLocal() || s.Origins[f.Rule] != FromCatalogue ||
		slices.ContainsFunc(f.Rules(), func(r *rule.Rule) bool { return strings.HasSuffix(r.Group, strictSuffix) }) {
		return loss.Uncertain
	}
	return f.Ledger.Stake()
}

// isImposed reports whether a team asks for a stop on a finding, or a mistake in a file may hide a ban on it.
func (s Settings) isImposed(f Finding) bool {
	_, governed := s.governing([]Finding{f})
	return governed || slices.ContainsFunc(f.Rules(), func(r *rule.Rule) bool {
		return s.Origins[r] == FromTeam || slices.ContainsFunc(s.Team.Overrides, func(floor Floor) bool { return strings.EqualFold(floor.Name, r.ID) })
	})
}

// isLocal reports whether a finding has known targets, of less than a namespace or a machine.
func (f Finding) isLocal() bool { return f.Scope != 0 && f.Scope < loss.Namespace && f.Assumed == nil }
