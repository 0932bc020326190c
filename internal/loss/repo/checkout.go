package repo

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// checkout measures "git checkout" of paths or of a branch.
func (c call) checkout(ctx context.Context) error {
	if c.args.Has("--ours", "--theirs", "-2", "-3") {
		return c.takeSide(ctx)
	}
	if !c.args.Only("-f", "--force", "-q", "--quiet", "-b", "-B", "-d", "--detach", "--progress", "--no-progress",
		"--overlay", "--no-overlay", "--no-track", "--no-recurse-submodules") {
		return loss.ErrUnmeasurable
	}
	revision, paths, err := c.splitCheckout(ctx)
	switch {
	case err != nil:
		return err
	case len(paths) == 0:
		return c.goTo(ctx, revision)
	case c.args.Has("-b", "-B", "-d", "--detach"):
		return loss.ErrUnmeasurable
	}
	return copying{source: revision, paths: paths, overlay: c.overlay(true), restages: revision != ""}.apply(ctx, c)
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
	guessed := revision
	if len(operands) == 1 {
		if guessed, err = c.guessBranch(ctx, revision); err != nil {
			return "", nil, err
		}
	}
	_, err = c.object(ctx, guessed, "tree")
	// Only checkout itself can resolve "A...B" and "REV:FOLDER".
	if errors.Is(err, loss.ErrUnmeasurable) && !strings.Contains(revision, "...") && !strings.Contains(revision, ":") {
		return "", operands, nil
	}
	return revision, operands[1:], err
}

// switchBranch measures "git switch".
func (c call) switchBranch(ctx context.Context) error {
	operands := c.operands()
	if len(operands) > 1 || len(operands) == 0 && !c.args.Has("-c", "--create", "-C", "--force-create", "-d", "--detach") ||
		!c.args.Only("-f", "--force", "--discard-changes", "-q", "--quiet", "-c", "--create",
			"-C", "--force-create", "-d", "--detach", "--progress", "--no-progress", "--no-track", "--no-recurse-submodules") {
		return loss.ErrUnmeasurable
	}
	if _, stopped := c.StoppedAt(); stopped {
		return loss.OperationInProgress
	}
	return c.goTo(ctx, append(operands, "")[0])
}

// goTo measures moving HEAD and the files to a revision, or staying if it is "".
func (c call) goTo(ctx context.Context, revision string) error {
	forced := c.args.Has("-f", "--force", "--discard-changes")
	branch, err := c.value("-b", "-B", "-c", "--create", "-C", "--force-create")
	switch {
	case err != nil || revision == "" && branch == "" && !forced && !c.args.Has("-d", "--detach"):
		return err
	case revision == "" && branch == "" && !c.args.Has("-d", "--detach"):
		return c.resetToHead(ctx)
	}
	start, err := c.guessBranch(ctx, cmp.Or(revision, "HEAD"))
	if err != nil {
		return err
	}
	target, err := c.commit(ctx, start)
	if _, failure := c.Refs(ctx); err != nil || failure != nil {
		return cmp.Or(err, failure)
	}
	switch exists := c.refs[git.Heads+branch] != ""; {
	case exists && !c.args.Has("-B", "-C", "--force-create"):
		return loss.ErrUnmeasurable
	case branch != "" || c.args.Has("-d", "--detach"):
	case start != revision || c.refs[git.Heads+revision] != "":
		branch = revision
		target = cmp.Or(c.refs[git.Heads+branch], target)
	case revision == "HEAD" || revision == "@":
		branch = c.Branch()
	case revision == "-" || strings.HasPrefix(revision, "@{-"): // It may be a branch, whose name is not known here.
		c.stale |= effect.GitRefs
	case c.entry.Step.Git.Verb == effect.GitSwitch:
		return loss.ErrUnmeasurable // It leaves a branch only when told to.
	}
	if branch != "" && branch != c.Branch() && c.isCheckedOut(branch) {
		return loss.ErrUnmeasurable
	}
	// A new branch at HEAD leaves the files alone, even with --discard-changes.
	if err := c.moveFiles(ctx, target, forced && (revision != "" || c.entry.Step.Git.Verb != effect.GitSwitch)); err != nil {
		return err
	}
	if c.Branch() == "" {
		c.setRef(c.headRef(), "")
	}
	c.checkedOut[c.GitDir], c.movedRefs, c.switchedBy = branch, true, c.entry.Step
	c.setRef(c.headRef(), target)
	return nil
}

// moveFiles measures making the files those of a commit, by force or with the edits carried over.
func (c call) moveFiles(ctx context.Context, target git.ID, forced bool) error {
	moves := target != c.refs[c.headRef()]
	if !forced && !moves {
		return nil
	}
	tree, err := c.Tree(ctx, target)
	switch {
	case err != nil:
	case forced:
		err = c.resetFiles(ctx, tree)
	default:
		err = c.carryEdits(ctx, tree)
	}
	c.leftRevision, c.changedIndex = c.leftRevision || moves, true
	return err
}

// carryEdits measures an unforced switch. Git overwrites only the ignored files
// that are in its way, and refuses if any other work is.
func (c call) carryEdits(ctx context.Context, tree git.Tree) error {
	index, err := c.Index()
	head, headErr := c.Head()
	if err != nil || headErr != nil || c.leftRevision {
		return cmp.Or(err, headErr, loss.ErrUnmeasurable)
	}
	for _, entry := range index {
		if was := head.Blob(entry.Path); tree.Blob(entry.Path) != was {
			if entry.Blob != was || c.edited(entry) {
				c.entry.Unknown |= loss.Opaque
			} else if c.IsConverted(entry.Path) {
				c.files.touched[c.Root+"/"+entry.Path] = true
			}
			c.changedIgnores = c.changedIgnores || loss.MayHoldIgnores(path.Base(entry.Path))
		}
	}
	var added []change
	for name, want := range tree.NotInIndex() {
		if was := head.Blob(name); was == (git.Blob{}) {
			added = append(added, change{name: name, want: want})
		} else if was != want {
			c.entry.Unknown |= loss.Opaque
		}
	}
	if c.untrackedInTheWay(tree) {
		c.entry.Unknown |= loss.Opaque | loss.MayBeLess
	}
	return c.rewrite(ctx, added, false)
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
