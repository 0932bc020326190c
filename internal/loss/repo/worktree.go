package repo

import (
	"context"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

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
	if !c.args.Has("-f", "--force") { // Git refuses if anything but ignored files would be lost.
		c.entry.Unknown |= loss.MayBeLess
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
	clear(c.files.created)
	c.files.removeAll(root)
	if other.Branch() == "" {
		c.setRef(other.headRef(), "")
	}
	delete(c.checkedOut, at.GitDir)
	return nil
}
