package repo

import (
	"cmp"
	"context"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

// reset measures "git reset --hard [COMMIT]".
func (c call) reset(ctx context.Context) error {
	operands := c.operands()
	hasPaths := len(operands) > 1 || len(operands) == 1 && c.args.Dashes == 0
	if hasPaths || !c.args.Has("--hard") || !c.args.Only("--hard", "-q", "--quiet", "--no-recurse-submodules") {
		return loss.ErrUnmeasurable
	}
	if len(operands) == 0 {
		return c.resetToHead(ctx)
	}
	target, err := c.commit(ctx, operands[0])
	if _, failure := c.Refs(ctx); err != nil || failure != nil {
		return cmp.Or(err, failure)
	}
	if err = c.moveFiles(ctx, target, true); err == nil {
		c.setRef(c.headRef(), target)
	}
	return err
}

func (c call) resetToHead(ctx context.Context) error {
	head, err := c.Head()
	if c.leftRevision {
		head, err = c.Tree(ctx, c.refs[c.headRef()])
	}
	if err != nil {
		return err
	}
	return c.resetFiles(ctx, head)
}

// resetFiles measures making the index and every tracked file match a tree.
func (c call) resetFiles(ctx context.Context, tree git.Tree) error {
	index, err := c.Index()
	if err != nil {
		return err
	}
	if c.args.Has("--discard-changes") && !c.args.Has("-f", "--force") && c.untrackedInTheWay(tree) {
		return loss.ErrUnmeasurable // Only --force overwrites untracked files, unless they are ignored.
	}
	changes := make([]change, 0, len(index))
	for _, entry := range index {
		want := tree.Blob(entry.Path)
		switch restaged := want != entry.Blob; {
		case entry.SkipWorktree && !restaged:
		case restaged && (entry.SkipWorktree || entry.AssumeUnchanged) && c.edited(entry):
			return loss.ErrUnmeasurable // Most versions of git stop at such a file.
		default:
			changes = append(changes, change{entry.Path, entry, want})
		}
	}
	for name, want := range tree.NotInIndex() {
		changes = append(changes, change{name: name, want: want})
	}
	c.entry.Git.MovesFiles = true
	return c.rewrite(ctx, changes, true)
}

// untrackedInTheWay reports whether something untracked may stand where a file of tree belongs.
func (c call) untrackedInTheWay(tree git.Tree) bool {
	above := newAncestry(c.Root)
	for name := range tree.NotInIndex() {
		if host.Exists(c.Root+"/"+name) || above.obstacle(name) != "" {
			return true
		}
	}
	return false
}

// edited reports whether a file is there and differs from what is staged.
func (c call) edited(entry *git.Entry) bool {
	now := c.Working(entry.Path, entry)
	return now != git.Blob{} && !c.same(now, entry.Blob)
}
