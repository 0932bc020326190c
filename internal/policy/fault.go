package policy

import (
	"path"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
)

// Fault is a mistake in a file that may have cost a ban or a check. What it may
// have governed is refused to agents. A person is challenged and not refused,
// since the ban is only a guess and somebody has to repair the file.
type Fault struct {
	// Place is "path:line", and Path the file alone.
	Place, Path string
	// AnyRule is set when any rule may have been banned, whatever its severity or group.
	AnyRule bool
	// AnyCommand is set when checks were lost, which could have matched anything.
	AnyCommand bool
	// IDs are the rules that a misspelt ban seems to mean.
	IDs []string
}

// refusesAgents reports whether the fault stops all that an agent runs.
func (f Fault) refusesAgents() bool { return f.AnyRule || f.AnyCommand }

func (f Fault) mayBan(r *rule.Rule) bool { return f.AnyRule || containsName(f.IDs, r.ID) }

// mayBan reports whether a rule may be on a deny list that was not understood.
func (s Settings) mayBan(r *rule.Rule) bool {
	return slices.ContainsFunc(s.Faults, func(f Fault) bool { return f.mayBan(r) })
}

// governing returns the first fault that bears on any of the findings.
func (s Settings) governing(findings []Finding) (Fault, bool) {
	for _, fault := range s.Faults {
		if slices.ContainsFunc(findings, func(f Finding) bool { return fault.AnyCommand || slices.ContainsFunc(f.Rules(), fault.mayBan) }) {
			return fault, true
		}
	}
	return Fault{}, false
}

// StandInForLostChecks adds a finding to a line that has none, if a check that
// could not be read may have matched it. Looking around and repairing pass.
func (s Settings) StandInForLostChecks(selection *Selection, plan effect.Plan) {
	if len(selection.Findings) > 0 || !slices.ContainsFunc(s.Faults, func(f Fault) bool { return f.AnyCommand }) {
		return
	}
	for _, step := range plan.Steps {
		if !argv.OnlyReads(step.Command) && !s.repairs(step.Command) {
			r := UnreadableChecks()
			selection.Findings = []Finding{{Rule: r, Matches: []rule.Match{{Rule: r, Step: step}}}}
			return
		}
	}
}

// repairs reports whether a command is shellfirm itself, or names a faulty file, as an editor does.
func (s Settings) repairs(cmd *shell.Command) bool {
	return cmd.Program() == "shellfirm" || slices.ContainsFunc(cmd.Args(), func(arg shell.Word) bool {
		return slices.ContainsFunc(s.Faults, func(f Fault) bool { return path.Base(arg.Text) == path.Base(f.Path) })
	})
}
