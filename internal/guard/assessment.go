package guard

import (
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

// Request is a line to check.
type Request struct {
	Line    string
	Dialect shell.Dialect
	// Aliases maps the caller's shell aliases to their text.
	Aliases map[string]string
	Caller  policy.Caller
	// VerdictOnly skips the measurements and context that cannot change whether
	// the line stops.
	VerdictOnly bool
	// Measuring, if set, is called as measuring starts, and what it returns as it ends.
	Measuring func() (done func())
}

// Assessment is all that is known about a line. Front ends only present it.
type Assessment struct {
	Line string
	// Steps are the commands found on the line, in order.
	Steps []Step
	policy.Selection
	Context policy.Context
	Verdict policy.Verdict
	// Notes are whole sentences on how the line was read, such as that it did not parse.
	Notes []string
}

// Step is one command on the line.
type Step struct {
	// Command has had its wrappers peeled off.
	Command *shell.Command
	// Ops is all that it does to files, risky or not.
	Ops []effect.Op
	// Statements are what it has a database do.
	Statements []string
	// Excuses say why something that looks risky is not, such as "it is a dry run".
	Excuses []string
	// mayChange holds parts of the paths that its inline code may change.
	mayChange []string
}

// Severity returns the highest severity found, or zero.
func (a Assessment) Severity() rule.Severity {
	var highest rule.Severity
	for _, finding := range a.Findings {
		highest = max(highest, finding.Rule.Severity)
	}
	return highest
}

// Widest returns the measured finding with the widest scope, which speaks for the line.
func (a Assessment) Widest() (policy.Finding, bool) {
	measured := slices.DeleteFunc(slices.Clone(a.Findings), func(f policy.Finding) bool { return f.Radius == nil })
	if len(measured) == 0 {
		return policy.Finding{}, false
	}
	return slices.MaxFunc(measured, func(a, b policy.Finding) int { return int(a.Scope - b.Scope) }), true
}
