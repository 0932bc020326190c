package repo

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/tally"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/printable"
)

const stashes loss.Unit = "stashes"

// stashRange returns which of so many stash entries a command drops.
type stashRange func(c call, entries int) (from, to int, err error)

// measure measures "git stash drop" or "git stash clear".
func (drops stashRange) measure(ctx context.Context, job loss.Job) (loss.Radius, error) {
	groups, err := byRepository(ctx, job)
	if err != nil {
		return loss.Radius{}, err
	}
	var dropped []git.Commit
	for _, group := range groups {
		entries, err := group[0].Stashes(ctx)
		if err != nil {
			return loss.Radius{}, err
		}
		for _, c := range group {
			from, to, err := drops(c, len(entries))
			if err != nil {
				return loss.Radius{}, err
			}
			dropped = append(dropped, entries[from:to]...)
			entries = slices.Delete(entries, from, to) // The next command counts from what is left.
		}
	}
	radius := loss.Radius{Detail: "Drops " + printable.Count(len(dropped), "stash"), Impact: loss.Impact{Count: len(dropped), Unit: stashes}}
	losses := tally.New(ctx, job)
	losses.LoseStashes(dropped)
	losses.Fill(&radius)
	return radius, nil
}

func allStashes(_ call, entries int) (from, to int, err error) { return 0, entries, nil }

func oneStash(c call, entries int) (from, to int, err error) {
	operands := c.operands()
	switch {
	case len(operands) > 1:
		return 0, 0, loss.ErrUnmeasurable
	case len(operands) == 1:
		number := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(operands[0], "refs/"), "stash@{"), "}")
		if from, err = strconv.Atoi(number); err != nil || from < 0 || from >= entries {
			return 0, 0, loss.ErrUnmeasurable
		}
	}
	return from, min(from+1, entries), nil
}
