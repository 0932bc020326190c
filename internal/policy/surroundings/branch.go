package surroundings

import (
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/git"
)

// head is what a folder has checked out. The branch is empty when HEAD is detached.
type head struct {
	inRepository bool
	branch       string
}

func headIn(dir string) head {
	at, found := git.Find(dir)
	if !found {
		return head{}
	}
	return head{true, at.Branch()}
}

// branches notes the branch that a command is on and those that it pushes to.
// They raise the level only for a rule about git. Outside a repository there is
// nothing to push, and so no branch at all.
func (d *detector) branches(command *shell.Command, aboutGit bool) {
	dir := command.Dir
	if gitDir, set := command.Env.Lookup("GIT_DIR"); set {
		dir = command.Path(gitDir)
	}
	here := remember(d.headIn, dir, headIn)
	if !here.inRepository {
		return
	}
	for _, branch := range []string{here.branch, d.history[command].branch} {
		if branch == "" {
			continue
		}
		d.found.Branches = append(d.found.Branches, branch)
		protected := d.settings.ProtectedBranches.Has(branch)
		// What "git checkout" was given may be a file, so only a protected name is labelled.
		if aboutGit && (protected || branch == here.branch) {
			d.label("branch=" + branch)
		}
		if aboutGit && protected {
			d.raise(policy.Critical, "protected branch "+branch)
		}
	}
	if !aboutGit {
		return
	}
	for _, target := range pushTargets(command) {
		d.found.Branches = append(d.found.Branches, target)
		if target != here.branch && d.settings.ProtectedBranches.Has(target) {
			d.label("push_to=" + target)
			d.raise(policy.Critical, "a push to protected branch "+target)
		}
	}
}

// pushTargets returns the destinations of the refspecs of a git push.
func pushTargets(command *shell.Command) []string {
	args := command.Args()
	if command.Program() != "git" || len(args) == 0 || !args[0].Is("push") {
		return nil
	}
	grammar := argv.Grammar{Valued: []string{"-o", "--push-option", "--repo", "--receive-pack", "--exec"}}
	operands := grammar.Parse(args[1:]).Operands
	var targets []string
	for _, refspec := range operands[min(1, len(operands)):] {
		target := strings.TrimPrefix(refspec.Text[strings.LastIndexByte(refspec.Text, ':')+1:], "+")
		targets = append(targets, strings.TrimPrefix(target, git.Heads))
	}
	return targets
}
