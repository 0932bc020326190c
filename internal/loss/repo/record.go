package repo

import (
	"context"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// countAll counts some files or commits that a command records or rewrites, which destroys nothing.
func (c call) countAll(names []string, err error) error {
	for _, name := range names {
		if c.firstCount(c.Root + "/" + name) {
			c.entry.Touched.N++
		}
	}
	c.entry.Unknown |= loss.Opaque
	return err
}

func (c call) add(ctx context.Context) error { return c.countAll(toStage(ctx, c)) }

func (c call) commitAll(ctx context.Context) error { return c.countAll(toCommit(ctx, c)) }

// toStage lists the paths whose index entry "git add" changes.
func toStage(ctx context.Context, c call) ([]string, error) {
	if !c.args.Only("-A", "--all", "-u", "--update", "-f", "--force", "-v", "--verbose") {
		return nil, loss.ErrUnmeasurable
	}
	paths := c.pathspec(c.operands())
	paths.Optional = true
	if len(paths.Patterns) == 0 {
		paths.Dir = c.Root
	}
	changes, err := c.staging(ctx, paths)
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, change := range changes {
		if entry := change.staged; entry.Conflicted || entry.IntentToAdd || !c.same(change.want, entry.Blob) {
			changed = append(changed, change.name)
		}
	}
	if c.args.Has("-u", "--update") {
		return changed, nil
	}
	untracked, err := c.Untracked(ctx, paths, c.args.Has("-f", "--force"))
	return append(changed, untracked...), err
}

// toCommit lists the paths in which "git commit --all" will differ from HEAD.
func toCommit(ctx context.Context, c call) ([]string, error) {
	head, err := c.Head()
	if err != nil {
		return nil, err
	}
	changes, err := c.staging(ctx, git.Pathspec{Optional: true})
	var changed []string
	for _, change := range changes {
		if !c.same(change.want, head.Blob(change.name)) {
			changed = append(changed, change.name)
		}
	}
	for name := range head.NotInIndex() {
		changed = append(changed, name)
	}
	return changed, err
}

// staging returns the changes that staging makes to the tracked paths that match.
func (c call) staging(ctx context.Context, paths git.Pathspec) ([]change, error) {
	changes, err := c.tracked(ctx, paths)
	if err != nil {
		return nil, err
	}
	onDisk, err := c.onDisk(ctx, changes)
	if err != nil {
		return nil, err
	}
	above := newAncestry(c.Root)
	for i, change := range changes {
		switch entry := change.staged; {
		case entry.SkipWorktree || entry.AssumeUnchanged:
			changes[i].want = entry.Blob
		case entry.Mode == git.Submodule:
			if changes[i].want, err = c.submoduleHead(ctx, entry); err != nil {
				return nil, err
			}
		case above.obstacle(change.name) == "":
			changes[i].want = onDisk[i]
		}
	}
	return changes, nil
}

// submoduleHead returns the commit that a submodule has checked out, if any.
func (c call) submoduleHead(ctx context.Context, entry *git.Entry) (git.Blob, error) {
	at, found := git.At(c.Root + "/" + entry.Path)
	if !found {
		return entry.Blob, nil
	}
	submodule, err := c.tally.Git.Open(ctx, at)
	if err != nil {
		return git.Blob{}, err
	}
	head, err := submodule.Resolve(ctx, "HEAD")
	return git.Blob{Mode: git.Submodule, ID: head}, err
}
