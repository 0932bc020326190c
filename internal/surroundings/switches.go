package surroundings

import (
	"slices"

	"shellfirm/internal/argv"
	"shellfirm/internal/shell"
)

// switches are what earlier commands of the line last switched to. A switch may
// fail, so it counts beside the present branch or cluster, not in its place.
type switches struct {
	branch, cluster string
}

func switchesBefore(commands []*shell.Command) map[*shell.Command]switches {
	before := map[*shell.Command]switches{}
	var now switches
	for _, command := range commands {
		if now != (switches{}) {
			before[command] = now
		}
		switch command.Program() {
		case "git":
			now.branch = nameAfter(command, now.branch, []string{"switch"}, []string{"checkout"})
		case "kubectl":
			now.cluster = nameAfter(command, now.cluster, []string{"config", "use-context"}, []string{"ctx"})
		case "kubectx":
			now.cluster = nameAfter(command, now.cluster, nil)
		}
	}
	return before
}

// nameAfter returns the only operand after one of the subcommands, or else otherwise.
func nameAfter(command *shell.Command, otherwise string, subcommands ...[]string) string {
	operands := shell.Texts(argv.Grammar{}.Parse(command.Args()).Operands)
	for _, subcommand := range subcommands {
		if n := len(subcommand); len(operands) == n+1 && slices.Equal(operands[:n], subcommand) {
			return operands[n]
		}
	}
	return otherwise
}
