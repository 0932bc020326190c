package undo

import (
	"context"
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/git"
)

// countRecords returns how many commits and stashes a plan makes of the working
// tree. It is 0 if they may also take in ignored files, parts of files or the content of other commits.
func countRecords(plan effect.Plan) (n int) {
	for _, step := range plan.Steps {
		g := step.Git
		if g == nil {
			continue
		}
		if _, stopped := g.At.StoppedAt(); stopped || g.Args.Has("-p", "--patch", "-i", "--interactive") {
			return 0
		}
		switch g.Verb {
		case effect.GitCommit, "stash", "stash push", "stash save":
			if n++; g.Args.Has("--amend") || g.Verb != effect.GitCommit && g.Args.Has("-a", "--all") {
				return 0
			}
		case effect.GitAdd, effect.GitCheckout, effect.GitSwitch, effect.GitRemove:
			if g.Paths || g.Args.Has("-f", "--force") {
				return 0
			}
		default:
			return 0
		}
	}
	return n
}

// noteStaging adds the versions that a call has staged. Once someone else's staged
// version has been replaced, their edits are only in the working file, which is theirs from then on.
func (a *authorship) noteStaging(c *checkpoint, call openCall, now sight) {
	before := map[Path]git.ID{}
	for _, change := range c.Changed {
		before[change.Path] = change.Was.ID
	}
	for _, change := range now.Changed {
		file, was := c.Root+"/"+Path(change.Path), before[Path(change.Path)]
		isOwn, noted := a.Own[file]
		switch {
		case was == change.Staged.ID:
		case was != "" && was != change.Committed.ID && !slices.Contains(a.conversation.recorded, was):
			a.Own[file] = false
		case isOwn || !noted && slices.Contains(call.Own, file):
			a.Recorded = append(a.Recorded, change.Staged.ID)
		}
	}
}

// noteRecords adds the commits and stashes that a call has made, if they took in nothing of anyone else's.
func (a *authorship) noteRecords(ctx context.Context, c *checkpoint, call openCall, now sight) {
	if a == nil || a.Records == 0 || now.err != nil || len(a.Origins) > 0 || slices.Contains(slices.Collect(maps.Values(a.Own)), false) {
		return
	}
	if slices.ContainsFunc(c.Blobs, func(blob Content) bool { return !slices.Contains(a.conversation.recorded, blob.ID) }) {
		return
	}
	// Everyone else's unsaved files must still be unsaved. One that the call has changed is among a.Own.
	spared := map[Path]bool{}
	for _, file := range slices.Concat(call.Own, now.tracked, now.untracked) {
		spared[file] = true
	}
	if slices.ContainsFunc(c.Files, func(f File) bool { return f.exists() && !spared[f.Path] }) {
		return
	}
	made, err := now.repo.Commits(ctx, branchTips(now.refs), slices.Concat(branchTips(c.Refs), remoteTips(now.refs)))
	for _, stash := range now.stashes {
		if !slices.ContainsFunc(c.Stashes, func(old git.Commit) bool { return old.ID == stash.ID }) {
			made = append(made, stash)
		}
	}
	if err != nil || len(made) > a.Records {
		return
	}
	for _, commit := range made {
		a.Recorded = append(a.Recorded, commit.ID)
	}
}

func branchTips(refs git.Refs) (tips []git.ID) {
	for name, tip := range refs {
		if strings.HasPrefix(name, git.Heads) {
			tips = append(tips, tip)
		}
	}
	return tips
}
