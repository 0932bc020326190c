package tally

import (
	"cmp"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
)

// namesShown is how many names of each kind the loss line gives.
const namesShown = 3

// kind is the losses of one kind: files, commits or stashes.
type kind struct {
	noun  string
	count int
	names []string
}

// Fill ends the tally and writes its result into a radius whose
// Impact.AtLeast is already set. No other call may run beside it.
//
// Impact.Unrecoverable is the number of lost files or, when there is none, of
// lost commits and stashes. So it is zero only when nothing is lost.
func (t *Tally) Fill(radius *loss.Radius) {
	defer t.stopAsking()
	t.settle()

	partial := t.incomplete.Load() || radius.Impact.AtLeast
	var phrases, sample []string
	for _, k := range []kind{t.lostFiles(), history("commit", t.commits), history("stash", t.stashes)} {
		if k.count > 0 {
			phrases = append(phrases, k.phrase())
			sample = append(sample, k.names...)
		}
	}
	radius.Impact.Sample = sample[:min(len(sample), sampleSize)]

	lost := cmp.Or(t.lost.count, len(t.commits)+len(t.stashes))
	if !partial || radius.Impact.AtLeast && lost > 0 {
		radius.Impact.Unrecoverable = &lost
	}
	switch {
	case lost > 0 && partial:
		radius.Loss = "Cannot be recovered: at least " + strings.Join(phrases, ", ")
	case lost > 0:
		radius.Loss = "Cannot be recovered: " + strings.Join(phrases, ", ")
	case !partial && !t.unproven.Load():
		radius.Loss = "Recoverable: everything is committed or can be rebuilt"
		radius.Recoverable = true
	}
}

// lostFiles names files from the working directory when they are inside it.
func (t *Tally) lostFiles() kind {
	files := kind{noun: "file", count: t.lost.count}
	here := host.Physical(t.job.Host.Dir)
	for _, lost := range t.lost.sample {
		files.names = append(files.names, strings.TrimPrefix(lost.path(), here+"/"))
	}
	return files
}

func history(noun string, commits []git.Commit) kind {
	return kind{noun, len(commits), Sample(commits)}
}

// Sample names the first few of some lost commits.
func Sample(commits []git.Commit) []string {
	var names []string
	for _, commit := range commits[:min(len(commits), sampleSize)] {
		names = append(names, commit.String())
	}
	return names
}

// phrase words the losses: "2 files (a, b)", "9 files (a, b, c, …)".
func (k kind) phrase() string {
	names := slices.Clone(k.names[:min(len(k.names), namesShown)])
	if k.count > len(names) {
		names = append(names, "…")
	}
	return printable.Count(k.count, k.noun) + " (" + strings.Join(names, ", ") + ")"
}
