package rule

import "strings"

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
	case "keeps-size":
		return keepsSize
	case "git-whole-tree":
		return namesWholeTree
	case "git-checkout-paths":
		return func(m Match) bool { return m.Step.Git != nil && m.Step.Git.Paths }
	case "git-overwrites-branch":
		return overwritesBranch
	case "git-prunes-by-config":
		return prunesByConfig
	case "kills-init-or-all":
		return killsInitOrAll
	case "matches-any-name":
		return matchesAnyName
	case "names-server":
		return namesServer
	case "init-script":
		return isInitScript
	case "crontab-drops-jobs":
		return crontabDropsJobs
	case "sysrq-stops-machine":
		return sysrqStopsMachine
	}
	return nil
}
