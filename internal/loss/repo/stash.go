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
