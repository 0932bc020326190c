package report

import (
	"fmt"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/printable"
)

// ofGit words git commands of one verb. It gives nothing unless all were counted.
func ofGit(probe string, entries []*loss.Entry) (m Measurement) {
	var count loss.Count
	var sum loss.GitDetails
	var refusals, remotes []string
	for _, e := range entries {
		if e.Touched == nil {
			return m
		}
		count, sum.Created = count.Add(*e.Touched), max(sum.Created, e.Git.Created)
		sum.Branches, sum.Kept = appendNew(sum.Branches, e.Git.Branches...), appendNew(sum.Kept, e.Git.Kept...)
		if sum.Deleted, sum.Tags = append(sum.Deleted, e.Git.Deleted...), append(sum.Tags, e.Git.Tags...); len(e.Git.Tags) > 0 {
			remotes = appendNew(remotes, e.Git.Remote)
		}
		if e.Git.Refusal != 0 {
			refusals = appendNew(refusals, refusal(e.Git.Refusal))
		}
	}
	m.Impact = &Impact{Count: count.N, AtLeast: count.AtLeast}
	switch verb := entries[0].Step.Git.Verb; {
	case probe == "git-push-delete" && len(sum.Deleted) > 0:
		m.Detail, m.Impact = "Deletes "+branches("remote branch", sum.Deleted), &Impact{Count: len(sum.Deleted), Unit: "branches"}
	case probe == "git-force-push" && len(sum.Branches)+len(sum.Tags) > 0:
		m.forcePush(sum, remotes)
	case verb == effect.GitBranch && len(sum.Branches) > 0:
		m.Detail, m.Impact.Unit = "Deletes "+branches("branch", sum.Branches), "branches"
		if len(sum.Kept) > 0 {
			refusals = append(refusals, branches("branch", sum.Kept)+" missing or checked out")
		}
	default:
		action, noun, unit := gitWords(verb)
		if action == "" {
			return Measurement{}
		}
		m.Detail, m.Impact.Unit = action+" "+atLeast(count)+printable.Count(count.N, noun), unit
	}
	if sum.Created > 0 {
		m.Notes = append(m.Notes, "Also creates "+printable.Count(sum.Created, "missing file"))
	}
	for _, reason := range refusals {
		m.Notes = append(m.Notes, "Git will refuse: "+reason)
	}
	return m
}

func gitWords(verb effect.GitVerb) (action, noun, unit string) {
	switch verb {
	case effect.GitReset:
		return "Resets", "modified file", "files"
	case effect.GitNarrow:
		return "Deletes", "ignored file", "files"
	case effect.GitCheckout, effect.GitSwitch, effect.GitRestore, effect.GitAbort:
		return "Discards changes in", "file", "files"
	case effect.GitRemove:
		return "Deletes", "tracked file", "files"
	case effect.GitClean:
		return "Removes", "untracked file", "files"
	case effect.GitRemoveWorktree:
		return "Deletes a worktree with", "file", "files"
	case effect.GitAdd:
		return "Stages", "file", "files"
	case effect.GitCommit:
		return "Commits", "file", "files"
	case effect.GitDropStash, effect.GitClearStash:
		return "Drops", "stash", "stashes"
	case effect.GitFilterBranch:
		return "Rewrites", "commit", "commits"
	default:
		return "", "", ""
	}
}

func (m *Measurement) forcePush(sum loss.GitDetails, remotes []string) {
	const unrecorded = "Git keeps no record of a remote's tags, so what they overwrite is unknown."
	tags := printable.Count(len(sum.Tags), "tag") + " to " + abridge(remotes, len(remotes))
	if len(sum.Branches) == 0 {
		m.Detail, m.Notes, m.Impact = "Force-pushes "+tags, []string{unrecorded}, &Impact{Count: len(sum.Tags), Unit: "tags"}
		return
	}
	m.Detail = "Force-pushes " + printable.Count(m.Impact.Count, "commit") + " to " + abridge(sum.Branches, len(sum.Branches))
	if m.Impact.Unit = "commits"; len(sum.Tags) > 0 {
		m.Notes = []string{"Also force-pushes " + tags, unrecorded}
	}
}

func refusal(reason loss.Refusal) string {
	return [...]string{
		loss.NoMatch:              "a path matches no file that git knows",
		loss.CleanNeedsForce:      "clean needs -f",
		loss.ChangesNeedForce:     "files with uncommitted changes need -f",
		loss.FolderNeedsRecursion: "a folder needs -r",
		loss.OperationInProgress:  "a merge, rebase or similar is in progress",
	}[reason]
}

// branches words "branch 'a'" or "2 branches ('a', 'b')".
func branches(noun string, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "'" + name + "'"
	}
	if len(names) == 1 {
		return noun + " " + quoted[0]
	}
	return fmt.Sprintf("%d %ses (%s)", len(names), noun, abridge(quoted, len(quoted)))
}

func appendNew(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
