// Package tally works out what a command destroys for good.
//
// A file is recoverable when it is tracked and a commit holds its present
// content, in a repository that the same line leaves alone, or when git ignores
// it inside a rebuildable folder and it is not precious. Everything else is lost.
//
// One false "recoverable" is worse than any number of prompts, so a [Tally]
// makes that claim only when every question it asked was answered.
package tally

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

// patience is the share of the time in which a walk may wait for git. The rest
// is kept for the walk to finish its count if git hangs.
const patience = 0.8

// Tally adds up the losses of one job. It is safe for concurrent use, and
// keeps only a few names, and those of changed tracked files. The caller
// must give it each file once.
type Tally struct {
	job         loss.Job
	rebuildable rebuildable
	// removed holds the real paths of all that the line removes.
	removed []string
	// confines is a real path that holds every file, or "".
	confines string

	// asking ends the questions about single files, and ctx all the others.
	ctx, asking context.Context
	stopAsking  context.CancelFunc

	// incomplete is set when the numbers may be too low, and unproven when
	// they are right but something that they do not count may be lost.
	incomplete, unproven atomic.Bool

	lost fileSet

	mu               sync.Mutex
	repositories     map[git.Location]*repository
	commits, stashes []git.Commit
}

// New starts a tally, which [Tally.Fill] ends.
func New(ctx context.Context, job loss.Job) *Tally {
	t := &Tally{job: job, ctx: ctx, rebuildable: newRebuildable(job.Rebuildable), repositories: map[git.Location]*repository{}}
	t.asking, t.stopAsking = withPatience(ctx)
	folders := map[string]string{}
	for _, op := range job.Removals {
		switch {
		case op.Path != "":
			t.removed = append(t.removed, realPath(op.Path, folders))
		case op.Command.Elsewhere == "" && !measures(job, op):
			t.unproven.Store(true) // It may take the repository that the claim rests on.
		}
	}
	return t
}

// withPatience returns a context that ends somewhat before ctx.
func withPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		return context.WithTimeout(ctx, time.Duration(patience*float64(time.Until(deadline))))
	}
	return context.WithCancel(ctx)
}

// measures reports whether the job's probe will itself come across what op removes.
func measures(job loss.Job, op effect.Op) bool {
	return slices.ContainsFunc(job.Targets, func(target loss.Target) bool { return target.Command == op.Command })
}

// realPath resolves the links in a path, apart from a last one that no slash follows.
// It remembers folders, since the operands of a glob share theirs.
func realPath(path string, folders map[string]string) string {
	dir, name := filepath.Split(path)
	if _, known := folders[dir]; !known {
		folders[dir] = host.Physical(dir)
	}
	return filepath.Join(folders[dir], name)
}

// Lose counts a file, by its absolute path, whatever git holds.
func (t *Tally) Lose(path string) {
	dir, name := filepath.Split(path)
	t.lost.add(newFile(dir, name, ordinary))
}

// LoseCommits counts commits that nothing will hold any more.
func (t *Tally) LoseCommits(commits []git.Commit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.commits = append(t.commits, commits...)
}

// LoseStashes counts stash entries.
func (t *Tally) LoseStashes(stashes []git.Commit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stashes = append(t.stashes, stashes...)
}

// Doubt records that more may be lost than was counted, as when a folder
// cannot be read or a word is unknown.
func (t *Tally) Doubt() { t.incomplete.Store(true) }
