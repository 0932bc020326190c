package repo

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/blast"
	"shellfirm/internal/blast/loss"
	"shellfirm/internal/git"
)

const stashes blast.Unit = "stashes"

// stashRange returns which of so many stash entries a command drops.
type stashRange func(c call, entries int) (from, to int, err error)

// measure measures "git stash drop" or "git stash clear".
func (drops stashRange) measure(ctx context.Context, job blast.Job) (blast.Radius, error) {
	groups, err := byRepository(ctx, job)
	if err != nil {
		return blast.Radius{}, err
	}
	var dropped []git.Commit
	for _, group := range groups {
		entries, err := group[0].Stashes(ctx)
		if err != nil {
			return blast.Radius{}, err
		}
		for _, c := range group {
			from, to, err := drops(c, len(entries))
			if err != nil {
				return blast.Radius{}, err
			}
			dropped = append(dropped, entries[from:to]...)
			entries = slices.Delete(entries, from, to) // The next command counts from what is left.
		}
	}
	radius := blast.Radius{Detail: "Drops " + blast.Count(len(dropped), "stash"), Impact: blast.Impact{Count: len(dropped), Unit: stashes}}
	tally := loss.New(ctx, job)
	tally.LoseStashes(dropped)
	tally.Fill(&radius)
	return radius, nil
}

func allStashes(_ call, entries int) (from, to int, err error) { return 0, entries, nil }

func oneStash(c call, entries int) (from, to int, err error) {
	operands := c.operands()
	switch {
	case len(operands) > 1:
		return 0, 0, blast.ErrUnmeasurable
	case len(operands) == 1:
		number := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(operands[0], "refs/"), "stash@{"), "}")
		if from, err = strconv.Atoi(number); err != nil || from < 0 || from >= entries {
			return 0, 0, blast.ErrUnmeasurable
		}
	}
	return from, min(from+1, entries), nil
}
