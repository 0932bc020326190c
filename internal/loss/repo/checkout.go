package repo

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// checkout measures "git checkout" of paths, or of a branch by force.
func checkout(ctx context.Context, c call, d *damage) error {
	if !c.args.Only("-f", "--force", "-q", "--quiet", "-b", "-B", "-d", "--detach", "--progress", "--no-progress",
		"--overlay", "--no-overlay", "--no-track", "--no-recurse-submodules") {
		return loss.ErrUnmeasurable
	}
	revision, paths, err := c.splitCheckout(ctx)
	switch {
	case err != nil:
		return err
	case len(paths) == 0:
		return c.forceSwitch(ctx, d, revision, "-B")
	case c.args.Has("-b", "-B", "-d", "--detach"):
		return loss.ErrUnmeasurable
	}
	return copying{source: revision, paths: paths, overlay: c.overlay(true), restages: revision != ""}.apply(ctx, c, d)
}

// splitCheckout tells the revision from the paths. Without "--", git takes the
// first operand for a revision if it can.
func (c call) splitCheckout(ctx context.Context) (revision string, paths []string, err error) {
	operands := c.operands()
	switch {
	case len(operands) == 0 || c.args.Dashes == 0:
		return "", operands, nil
	case c.args.Dashes == 1:
		return operands[0], operands[1:], nil
	case c.args.Dashes > 1:
		return "", nil, loss.ErrUnmeasurable
	}
	revision = operands[0]
	if strings.HasPrefix(revision, ":") { // ":/TEXT" is a path unless a commit message matches it.
		if id, err := c.Resolve(ctx, revision); id != "" || err != nil {
			return "", nil, cmp.Or(err, loss.ErrUnmeasurable)
		}
		return "", operands, nil
	}
	if len(operands) == 1 {
		if revision, err = c.guessBranch(ctx, revision); err != nil {
			return "", nil, err
		}
	}
	_, err = c.object(ctx, revision, "tree")
	if errors.Is(err, loss.ErrUnmeasurable) && !mayBeRevision(revision) {
		return "", operands, nil
	}
	return revision, operands[1:], err
}

// mayBeRevision spots the spellings that only checkout itself can resolve:
// "A...B" and "REV:FOLDER".
func mayBeRevision(word string) bool {
	return strings.Contains(word, "...") || strings.Contains(word, ":")
}

// switchBranch measures "git switch --discard-changes".
func switchBranch(ctx context.Context, c call, d *damage) error {
	operands := c.operands()
	if len(operands) != 1 || !c.args.Only("-f", "--force", "--discard-changes", "-q", "--quiet", "-c", "--create",
		"-C", "--force-create", "-d", "--detach", "--progress", "--no-progress", "--no-track", "--no-recurse-submodules") {
		return loss.ErrUnmeasurable
	}
	if c.InProgress() {
		return refusal("a merge, rebase or similar is in progress")
	}
	return c.forceSwitch(ctx, d, operands[0], "-C", "--force-create")
}

// forceSwitch measures going to a revision, or staying if it is "", at the
// cost of all edits. The flags are those that name a branch to overwrite.
func (c call) forceSwitch(ctx context.Context, d *damage, revision string, overwriting ...string) error {
	branch, err := c.value(overwriting...)
	if err != nil {
		return err
	}
	if revision == "" && branch == "" {
		return c.resetToHead(ctx, d)
	}
	revision, err = c.guessBranch(ctx, cmp.Or(revision, "HEAD"))
	if err != nil {
		return err
	}
	return c.moveTo(ctx, d, revision, branch)
}

// guessBranch returns the remote branch that git would start a missing local
// branch from, or else the name itself.
func (c call) guessBranch(ctx context.Context, name string) (string, error) {
	if id, err := c.Resolve(ctx, name); id != "" || err != nil {
		return name, err
	}
	refs, err := c.Refs(ctx)
	var found []string
	for ref := range refs {
		rest, remote := strings.CutPrefix(ref, git.Remotes)
		if _, branch, _ := strings.Cut(rest, "/"); remote && branch == name {
			found = append(found, ref)
		}
	}
	switch len(found) {
	case 0:
		return name, err
	case 1:
		return found[0], nil
	}
	return "", loss.ErrUnmeasurable
}
