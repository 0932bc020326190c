package repo

import (
	"cmp"
	"context"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// restore measures "git restore" of working files.
func (c call) restore(ctx context.Context) error {
	if c.args.Has("--ours", "--theirs") {
		return c.takeSide(ctx)
	}
	source, err := c.value("-s", "--source")
	if err != nil || len(c.args.Operands) == 0 || !c.args.Only("-s", "--source", "-S", "--staged", "-W", "--worktree",
		"-q", "--quiet", "--progress", "--no-progress", "--overlay", "--no-overlay", "--no-recurse-submodules") {
		return loss.ErrUnmeasurable
	}
	staged := c.args.Has("-S", "--staged")
	if staged {
		source = cmp.Or(source, "HEAD")
	}
	return copying{source: source, paths: c.operands(), overlay: c.overlay(false), restages: staged}.apply(ctx, c)
}

func (c call) overlay(byDefault bool) bool {
	if flag, given := c.args.Last("--overlay", "--no-overlay"); given {
		return c.args.Named(flag, "--overlay")
	}
	return byDefault
}

// copying is a checkout or restore of paths.
type copying struct {
	// source is a revision, or "" for the index.
	source string
	paths  []string
	// overlay keeps the tracked files that the source lacks.
	overlay  bool
	restages bool
}

func (p copying) apply(ctx context.Context, c call) error {
	if p.source == "" && c.unstaged { // Any entry of the index may be that of HEAD by now.
		p.source, p.overlay, p.restages = "HEAD", false, true
	}
	index, err := c.Index()
	if err != nil {
		return err
	}
	matched, tree, err := p.match(ctx, c)
	if err != nil {
		return err
	}
	changes := make([]change, 0, len(matched))
	for _, name := range matched {
		entry, version := index.Entry(name), tree.Blob(name)
		if p.source == "" && entry != nil {
			version = entry.Blob
		}
		switch {
		case entry == nil:
		case entry.Conflicted && (p.source == "" || version == git.Blob{}):
			return loss.ErrUnmeasurable
		case entry.SkipWorktree && (version == entry.Blob || version == git.Blob{}):
			continue
		}
		changes = append(changes, change{name, entry, version})
	}
	if len(changes) < len(matched) && len(p.paths) > 1 {
		return loss.ErrUnmeasurable // Git refuses if one path matches only skip-worktree files.
	}
	return c.rewrite(ctx, changes, p.restages)
}

// match returns the paths that are copied or removed, and the source's files.
func (p copying) match(ctx context.Context, c call) (matched []string, tree git.Tree, err error) {
	var source git.ID
	if p.source != "" {
		if source, err = c.object(ctx, p.source, "tree"); err != nil {
			return nil, tree, err
		}
	}
	if tree, err = c.Tree(ctx, source); err != nil {
		return nil, tree, err
	}
	if p.overlay && source != "" {
		matched, err = c.InTree(ctx, c.pathspec(p.paths), source)
	} else {
		matched, err = c.Tracked(ctx, c.pathspec(p.paths), source)
	}
	return matched, tree, err
}
