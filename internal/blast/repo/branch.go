package repo

import (
	"context"
	"strings"

	"shellfirm/internal/blast"
	"shellfirm/internal/blast/loss"
	"shellfirm/internal/git"
)

const branches blast.Unit = "branches"

// namesShown is how many branches a detail line names.
const namesShown = 3

// measureBranchDelete measures "git branch -D".
func measureBranchDelete(ctx context.Context, job blast.Job) (blast.Radius, error) {
	groups, err := byRepository(ctx, job)
	if err != nil {
		return blast.Radius{}, err
	}
	var names []string
	var orphans []git.Commit
	for _, group := range groups {
		deleted, lost, err := deleteBranches(ctx, group)
		if err != nil {
			return blast.Radius{}, err
		}
		names, orphans = append(names, deleted...), append(orphans, lost...)
	}
	radius := blast.Radius{Detail: "Deletes " + nameBranches("branch", names), Impact: blast.Impact{Count: len(names), Unit: branches}}
	tally := loss.New(ctx, job)
	tally.LoseCommits(orphans)
	tally.Fill(&radius)
	return radius, nil
}

func deleteBranches(ctx context.Context, group []call) (names []string, orphans []git.Commit, err error) {
	refs, err := group[0].Refs(ctx)
	if err != nil {
		return nil, nil, err
	}
	var tips []git.ID
	for _, c := range group {
		prefix := git.Heads
		if c.args.Has("-r", "--remotes") {
			prefix = git.Remotes
		}
		for _, name := range c.operands() {
			if name == "-" || strings.Contains(name, "@{") {
				return nil, nil, blast.ErrUnmeasurable
			}
			if tip, exists := refs[prefix+name]; exists && prefix+name != git.Heads+c.Branch() {
				names, tips = append(names, name), append(tips, tip)
				delete(refs, prefix+name)
			}
		}
	}
	if len(names) == 0 {
		return nil, nil, blast.ErrUnmeasurable
	}
	orphans, err = group[0].orphans(ctx, tips, refs)
	return names, orphans, err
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
	return blast.Count(len(names), noun) + " (" + abridge(quoted) + ")"
}

// abridge joins the first few names.
func abridge(names []string) string {
	if len(names) > namesShown {
		names = append(names[:namesShown:namesShown], "…")
	}
	return strings.Join(names, ", ")
}
