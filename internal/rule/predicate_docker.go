package rule

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// manyAtOnce reports whether a command acts on all containers or images, or on
// those that a listing prints, through however many greps and awks.
func manyAtOnce(m Match) bool {
	return m.Args.Has("-a", "--all") || slices.ContainsFunc(m.Args.Operands, func(operand shell.Word) bool {
		feed := operand.Feed()
		if feed == nil {
			return false
		}
		for command := range feed.From.Pipeline() {
			if listsMany(argv.Peel(command), m.Step.Command.Program()) {
				return true
			}
		}
		return false
	})
}

// listsMany leaves out the routine listings: the latest container, one Compose
// project, and untagged images.
func listsMany(command *shell.Command, program string) bool {
	args := argv.Docker(command)
	says := func(words ...string) bool {
		return slices.ContainsFunc(args.Operands, func(operand shell.Word) bool { return slices.Contains(words, operand.Text) })
	}
	untagged := slices.ContainsFunc(args.Values("-f", "--filter"), func(filter shell.Word) bool {
		return strings.EqualFold(filter.Text, "dangling=true")
	})
	return command.Program() == program && says("ps", "ls", "list", "images") &&
		!says("compose") && !untagged && !args.Has("-l", "--latest")
}
