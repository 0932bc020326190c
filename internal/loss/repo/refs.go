package repo

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// branch measures a "git branch" that deletes, renames or sets a branch.
func (c call) branch(ctx context.Context) error {
	names := c.operands()
	if _, err := c.Refs(ctx); err != nil || slices.ContainsFunc(names, func(name string) bool { return name == "-" || strings.Contains(name, "@{") }) {
		return loss.ErrUnmeasurable
	}
	forced := c.args.Has("-f", "--force", "-D", "-M", "-C")
	switch {
	case c.args.Has("-d", "-D", "--delete"):
		return c.deleteBranches(ctx, forced)
	case c.args.Has("-u", "--set-upstream-to", "--unset-upstream", "--edit-description"):
		c.entry.Unknown |= loss.Opaque
		return nil
	case len(names) > 2:
		return loss.ErrUnmeasurable
	case c.args.Has("-m", "-M", "--move", "-c", "-C", "--copy"):
		names = append([]string{c.Branch()}, names...)
		return c.renameBranch(names[len(names)-2], names[len(names)-1], forced)
	case c.isCheckedOut(names[0]):
		return loss.ErrUnmeasurable
	}
	return c.create(ctx, git.Heads+names[0], names[1:], forced)
}

func (c call) isCheckedOut(branch string) bool {
	return slices.Contains(slices.Collect(maps.Values(c.checkedOut)), branch)
}

// create points a new ref at a revision or else at HEAD. Only by force does it move one that exists.
func (c call) create(ctx context.Context, ref string, revision []string, forced bool) error {
	id, err := c.commit(ctx, append(revision, "HEAD")[0])
	if err == nil && (forced || c.refs[ref] == "") {
		c.setRef(ref, id)
	}
	return err
}

func (c call) renameBranch(from, to string, forced bool) error {
	id := c.refs[git.Heads+from]
	if from == to {
		return nil
	}
	if id == "" || c.isCheckedOut(to) || !forced && c.refs[git.Heads+to] != "" {
		return loss.ErrUnmeasurable
	}
	c.setRef(git.Heads+to, id)
	if c.args.Has("-m", "-M", "--move") {
		c.setRef(git.Heads+from, "")
		for dir, branch := range c.checkedOut {
			if branch == from {
				c.checkedOut[dir] = to
			}
		}
	}
	return nil
}

func (c call) deleteBranches(ctx context.Context, forced bool) error {
	prefix, details := git.Heads, c.entry.Git
	if c.args.Has("-r", "--remotes") {
		prefix, forced = git.Remotes, true
	}
	for _, name := range c.operands() {
		if !c.firstCount(prefix + name) {
			continue
		}
		deletes := c.refs[prefix+name] != "" && (prefix != git.Heads || !c.isCheckedOut(name))
		if deletes && !forced {
			upstream := c.Config.Tracking(c.Config.Get("branch."+name+".remote"), c.Config.Get("branch."+name+".merge"))
			unmerged, err := c.Commits(ctx, []git.ID{c.refs[prefix+name]}, []git.ID{cmp.Or(c.refs[upstream], c.refs[c.headRef()])})
			if err != nil {
				return err
			}
			deletes = len(unmerged) == 0
		}
		if details.Branches = append(details.Branches, name); deletes {
			c.entry.Touched.N++
			c.setRef(prefix+name, "")
		} else {
			delete(c.counted, prefix+name)
			details.Kept, c.entry.Unknown = append(details.Kept, name), c.entry.Unknown|loss.Unproven
		}
	}
	return nil
}

// tag measures a "git tag" that deletes or sets a tag.
func (c call) tag(ctx context.Context) error {
	names := c.operands()
	switch _, err := c.Refs(ctx); {
	case err != nil || c.args.Has("-v", "--verify", "-n"):
		return err
	case c.args.Has("-d", "--delete"):
		for _, name := range names {
			c.setRef(git.Tags+name, "")
		}
		return nil
	}
	return c.create(ctx, git.Tags+names[0], names[1:], c.args.Has("-f", "--force"))
}

// updateRef measures "git update-ref REF NEW" and "git update-ref -d REF".
func (c call) updateRef(ctx context.Context) error {
	names, deletes := c.operands(), c.args.Has("-d")
	if _, err := c.Refs(ctx); err != nil || !c.args.Only("-d", "-m") || deletes != (len(names) == 1) || len(names) == 0 || len(names) > 2 {
		return loss.ErrUnmeasurable
	}
	ref := names[0]
	if ref == "HEAD" {
		ref = c.headRef()
	}
	if ref == git.StashRef || ref == c.headRef() {
		c.entry.Unknown |= loss.Opaque // The stash's reflog goes too, and HEAD no longer fits the files.
	}
	if deletes {
		c.setRef(ref, "")
		return nil
	}
	return c.create(ctx, ref, names[1:], true)
}
