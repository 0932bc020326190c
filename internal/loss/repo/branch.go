package repo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/tally"
	"shellfirm/internal/sys/git"
)

const branches loss.Unit = "branches"

// namesShown is how many branches a detail line names.
const namesShown = 3

// branchDeletion is the effect of all the "git branch -D" commands of a job.
type branchDeletion struct {
	// named holds every branch that was asked for, and kept those that git will not delete.
	named, kept []string
	orphans     []git.Commit
}

// measureBranchDelete measures "git branch -D".
func measureBranchDelete(ctx context.Context, job loss.Job) (loss.Radius, error) {
	groups, err := byRepository(ctx, job)
	if err != nil {
		return loss.Radius{}, err
	}
	var effect branchDeletion
	for _, group := range groups {
		if err := effect.add(ctx, group); err != nil {
			return loss.Radius{}, err
		}
	}
	if len(effect.named) == 0 {
		return loss.Radius{}, loss.ErrUnmeasurable
	}
	radius := loss.Radius{
		Detail:      "Deletes " + nameBranches("branch", effect.named),
		Impact:      loss.Impact{Count: len(effect.named) - len(effect.kept), Unit: branches},
		RestsOnRefs: true,
	}
	losses := tally.New(ctx, job)
	losses.LoseCommits(effect.orphans)
	losses.Fill(&radius)
	if len(effect.kept) > 0 {
		noteRefusal(&radius, refusal(nameBranches("branch", effect.kept)+" missing or checked out"))
	}
	return radius, nil
}

func (effect *branchDeletion) add(ctx context.Context, group []call) error {
	refs, err := group[0].Refs(ctx)
	if err != nil {
		return err
	}
	var tips []git.ID
	seen, checkedOut := map[string]bool{}, group[0].CheckedOut()
	for _, c := range group {
		prefix := git.Heads
		if c.args.Has("-r", "--remotes") {
			prefix = git.Remotes
		}
		for _, name := range c.operands() {
			ref := prefix + name
			switch {
			case name == "-" || strings.Contains(name, "@{"):
				return loss.ErrUnmeasurable
			case seen[ref]:
				continue
			case refs[ref] == "", c.first && prefix == git.Heads && slices.Contains(checkedOut, name):
				effect.kept = append(effect.kept, name)
			default:
				tips = append(tips, refs[ref])
				delete(refs, ref)
			}
			seen[ref], effect.named = true, append(effect.named, name)
		}
	}
	orphans, err := group[0].orphans(ctx, tips, refs)
	effect.orphans = append(effect.orphans, orphans...)
	return err
}

// nameBranches words "branch 'a'" or "2 branches ('a', 'b')".
func nameBranches(noun string, names []string) string {
	if len(names) == 1 {
		return noun + " '" + names[0] + "'"
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "'" + name + "'"
	}
	return fmt.Sprintf("%d %ses (%s)", len(names), noun, abridge(quoted))
}

// abridge joins the first few names.
func abridge(names []string) string {
	if len(names) > namesShown {
		names = append(names[:namesShown:namesShown], "…")
	}
	return strings.Join(names, ", ")
}
