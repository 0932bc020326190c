package repo

import (
	"context"
	"slices"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

// reset measures "git reset --hard [COMMIT]".
func reset(ctx context.Context, c call, d *damage) error {
	operands := c.operands()
	hasPaths := len(operands) > 1 || len(operands) == 1 && c.args.Dashes == 0
	if hasPaths || !c.args.Only("--hard", "-q", "--quiet", "--no-recurse-submodules") {
		return loss.ErrUnmeasurable
	}
	if len(operands) == 0 {
		return c.resetToHead(ctx, d)
	}
	return c.moveTo(ctx, d, operands[0], c.Branch())
}

func (c call) resetToHead(ctx context.Context, d *damage) error {
	head, err := c.Head()
	if err != nil {
		return err
	}
	return c.resetFiles(ctx, d, head)
}

// moveTo measures forcing HEAD, the index and all files to a commit. The named
// branch, unless it is "", moves there too.
func (c call) moveTo(ctx context.Context, d *damage, revision, branch string) error {
	target, err := c.commit(ctx, revision)
	if err != nil {
		return err
	}
	tree, err := c.Tree(ctx, target)
	if err != nil {
		return err
	}
	if err := c.resetFiles(ctx, d, tree); err != nil {
		return err
	}
	return c.abandonHead(ctx, d, branch, target)
}

// abandonHead records the commits that are orphaned when HEAD goes to target
// and takes a branch, unless it is "", along.
func (c call) abandonHead(ctx context.Context, d *damage, branch string, target git.ID) error {
	head, err := c.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	refs, err := c.Refs(ctx)
	if err != nil {
		return err
	}
	if branch == "" && c.Config.Get("extensions.refstorage") == "reftable" {
		return loss.ErrUnmeasurable // HEAD may be on a branch after all.
	}
	before := []git.ID{head, refs[git.Heads+branch]}
	refs[git.Heads+branch] = target // With no branch, this stands for the detached HEAD.
	orphans, err := c.orphans(ctx, before, refs)
	d.orphans = append(d.orphans, orphans...)
	d.movesRefs = d.movesRefs || slices.ContainsFunc(before, func(tip git.ID) bool { return tip != "" && tip != target })
	return err
}

// resetFiles measures making the index and every tracked file match a tree.
func (c call) resetFiles(ctx context.Context, d *damage, tree git.Tree) error {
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
	return c.rewrite(ctx, d, changes, true)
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
