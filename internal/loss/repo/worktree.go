package repo

import (
	"context"
	"path/filepath"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

// removeWorktree measures "git worktree remove --force PATH".
func removeWorktree(ctx context.Context, c call, d *damage) error {
	if len(c.args.Operands) != 1 || !c.args.Only("-f", "--force") {
		return loss.ErrUnmeasurable
	}
	root, err := filepath.EvalSymlinks(c.path(c.operands()[0]))
	if err != nil {
		return err
	}
	at, found := git.At(root)
	if !found || at.CommonDir != c.CommonDir || at.GitDir == at.CommonDir {
		return loss.ErrUnmeasurable
	}
	if host.Exists(at.GitDir + "/modules") {
		return loss.ErrUnmeasurable // The repositories of its submodules go too.
	}
	worktree, err := c.Sibling(ctx, at)
	if err != nil {
		return err
	}
	// Its index goes with it, and so does a detached HEAD.
	other := call{Snapshot: worktree.Snapshot(ctx), dir: root}
	if err := other.resetToHead(ctx, d); err != nil {
		return err
	}
	clear(d.revived)
	d.removeAll(root)
	return other.abandonHead(ctx, d, "", "")
}
