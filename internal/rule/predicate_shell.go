package rule

import (
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// runsOutputOf holds for a shell or an interpreter whose program comes from
// source, through a substitution or anywhere up a pipe.
func runsOutputOf(source string) predicate {
	return func(m Match) bool {
		operands := m.Args.Operands
		code, given := m.Args.Value("-c", "-e", "-r")
		var from *shell.Command
		switch {
		case m.Step.Command.Program() == "eval" && len(operands) > 0:
			code = operands[0]
			fallthrough
		case given:
			if feed := code.Feed(); feed != nil {
				from = feed.From
			}
		case m.Args.Has("-s"):
			from = m.Step.Command.Stdin.From
		default:
			from = argv.ScriptSource(m.Step.Command, operands).From
		}
		for command := range from.Pipeline() {
			if argv.Peel(command).Program() == source {
				return true
			}
		}
		return false
	}
}
