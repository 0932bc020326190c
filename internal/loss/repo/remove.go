package repo

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

// remove measures "git rm".
func (c call) remove(ctx context.Context) error {
	if len(c.args.Operands) == 0 || !c.args.Only("-r", "-f", "--force", "-q", "--quiet", "--ignore-unmatch") {
		return loss.ErrUnmeasurable
	}
	removals, err := c.removals(ctx)
	if err != nil {
		return err
	}
	if !c.args.Has("-r") {
		if err := c.requireFiles(removals); err != nil {
			return err
		}
	}
	if !c.args.Has("-f", "--force") {
		if err := c.requireCommitted(removals); err != nil {
			return err
		}
	}
	isSubmodule := func(removal change) bool { return removal.staged.Mode == git.Submodule }
	for _, removal := range removals {
		if isSubmodule(removal) {
			if err := c.removeSubmodule(removal.name); err != nil {
				return err
			}
		}
	}
	return c.rewrite(ctx, slices.DeleteFunc(removals, isSubmodule), true)
}

// removals returns a change for each tracked path that "git rm" takes away.
func (c call) removals(ctx context.Context) ([]change, error) {
	paths := c.pathspec(c.operands())
	paths.Optional = c.args.Has("--ignore-unmatch")
	matched, err := c.tracked(ctx, paths)
	if err != nil {
		return nil, err
	}
	above := newAncestry(c.Root)
	if slices.ContainsFunc(matched, func(removal change) bool {
		return above.obstacle(removal.name) != "" || removal.staged.SkipWorktree && len(paths.Patterns) > 1
	}) {
		return nil, loss.ErrUnmeasurable
	}
	return slices.DeleteFunc(matched, func(removal change) bool { return removal.staged.SkipWorktree }), nil
}

// removeSubmodule records the removal of a submodule's working tree, untracked
// files included. Its repository stays behind in the git folder.
func (c call) removeSubmodule(name string) error {
	const list = ".gitmodules" // Git takes the submodule out of this file, or refuses if it is edited.
	held, _, err := c.IsCommitted(list, nil)
	if !held || err != nil || !c.args.Has("-f", "--force") {
		return loss.ErrUnmeasurable
	}
	root := c.Root + "/" + name
	if at, found := git.At(root); found && !strings.HasPrefix(at.GitDir, c.GitDir+"/") {
		return loss.ErrUnmeasurable // Git first moves the repository out of the way.
	}
	if host.Exists(root) {
		c.files.removeAll(root)
	}
	return nil
}

// requireFiles is the check that "git rm" makes unless it is recursive.
func (c call) requireFiles(removals []change) error {
	named := map[string]bool{}
	for _, operand := range c.operands() {
		if strings.HasPrefix(operand, ":") {
			return loss.ErrUnmeasurable // There is no telling whether pathspec magic names a folder.
		}
		named[filepath.Clean(c.path(operand))] = true
	}
	for _, removal := range removals {
		if isBelow(c.Root+"/"+removal.name, named) {
			return loss.FolderNeedsRecursion
		}
	}
	return nil
}

func (c call) path(operand string) string {
	if filepath.IsAbs(operand) {
		return operand
	}
	return c.dir + "/" + operand
}

// requireCommitted is the check that "git rm" makes unless it is forced.
func (c call) requireCommitted(removals []change) error {
	head, err := c.Head()
	if err != nil {
		return err
	}
	for _, removal := range removals {
		name, entry := removal.name, removal.staged
		switch now := c.Working(name, entry); {
		case now == git.Blob{}:
		case entry.Conflicted:
			err = loss.ErrUnmeasurable
		case entry.Blob != head.Blob(name), !entry.AssumeUnchanged && !c.same(now, entry.Blob):
			return loss.ChangesNeedForce
		}
	}
	return err
}

// removeWorktree measures "git worktree remove".
func (c call) removeWorktree(ctx context.Context) error {
	if len(c.args.Operands) != 1 || !c.args.Only("-f", "--force") {
		return loss.ErrUnmeasurable
	}
	root := c.tally.Paths.Follow(c.path(c.operands()[0])).Path
	at, found := git.At(root)
	// The repositories of its submodules would go too.
	if !found || at.CommonDir != c.CommonDir || at.GitDir == at.CommonDir || host.Exists(at.GitDir+"/modules") {
		return loss.ErrUnmeasurable
	}
	// Its index goes with it, and so does a detached HEAD.
	other, err := c, error(nil)
	if other.Snapshot, err = c.tally.Snapshot(at); err != nil {
		return err
	}
	if _, err := other.Refs(ctx); err != nil {
		return err
	}
	if err := other.resetToHead(ctx); err != nil {
		return err
	}
	if !c.args.Has("-f", "--force") { // It deletes ignored files without a word, but no other work.
		untracked, err := other.Untracked(ctx, git.Pathspec{}, false)
		if err != nil || len(untracked)+len(c.files.touched)+len(c.files.created)+len(c.files.unstaged) > 0 {
			return cmp.Or[error](err, loss.ChangesNeedForce)
		}
	}
	clear(c.files.created)
	clear(c.entry.Git.Writes)
	c.entry.Git.Worktree, c.entry.Git.MovesFiles = at.GitDir, false
	c.files.removeAll(root)
	if other.Branch() == "" {
		c.setRef(other.headRef(), "")
	}
	delete(c.checkedOut, at.GitDir)
	return nil
}
