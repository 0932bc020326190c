// Package repo measures what git commands would do: the files that they
// overwrite or remove, the commits that they send, and what of it is lost.
//
// Each probe works out the effect of its command from what package git can
// read safely. Where a flag, a variable or a state of the repository is beyond
// it, it gives no number. docs/git.md says what each one counts.
package repo

import (
	"os"

	"shellfirm/internal/loss"
)

// Probe returns the probe that rules know by name.
func Probe(name string) (loss.Probe, bool) {
	project, resource := loss.Always(loss.Project), loss.Always(loss.Resource)
	switch name {
	case "git-reset":
		return loss.Probe{Scope: project, Measure: destroys("Resets", "modified file", reset)}, true
	case "git-checkout":
		return loss.Probe{Scope: pathScope, Measure: destroys("Discards changes in", "file", checkout)}, true
	case "git-switch":
		return loss.Probe{Scope: project, Measure: destroys("Discards changes in", "file", switchBranch)}, true
	case "git-restore":
		return loss.Probe{Scope: pathScope, Measure: destroys("Discards changes in", "file", restore)}, true
	case "git-rm":
		return loss.Probe{Scope: pathScope, Measure: destroys("Deletes", "tracked file", remove)}, true
	case "git-clean":
		return loss.Probe{Scope: pathScope, Measure: destroys("Removes", "untracked file", clean)}, true
	case "git-worktree-remove":
		return loss.Probe{Scope: project, Measure: destroys("Deletes a worktree with", "file", removeWorktree)}, true
	case "git-force-push":
		return loss.Probe{Scope: project, Measure: measureForcePush}, true
	case "git-push-delete":
		return loss.Probe{Scope: resource, Measure: measurePushDelete}, true
	case "git-branch-delete":
		return loss.Probe{Scope: resource, Measure: measureBranchDelete}, true
	case "git-stash-drop":
		return loss.Probe{Scope: resource, Measure: stashRange(oneStash).measure}, true
	case "git-stash-clear":
		return loss.Probe{Scope: project, Measure: stashRange(allStashes).measure}, true
	case "git-filter-branch":
		return loss.Probe{Scope: project, Measure: measureFilterBranch}, true
	case "git-add":
		return loss.Probe{Scope: project, Measure: records("Stages", toStage)}, true
	case "git-commit":
		return loss.Probe{Scope: project, Measure: records("Commits", toCommit)}, true
	}
	return loss.Probe{}, false
}

// pathScope is Resource for a command that names one file, and otherwise Project.
func pathScope(job loss.Job) loss.Scope {
	target := job.Targets[0]
	paths := target.Args.Operands[max(target.Args.Dashes, 0):]
	if len(job.Targets) == 1 && len(paths) == 1 {
		if info, err := os.Lstat(target.Command.Path(paths[0])); err == nil && !info.IsDir() {
			return loss.Resource
		}
	}
	return loss.Project
}
