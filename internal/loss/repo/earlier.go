package repo

import (
	"slices"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// outdated reports whether a git command earlier on the line changes what the
// target will find, as in "git stash && git reset --hard".
func outdated(job loss.Job, target loss.Target, at git.Location) bool {
	measured := subcommand(target.Command)
	return slices.ContainsFunc(target.Earlier, func(earlier *shell.Command) bool {
		if earlier == target.Command || earlier.Elsewhere != "" || !disturbs(earlier, measured) {
			return false
		}
		// The commands of one job add up, unless each starts from where the last left HEAD.
		sameJob := slices.ContainsFunc(job.Targets, func(t loss.Target) bool { return t.Command == earlier })
		if sameJob && measured != "reset" && measured != "switch" {
			return false
		}
		there, found := git.Find(earlier.Dir)
		return !found || there.CommonDir == at.CommonDir
	})
}

// subcommand returns the subcommand of git that a command runs, or "".
func subcommand(command *shell.Command) string {
	if command.Program() != "git" || len(command.Args()) == 0 {
		return ""
	}
	return command.Args()[0].Text
}

// disturbs reports whether a command changes what the measured subcommand
// works on. A fetch does not: pushes are measured as of the last one anyway.
func disturbs(earlier *shell.Command, measured string) bool {
	has := func(flag string) bool {
		return slices.ContainsFunc(earlier.Args(), func(word shell.Word) bool { return word.Is(flag) })
	}
	var spared []string
	switch subcommand(earlier) {
	case "add", "apply", "mv", "rm", "update-index":
		spared = []string{"push", "branch", "stash", "filter-branch"}
	case "restore":
		spared = []string{"push", "branch", "stash", "filter-branch"}
		if !has("--staged") && !has("-S") && !has("-SW") {
			spared = append(spared, "clean")
		}
	case "stash":
		spared = []string{"push", "branch", "filter-branch"}
		if has("list") || has("show") {
			return false
		}
	case "checkout", "switch", "pull":
		spared = []string{"clean", "branch", "stash"}
	case "reset":
		spared = []string{"stash"}
		if has("--hard") {
			spared = append(spared, "clean")
		}
	case "am", "cherry-pick", "commit", "merge", "rebase", "revert", "filter-branch", "filter-repo":
		spared = []string{"stash"}
	default:
		return false
	}
	return !slices.Contains(spared, measured)
}
