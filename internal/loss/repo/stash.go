package repo

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
)

// dropStashes measures "git stash drop" and "git stash clear".
func (c call) dropStashes(ctx context.Context) (err error) {
	if c.stashes == nil {
		entries, err := c.Stashes(ctx)
		if err != nil {
			return err
		}
		c.stashes = &entries
	}
	entries, operands := *c.stashes, c.operands()
	from, to := 0, min(1, len(entries))
	switch {
	case c.entry.Step.Git.Verb == effect.GitClearStash:
		to = len(entries)
	case len(operands) > 1:
		return loss.ErrUnmeasurable
	case len(operands) == 1:
		number := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(operands[0], "refs/"), "stash@{"), "}")
		if from, err = strconv.Atoi(number); err != nil || from < 0 || from >= len(entries) {
			return loss.ErrUnmeasurable
		}
		to = from + 1
	}
	c.entry.Touched.N, c.entry.Lost.Stashes = to-from, slices.Clone(entries[from:to])
	*c.stashes = slices.Delete(entries, from, to) // The next command counts from what is left.
	return nil
}

// isPlainStash reports whether a command is a "git stash" after which the working tree has no edits to lose.
func isPlainStash(g *effect.Git) bool {
	return (g.Verb == "stash save" || (g.Verb == "stash" || g.Verb == "stash push") && len(g.Args.Operands) == 0) &&
		g.Args.Only("-u", "--include-untracked", "-m", "--message", "-q", "--quiet")
}

// isPutAway reports whether an earlier stash or commit is sure to have taken a file's changes, by its real path.
func (c call) isPutAway(file string) bool {
	name, inside := strings.CutPrefix(file, c.Root+"/")
	if !inside || !c.stashed && !c.committed {
		return false
	}
	index, _ := c.Index() // Without it the file counts as untracked.
	if entry := index.Entry(name); entry != nil {
		return !entry.AssumeUnchanged && !entry.SkipWorktree && !c.IsConverted(name)
	}
	ignored, err := c.Ignored(name)
	return c.stashed && c.stashedBy.Git.Args.Has("-u", "--include-untracked") && !ignored && err == nil
}
