// Package repo measures what git commands would do: the files that they
// overwrite or remove, the commits that they send, and what of it is lost.
//
// Each probe works out the effect of its command from what package git can
// read safely. Where a flag, a variable or a state of the repository is beyond
// it, it gives no number. docs/git.md says what each one counts.
package repo

import (
	"os"

	"shellfirm/internal/blast"
)

// Probe returns the probe that rules know by name.
func Probe(name string) (blast.Probe, bool) {
	project, resource := blast.Always(blast.Project), blast.Always(blast.Resource)
	switch name {
	case "git-reset":
		return blast.Probe{Scope: project, Measure: destroys("Resets", "modified file", reset)}, true
	case "git-checkout":
		return blast.Probe{Scope: pathScope, Measure: destroys("Discards changes in", "file", checkout)}, true
	case "git-switch":
		return blast.Probe{Scope: project, Measure: destroys("Discards changes in", "file", switchBranch)}, true
	case "git-restore":
		return blast.Probe{Scope: pathScope, Measure: destroys("Discards changes in", "file", restore)}, true
	case "git-rm":
		return blast.Probe{Scope: pathScope, Measure: destroys("Deletes", "tracked file", remove)}, true
	case "git-clean":
		return blast.Probe{Scope: pathScope, Measure: destroys("Removes", "untracked file", clean)}, true
	case "git-worktree-remove":
		return blast.Probe{Scope: project, Measure: destroys("Deletes a worktree with", "file", removeWorktree)}, true
	case "git-force-push":
		return blast.Probe{Scope: project, Measure: measureForcePush}, true
	case "git-push-delete":
		return blast.Probe{Scope: resource, Measure: measurePushDelete}, true
	case "git-branch-delete":
		return blast.Probe{Scope: resource, Measure: measureBranchDelete}, true
	case "git-stash-drop":
		return blast.Probe{Scope: resource, Measure: stashRange(oneStash).measure}, true
	case "git-stash-clear":
		return blast.Probe{Scope: project, Measure: stashRange(allStashes).measure}, true
	case "git-filter-branch":
		return blast.Probe{Scope: project, Measure: measureFilterBranch}, true
	case "git-add":
		return blast.Probe{Scope: project, Measure: records("Stages", toStage)}, true
	case "git-commit":
		return blast.Probe{Scope: project, Measure: records("Commits", toCommit)}, true
	}
	return blast.Probe{}, false
}

// pathScope is Resource for a command that names one file, and otherwise Project.
func pathScope(job blast.Job) blast.Scope {
	target := job.Targets[0]
	paths := target.Args.Operands[max(target.Args.Dashes, 0):]
	if len(job.Targets) == 1 && len(paths) == 1 {
		if info, err := os.Lstat(target.Command.Path(paths[0])); err == nil && !info.IsDir() {
			return blast.Resource
		}
	}
	return blast.Project
}
