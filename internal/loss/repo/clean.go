package repo

import (
	"context"
	"slices"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// clean measures "git clean".
func (c call) clean(ctx context.Context) error {
	excludes := c.args.Values("-e", "--exclude")
	if c.Root == "" || slices.ContainsFunc(excludes, func(word shell.Word) bool { return !word.Known() }) || !c.args.Only("-f", "--force", "-d", "-x", "-X", "-e", "--exclude", "-q", "--quiet",
		"-n", "--dry-run", "--no-dry-run") || c.args.Has("-n", "--dry-run") {
		return loss.ErrUnmeasurable
	}
	forces := slices.DeleteFunc(slices.Clone(c.args.Flags), func(flag argv.Flag) bool {
		return !c.args.Named(flag, "-f", "--force")
	})
	if len(forces) == 0 && c.Config.Bool("clean.requireforce", true) {
		return loss.CleanNeedsForce
	}
	// Without -d it spares a folder that has no tracked file left.
	if c.changedIgnores || c.changedIndex && !c.args.Has("-d") {
		c.entry.Unknown |= loss.MayBeMore | loss.MayBeLess
	}
	paths, err := c.WouldClean(ctx, git.Cleaning{
		Paths:        c.pathspec(c.operands()),
		Folders:      c.args.Has("-d"),
		AlsoIgnored:  c.args.Has("-x"),
		OnlyIgnored:  c.args.Has("-X"),
		Repositories: len(forces) > 1,
		Excludes:     shell.Texts(excludes),
	})
	if err != nil {
		return err
	}
	for _, path := range paths {
		c.files.removeAll(path)
	}
	return nil
}
