package repo

import (
	"cmp"
	"context"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// filterBranch measures "git filter-branch".
func (c call) filterBranch(ctx context.Context) error {
	commits, err := c.filtered(ctx)
	var rewritten []string
	for _, commit := range commits {
		rewritten = append(rewritten, string(commit.ID))
	}
	return c.countAll(rewritten, err)
}

// filtered returns the commits that filter-branch goes through.
func (c call) filtered(ctx context.Context) ([]git.Commit, error) {
	if c.args.Has("--subdirectory-filter") { // It skips the commits that leave the folder alone.
		return nil, loss.ErrUnmeasurable
	}
	revisions := c.operands()
	if len(revisions) == 0 {
		revisions = []string{"HEAD"}
	}
	refs, err := c.Refs(ctx)
	if err != nil {
		return nil, err
	}
	var tips, others []git.ID
	for _, revision := range revisions {
		if prefix, isSet := refSet(revision); isSet {
			for name, id := range refs {
				if strings.HasPrefix(name, prefix) {
					tips = append(tips, id)
				}
			}
			continue
		}
		if from, to, isRange := strings.Cut(revision, ".."); isRange {
			base, err := c.commit(ctx, cmp.Or(from, "HEAD"))
			if err != nil {
				return nil, err
			}
			others, revision = append(others, base), cmp.Or(to, "HEAD")
		}
		tip, err := c.commit(ctx, revision)
		if err != nil {
			return nil, err
		}
		tips = append(tips, tip)
	}
	return c.Commits(ctx, tips, others)
}

// refSet returns what the names of the refs that an option selects start with.
func refSet(option string) (prefix string, ok bool) {
	switch option {
	case "--all":
		return "refs/", true
	case "--branches":
		return git.Heads, true
	case "--tags":
		return git.Tags, true
	}
	return "", false
}
