package guard

import (
	"context"
	"slices"
	"time"

	"shellfirm/internal/config"
	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/trace"
	"shellfirm/internal/undo"
)

// Request is a line to check.
type Request struct {
	Line string
	// Dialect is empty if it is not known. An agent's line is then judged as both bash and zsh.
	Dialect shell.Dialect
	// Aliases maps the caller's shell aliases to their text.
	Aliases map[string]string
	Session shell.Session
	Caller  policy.Caller
	// Hook is set when the line is about to run here, unless it is stopped. Only then is there anything to save.
	Hook bool
	// IsPaused, if set, is asked before a hook challenges a person.
	IsPaused func() bool
	// Preview also works out what each kind of hook would do.
	Preview bool
	// Conversation is the id of an agent's session, if it gives one.
	Conversation string
	// VerdictOnly skips the measurements and context that cannot change whether
	// the line stops.
	VerdictOnly bool
	// Measuring, if set, is called as measuring starts, and what it returns as it ends.
	Measuring func() (done func())

	// branch, if set, stands for the current one wherever a ban asks.
	branch *policy.BranchSet
}

// Assessment is all that is known about a line. Front ends only present it.
type Assessment struct {
	// Line was checked as if it ran in Dir.
	Line, Dir string
	Plan      effect.Plan
	// WrongValues is set when the line will run with other values of its variables than those in Plan.
	WrongValues bool
	// View is the machine as the check saw it.
	View disk.View
	// Origins says where each custom rule comes from.
	Origins map[*rule.Rule]policy.Origin
	// Ledger is empty unless a rule is reported or there is something to save.
	Ledger loss.Ledger
	// Undo is what [Assessment.Admit] saves, or nil.
	Undo *undo.Draft
	// Excuses say why something that looks risky is not, such as "it is a dry run".
	Excuses map[*effect.Step][]string
	policy.Selection
	Context policy.Context
	// Verdict is that of a hook if one asks, and otherwise goes by rule.
	Verdict policy.Verdict
	// Offers are the exceptions that would spare a person the challenge of a hook.
	Offers policy.Offers
	// Remedies is set when a person is to be challenged.
	Remedies []policy.Remedy
	// OwnDenyList says where the user's own deny list is, if the line is on any. The verdict has a team's bans.
	OwnDenyList []string
	// Hooks is nil unless a preview was asked for.
	Hooks *Hooks
	// Notes are whole sentences on how the line was read, such as that it did not parse.
	Notes []string
	// Mistakes are those that checking found in the files, past the errors that loading gave.
	// Notes has them too. A hook prints them when there is no banner.
	Mistakes []*config.Problem
}

// Hooks holds what the shell's hook and an agent's would do with a line.
type Hooks struct {
	Person, Agent policy.Verdict
	// PassesIfOwn is set when the agent is refused only for work that may be its own, which just its hook knows.
	PassesIfOwn bool
}

// Severity returns the highest severity found, or zero.
func (a Assessment) Severity() rule.Severity {
	var highest rule.Severity
	for _, finding := range a.Findings {
		highest = max(highest, finding.Rule.Severity)
	}
	return highest
}

// MayMatch reports whether another line, typed in the same place, fails to get clear of a built-in rule.
func (a Assessment) MayMatch(ctx context.Context, line string, r *rule.Rule) bool {
	ctx, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
	defer cancel()
	plan, err := trace.Plan(ctx, a.View, trace.Line{Text: line})
	return err != nil || plan.ParseError != nil ||
		slices.ContainsFunc(rule.MatchBuiltin(plan).Matches, func(m rule.Match) bool { return m.Rule.ID == r.ID && !m.IfLost })
}

func (r Request) traced() trace.Line {
	return trace.Line{Text: r.Line, Dialect: r.Dialect, Aliases: r.Aliases, Session: r.Session}
}
