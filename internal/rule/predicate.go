package rule

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// predicate is a condition that data cannot express.
type predicate func(Match) bool

// predicateNamed returns the predicate that a pattern names, or nil.
func predicateNamed(name string) predicate {
	switch name {
	case "only-adds-execute":
		return onlyAddsExecute
	case "many-at-once":
		return manyAtOnce
	case "runs-history", "runs-curl", "runs-wget":
		return runsOutputOf(strings.TrimPrefix(name, "runs-"))
	case "flags-come-first":
		return flagsComeFirst
	case "keeps-size":
		return keepsSize
	case "git-whole-tree":
		return namesWholeTree
	case "git-checkout-paths":
		return func(m Match) bool { return m.Step.Git != nil && m.Step.Git.Paths }
	case "git-overwrites-branch":
		return func(m Match) bool { return m.Step.Git != nil && m.Step.Git.Overwrites }
	case "git-mirrors":
		return func(m Match) bool { return m.Step.Git != nil && m.Step.Git.Mirrors }
	case "git-takes-side":
		return takesSide
	case "git-prunes-by-config":
		return prunesByConfig
	case "kills-init-or-all":
		return killsInitOrAll
	case "matches-any-name":
		return matchesAnyName
	case "names-server":
		return namesServer
	case "kills-runtime":
		return killsRuntime
	case "sends-delete":
		return sendsDelete
	case "sends-remote-delete":
		return sendsRemoteDelete
	case "init-script":
		return isInitScript
	case "crontab-drops-jobs":
		return crontabDropsJobs
	case "sysrq-stops-machine":
		return sysrqStopsMachine
	}
	return nil
}

// onlyAddsExecute holds for "chmod +x", which takes nothing from anyone.
func onlyAddsExecute(m Match) bool {
	mode := strings.TrimLeft(m.Args.Subcommand(), "ugoa")
	return m.Step.Command.Program() == "chmod" && (mode == "+x" || mode == "+X")
}

// flagsComeFirst holds when no flag follows an operand.
func flagsComeFirst(m Match) bool {
	return !slices.ContainsFunc(m.Args.Flags, func(flag argv.Flag) bool { return flag.Position > 0 })
}

// keepsSize holds for a truncate that makes no file smaller.
func keepsSize(m Match) bool {
	size, _ := m.Args.Value("-s", "--size")
	digits := strings.TrimRight(size.Text, "KMGTkmgtiB")
	bytes, err := strconv.ParseInt(digits, 10, 64)
	if unit := strings.ToUpper(size.Text[len(digits):]); unit != "" {
		for range strings.IndexByte("KMGT", unit[0]) + 1 {
			bytes *= 1000 // At least; a size in doubt is then flagged.
		}
	}
	return err == nil && bytes > 0 && !slices.ContainsFunc(m.Files, func(op effect.File) bool {
		info, err := os.Stat(op.Path)
		return err == nil && info.Size() > bytes
	})
}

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
