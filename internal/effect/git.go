package effect

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/sys/git"
)

// Git is a command that changes a repository.
type Git struct {
	Verb GitVerb
	// Args is the step's, from after the verb.
	Args argv.Args
	// At is the repository that it runs in, or the zero value if there is none or it is unknown.
	At git.Location
	// Changes is what it may change there.
	Changes GitParts
	// Discards is what it may throw away there, as opposed to adding to it.
	Discards GitParts
	// Paths is set for a checkout of files, as opposed to a branch.
	Paths bool
	// Overwrites is set when it repoints a branch that exists, or is a push that may replace others' commits.
	Overwrites bool

	// Creates is the clean path of the repository or worktree that it makes, if that is known.
	Creates string
	// Scratch is set when it discards only from one that the line itself has made.
	Scratch bool

	// Push is what a push asks for, and Branches are those that it goes to.
	Push     git.PushRequest
	Branches []string
	// Mirrors is set when the remote's settings make the push a "push --mirror".
	Mirrors bool
}

// MayOverwrite reports whether a push may ask for more than a fast-forward.
func (g *Git) MayOverwrite() bool {
	return g.Verb == GitPush && (g.Push.Force || g.Push.Delete || g.Overwrites || g.Mirrors || g.Args.Has("--mirror", "--prune") ||
		slices.ContainsFunc(g.Push.Operands, func(word string) bool { return strings.IndexAny(word, "+:") == 0 }))
}

// GitVerb is a subcommand. The constants are those that can be measured.
type GitVerb string

// The verbs.
const (
	GitReset          GitVerb = "reset"
	GitCheckout       GitVerb = "checkout"
	GitSwitch         GitVerb = "switch"
	GitRestore        GitVerb = "restore"
	GitRemove         GitVerb = "rm"
	GitClean          GitVerb = "clean"
	GitRemoveWorktree GitVerb = "worktree remove"
	GitAbort          GitVerb = "--abort" // of a merge, rebase, cherry-pick, revert or am
	GitNarrow         GitVerb = "sparse-checkout set"
	GitBranch         GitVerb = "branch"
	GitTag            GitVerb = "tag"
	GitUpdateRef      GitVerb = "update-ref"
	GitPush           GitVerb = "push"
	GitDropStash      GitVerb = "stash drop"
	GitClearStash     GitVerb = "stash clear"
	GitFilterBranch   GitVerb = "filter-branch"
	GitAdd            GitVerb = "add"
	GitCommit         GitVerb = "commit"
)

// GitParts is a set of the parts of a repository.
type GitParts uint8

// The parts.
const (
	// GitFiles is the index and the working files.
	GitFiles GitParts = 1 << iota
	// GitRefs is HEAD, the branches and the tags.
	GitRefs
	// GitRemotes is the remote-tracking refs.
	GitRemotes
	GitStash
	// GitEdits is the working files that differ from the index, and GitUntracked those that are not in it.
	// Only [Git.Discards] tells them from GitFiles, which there is the index alone.
	GitEdits
	GitUntracked
)
