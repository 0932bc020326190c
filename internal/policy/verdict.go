// Package policy turns matches, measurements, settings and context into a
// verdict. [Settings.Decide] answers "is it risky?" by rule, and [Settings.Admit] answers a hook by what is lost.
package policy

import (
	"fmt"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/rule"
)

// Caller is who wrote the line. Agents have settings of their own.
type Caller int

// The callers.
const (
	Person Caller = iota
	Agent
)

// Finding is one reported rule, with all its matches on the line merged.
type Finding struct {
	Rule    *rule.Rule
	Matches []rule.Match
	// Superseded lists the rules that matched too, and that Rule speaks for.
	Superseded []*rule.Rule
	// DenyListed is set when the rule, or one that it supersedes, is on a deny list.
	DenyListed bool
	// Bans are the teams' among those entries.
	Bans []Ban
	// Protected is set for a change to the guard itself.
	Protected bool

	// Scope is zero for a rule without a probe.
	Scope loss.Scope
	// Ledger is the part of the line's that is about these matches, and Recoverable is what [loss.Ledger.Recovers] says of it.
	Ledger      loss.Ledger
	Recoverable bool
	// Assumed names what was taken to be empty in order to get a number.
	Assumed []string
}

// Rules returns the reported rule and those that it speaks for.
func (f Finding) Rules() []*rule.Rule { return append([]*rule.Rule{f.Rule}, f.Superseded...) }

// Dismissal is a match that is not reported.
type Dismissal struct {
	Match rule.Match
	// Reason completes "passed because": "its group git-strict is off".
	Reason string
}

// Selection sorts the matches of a line by what the settings make of them.
type Selection struct {
	// Findings count, the most severe first.
	Findings []Finding
	// Minor would count, but are under min_severity.
	Minor []Finding
	// Dismissed are ignored, switched off or superseded.
	Dismissed []Dismissal
}

// DenyListed reports whether any finding is on a deny list.
func (s Selection) DenyListed() bool { return anyDenied(s.Findings) }

// Action is what happens to a person's line. The zero value is not a pass.
type Action int

// The actions.
const (
	// Pass means that nothing matched.
	Pass Action = iota + 1
	// Skip lets a match through, and is audited with its reason.
	Skip
	// Ask shows the banner and a challenge.
	Ask
	// Deny shows the banner and refuses.
	Deny
)

// Stops reports whether the line is risky: the exit status of `check --test`.
func (a Action) Stops() bool { return a != Pass && a != Skip }

// SkipReason completes "the line runs because".
type SkipReason string

// The reasons, but for the one that names the min_severity in force.
const (
	TouchesNothing  SkipReason = "it touches nothing"
	OnlyReplaceable SkipReason = "it touches only what is committed, rebuildable, a by-product or scratch"
	AllRecoverable  SkipReason = "everything is recoverable"
	SavedForUndo    SkipReason = "what it replaces is saved for undo"
	OwnWork         SkipReason = "it destroys only the agent's own work, which is saved for undo"
	Excepted        SkipReason = "a standing exception covers it"
	ShellPaused     SkipReason = "challenges are paused in this shell"
)

// Verdict is the decision on a line.
type Verdict struct {
	Action Action
	// SkipReason says why a line was let through.
	SkipReason SkipReason
	// Bans are the first few of the teams' bans that refuse the line. A personal deny list adds none.
	Bans []Ban
	// Challenge is what a person must answer.
	Challenge Challenge
	// RaisedBy says what made the challenge harder than the configured one,
	// as noun phrases: "an SSH session", "protected branch main".
	RaisedBy []string
	// OffersSkip is set when allow_recoverable would have let the line through.
	OffersSkip bool

	// Saves is set when a hook will save the work that the line destroys. UnsavedBecause says why it cannot.
	Saves          bool
	UnsavedBecause string

	// AgentAllowed is the verdict for agents, and DenialReason explains a refusal.
	AgentAllowed bool
	DenialReason string
	// NeedsHuman turns an agent's refusal into a question for its user.
	NeedsHuman bool
	// Approvable is set when a person may overrule a refusal: no deny list, change to the guard or broken file is behind it.
	Approvable bool
}

// Stops reports whether the line does not simply run for a caller.
func (v Verdict) Stops(caller Caller) bool {
	if caller == Agent {
		return !v.AgentAllowed
	}
	return v.Action.Stops()
}

// Unsaved returns the verdict for a line that destroys work which cannot be saved.
func (v Verdict) Unsaved(cause error) Verdict {
	if v.Saves, v.UnsavedBecause = false, cause.Error(); v.Action != Deny {
		v.Action, v.SkipReason, v.OffersSkip = Ask, "", false
	}
	if v.AgentAllowed {
		v.AgentAllowed, v.DenialReason = false, "It destroys work that cannot be saved"
	}
	return v
}

// Challenge is what a person must answer to go on.
type Challenge int

// The challenges, weakest first.
const (
	Enter Challenge = iota + 1
	Math
	Yes
)

func (c Challenge) String() string { return [...]string{"", "Enter", "Math", "Yes"}[c] }

// UnmarshalText reads a name in any letter case.
func (c *Challenge) UnmarshalText(text []byte) error {
	for candidate := Enter; candidate <= Yes; candidate++ {
		if strings.EqualFold(string(text), candidate.String()) {
			*c = candidate
			return nil
		}
	}
	return fmt.Errorf("unknown challenge %q: use Math, Enter or Yes", text)
}

// RiskLevel says how much the surroundings raise the stakes.
type RiskLevel int

// The risk levels.
const (
	Normal RiskLevel = iota
	Elevated
	Critical
)

func (l RiskLevel) String() string { return [...]string{"Normal", "Elevated", "Critical"}[l] }

// Context is the surroundings of a matched line.
type Context struct {
	Level RiskLevel
	// Labels are facts such as "ssh=true" and "branch=main".
	Labels []string
	// Signals are the facts that raise Level.
	Signals []Signal
	// Branches are those that the matched commands are on or act on, as far as a team's override asks.
	Branches BranchSet
}

// Signal is one fact that raises the stakes.
type Signal struct {
	Level RiskLevel
	// Reason is a noun phrase, such as "an SSH session".
	Reason string
}
