package repo

import (
	"context"
	"slices"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// clean measures "git clean".
func clean(ctx context.Context, c call, d *damage) error {
	excludes, err := c.values("-e", "--exclude")
	if err != nil || !c.args.Only("-f", "--force", "-d", "-x", "-X", "-e", "--exclude", "-q", "--quiet") {
		return loss.ErrUnmeasurable
	}
	forces := slices.DeleteFunc(slices.Clone(c.args.Flags), func(flag argv.Flag) bool {
		return !c.args.Named(flag, "-f", "--force")
	})
	if len(forces) == 0 && c.Config.Bool("clean.requireforce", true) {
		return refusal("clean needs -f")
	}
	paths, err := c.WouldClean(ctx, git.Cleaning{
		Paths:        c.pathspec(c.operands()),
		Folders:      c.args.Has("-d"),
		AlsoIgnored:  c.args.Has("-x"),
		OnlyIgnored:  c.args.Has("-X"),
		Repositories: len(forces) > 1,
		Excludes:     excludes,
	})
	if err != nil {
		return err
	}
	for _, path := range paths {
		d.removeAll(path)
	}
	return nil
}
