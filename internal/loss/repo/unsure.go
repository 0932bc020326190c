package repo

import (
	"context"
	"maps"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// refChange is a ref that a step points at another commit.
type refChange struct {
	step         *effect.Step
	name         string
	was, becomes git.ID
}

// drop is an entry that takes a ref away from a commit.
type drop struct {
	*loss.Entry
	// unsure holds the earlier changes that may not have happened when it runs.
	unsure []refChange
}

// reliesOn reports whether a command runs only if an earlier one has done what was foreseen.
// A local failure is foreseen too, but a remote may refuse any push.
func (c call) reliesOn(earlier *effect.Step) bool {
	cmd := c.entry.Step.Command
	return earlier == c.entry.Step || cmd.Requires(earlier.Command) || earlier.Git.Verb != effect.GitPush && cmd.RunsAfter(earlier.Command)
}

func (c call) newDrop() drop {
	return drop{c.entry, slices.DeleteFunc(slices.Clone(c.changes), func(change refChange) bool { return c.reliesOn(change.step) })}
}

// holders returns the refs that keep their commits at the end of the line, whether or not the unsure changes happen.
func (s *state) holders(ctx context.Context, d drop) git.Refs {
	if len(d.unsure) == 0 {
		return s.refs
	}
	holders := maps.Clone(s.refs)
	for _, change := range slices.Backward(d.unsure) {
		if holders[change.name] != change.becomes {
			continue
		}
		d.Unknown |= loss.MayBeLess
		if delete(holders, change.name); change.was != "" && s.repo.Contains(ctx, change.becomes, change.was) {
			holders[change.name] = change.was
		}
	}
	return holders
}
