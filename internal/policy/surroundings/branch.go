package surroundings

import (
	"context"

	"shellfirm/internal/effect"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/git"
)

// branches notes the branch that a command is on and those that it pushes to.
// They raise the level only for a rule about git. Outside a repository there is
// nothing to push, and so no branch at all.
func (d *detector) branches(ctx context.Context, step *effect.Step, aboutGit bool) {
	command, dir := step.Command, step.Command.Dir
	if gitDir, set := command.Env.Lookup("GIT_DIR"); set {
		dir = command.Path(gitDir)
	}
	at, found := d.Git.Find(dir)
	if !found {
		return
	}
	current := remember(d.branchOf, at, func(at git.Location) string { return d.Git.Branch(ctx, at) })
	for _, branch := range []string{current, step.Selected.Branch} {
		if branch == "" {
			continue
		}
		d.found.Branches = append(d.found.Branches, branch)
		protected := d.settings.ProtectedBranches.Has(branch)
		// What "git checkout" was given may be a file, so only a protected name is labelled.
		if aboutGit && (protected || branch == current) {
			d.label("branch=" + branch)
		}
		if aboutGit && protected {
			d.raise(policy.Critical, "protected branch "+branch)
		}
	}
	if !aboutGit || step.Git == nil {
		return
	}
	for _, target := range step.Git.Branches {
		d.found.Branches = append(d.found.Branches, target)
		if target != current && d.settings.ProtectedBranches.Has(target) {
			d.label("push_to=" + target)
			d.raise(policy.Critical, "a push to protected branch "+target)
		}
	}
}
