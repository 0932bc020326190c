// Package repo measures git commands: the files that they overwrite or remove,
// the commits that they send, and what of it is lost.
//
// It takes the commands of a line in order, and keeps the refs, HEAD and stash
// of each repository as they leave them (state.go). A commit is lost when no ref
// reaches it after the last one. Working files are compared as they are now.
// Where a flag, a variable or an earlier command is beyond that, there is no
// number.
//
// What a command counts:
//
//   - reset, checkout, switch, restore, rm, clean and "worktree remove": the files
//     whose content or mode changes or that are removed, and those whose staged
//     version is the only copy of a change. A missing file that comes back is not counted.
//   - An abort, or the choice of a side in a conflict: the files edited since git stopped.
//   - A forced push: the commits that no branch of the remote has, or else the tags.
//   - A deletion of branches or stashes: those.
//
// The reflog does not count as holding a commit, and a dropped stash is always lost.
// A push is measured from the remote-tracking refs, with no network. Git keeps no
// record of a remote's tags, so what a forced tag overwrites is not counted.
package repo

import (
	"context"
	"errors"
	"os"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/git"
)

// maxCalls bounds the commands of one line. Each may start git, so more would only wait for the deadline.
const maxCalls = 200

// Measurer measures the git commands.
var Measurer = loss.Measurer{Scope: scope, Local: measure}

// verb is how one subcommand is measured.
type verb struct {
	apply func(call, context.Context) error
	// reads is what it must find as it is now, or as the commands that were applied leave it.
	reads effect.GitParts
	// onlyCounts is set when it is measured only for a rule that reports it.
	onlyCounts bool
}

func verbOf(name effect.GitVerb) verb {
	const tree = effect.GitFiles | effect.GitRefs
	switch name {
	case effect.GitReset:
		return verb{apply: call.reset, reads: tree}
	case effect.GitCheckout:
		return verb{apply: call.checkout, reads: tree}
	case effect.GitSwitch:
		return verb{apply: call.switchBranch, reads: tree}
	case effect.GitRestore:
		return verb{apply: call.restore, reads: tree}
	case effect.GitRemove:
		return verb{apply: call.remove, reads: tree}
	case effect.GitRemoveWorktree:
		return verb{apply: call.removeWorktree, reads: tree}
	case effect.GitClean:
		return verb{apply: call.clean, reads: effect.GitFiles}
	case effect.GitAbort:
		return verb{apply: call.abort, reads: tree}
	case effect.GitNarrow:
		return verb{apply: call.narrowCheckout, reads: effect.GitFiles}
	case effect.GitBranch:
		return verb{apply: call.branch}
	case effect.GitTag:
		return verb{apply: call.tag}
	case effect.GitUpdateRef:
		return verb{apply: call.updateRef}
	case effect.GitPush:
		return verb{apply: call.push, reads: effect.GitRefs | effect.GitRemotes}
	case effect.GitDropStash, effect.GitClearStash:
		return verb{apply: call.dropStashes, reads: effect.GitStash}
	case effect.GitFilterBranch:
		return verb{call.filterBranch, effect.GitRefs, true}
	case effect.GitAdd:
		return verb{call.add, tree, true}
	case effect.GitCommit:
		return verb{call.commitAll, tree, true}
	}
	return verb{}
}

func scope(_ disk.View, subject *loss.Subject) loss.Scope {
	switch subject.Probe {
	case "git-push-delete", "git-branch-delete", "git-stash-drop":
		return loss.Resource
	case "git-checkout", "git-restore", "git-rm", "git-clean":
		target := subject.Targets[0]
		if files := target.Args.Operands[max(target.Args.Dashes, 0):]; len(subject.Targets) == 1 && len(files) == 1 {
			if info, err := os.Lstat(target.Step.Command.Path(files[0])); err == nil && !info.IsDir() {
				return loss.Resource
			}
		}
		return loss.Project
	case "git-reset", "git-switch", "git-worktree-remove", "git-force-push", "git-stash-clear", "git-filter-branch",
		"git-abort", "git-sparse-checkout", "git-add", "git-commit":
		return loss.Project
	}
	return 0
}

// simulation is the progress through one line.
type simulation struct {
	tally *loss.Tally
	// states holds each repository by its common folder.
	states map[string]*state
	// stale is what commands in unknown repositories may have changed.
	stale effect.GitParts
	// counted holds, for each verb, the paths and commits that it has counted.
	counted map[effect.GitVerb]map[string]bool
	// preceded is set once a step has changed a file or a repository.
	preceded bool
	calls    int
}

func measure(ctx context.Context, tally *loss.Tally) []*loss.Entry {
	s := &simulation{tally: tally, states: map[string]*state{}, counted: map[effect.GitVerb]map[string]bool{}}
	reported := tally.Reported()
	var entries []*loss.Entry
	for _, step := range tally.Plan.Steps {
		if g := step.Git; g != nil && step.Command.Elsewhere == "" {
			v, followed := verbOf(g.Verb), false
			if v.apply != nil && (reported[step] || !v.onlyCounts && (!step.Opaque || g.Verb == effect.GitAbort || g.Verb == effect.GitNarrow)) {
				entry := s.measureStep(ctx, step, v)
				entries, followed = append(entries, entry), !entry.Unknown.Has(loss.Unmeasured|loss.Outdated|loss.Opaque)
			}
			switch {
			case followed && !step.Opaque, s.follows(step):
			case g.At == git.Location{} || !staysAt(tally.Paths, step.Command, g.At):
				s.stale |= g.Changes
			default:
				s.stateOf(g.At).stale |= g.Changes
			}
		}
		s.preceded = s.preceded || step.Git != nil || len(step.Files) > 0
	}
	for _, state := range s.states {
		for _, step := range state.recordedBy {
			state.stale |= step.Git.Changes
		}
		state.findLostCommits(ctx, s.stale)
	}
	for _, entry := range entries {
		if at := entry.Step.Git.At; tally.ForUndo {
			entry.Git.RefsAfter = s.stateOf(at).pointers(at, s.stale)
		}
	}
	return entries
}

func (s *simulation) measureStep(ctx context.Context, step *effect.Step, v verb) *loss.Entry {
	entry := &loss.Entry{Step: step, Git: &loss.GitDetails{Writes: map[string]git.ID{}}, Touched: &loss.Count{}}
	if step.Git.Scratch {
		return entry
	}
	c, err := s.open(ctx, entry)
	if err != nil {
		return unmeasured(entry)
	}
	stale, moved := s.stale|c.stale|c.outdated(), (c.leftRevision || c.stashedBy != nil && len(step.Git.Args.Operands) > 0) && v.reads&effect.GitFiles != 0 && step.Git.Verb != effect.GitClean
	if c.switchedBy != nil && !c.reliesOn(c.switchedBy) && v.reads&effect.GitRefs != 0 { // It may run on another branch.
		entry.Unknown |= loss.MayBeMore | loss.MayBeLess
	}
	if err = v.apply(c, ctx); errors.Is(err, git.ErrNoMatch) {
		err = loss.NoMatch
	}
	switch refusal, refused := errors.AsType[loss.Refusal](err); {
	case refused: // A forecast of an error is no proof that nothing is lost.
		entry.Git.Refusal, entry.Unknown = refusal, entry.Unknown|loss.Unproven
		if s.preceded {
			entry.Unknown |= loss.MayBeMore
		}
	case err != nil:
		return unmeasured(entry)
	default:
		c.countFiles(ctx)
	}
	if step.Command.Unordered && len(entry.Lost.Refs)+len(entry.Lost.Stashes) > 0 { // In a loop it may go on to drop more.
		entry.Unknown |= loss.MayBeMore | loss.MayBeLess
	}
	if stale&v.reads != 0 {
		entry.Unknown |= loss.Outdated
	}
	if (c.unstaged || c.committed) && copiesFiles(step.Git) { // The most that it can lose is known, but not what it touches.
		entry.Unknown, moved = entry.Unknown|loss.MayBeLess, true
	}
	// After a move to another commit the losses are still right, but other files are touched.
	if stale&v.reads != 0 || moved || entry.Touched.AtLeast && entry.Touched.N == 0 {
		entry.Touched = nil
	}
	return entry
}

// unmeasured gives up on an entry. A push that forces nothing is then only opaque.
func unmeasured(entry *loss.Entry) *loss.Entry {
	entry.Touched, entry.Lost, entry.Unknown = nil, loss.Losses{}, loss.Unmeasured
	if g := entry.Step.Git; g.Verb == effect.GitPush && !g.MayOverwrite() {
		entry.Unknown = loss.Opaque
	}
	return entry
}
