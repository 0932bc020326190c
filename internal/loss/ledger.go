// Package loss measures a plan: what each step touches, and which of it exists
// nowhere else afterwards. The result is a [Ledger] of items, never of sentences.
// The measurers are in the subpackages.
//
// Measuring only reads, and never runs any part of the line. One false "nothing
// is lost" is worse than any number of prompts, so whatever cannot be answered
// goes into the ledger as a [Reason], and a reason is never taken out again.
//
// Both sides of "&&", "||" and "if" are measured, as if every command ran.
package loss

import (
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/git"
)

// Ledger is the measurement of a line, or of a part of one.
type Ledger struct {
	Entries []*Entry
	// Unknown holds the reasons that belong to no entry.
	Unknown Reason
}

// Reason is a set of reasons why a measurement may not be the whole truth.
type Reason uint16

// The reasons.
const (
	// Opaque means that a step may do more than its effects say.
	Opaque Reason = 1 << iota
	// Elsewhere means that a step acts on another machine, in a container or on a server.
	Elsewhere
	// Unmeasured means that there is no number, and Partial that the numbers may be too low.
	Unmeasured
	Partial
	// Outdated means that another step changes so much that the losses found mean little.
	Outdated
	// MayBeMore and MayBeLess mean that what is lost depends on other steps, or on what the program decides.
	MayBeMore
	MayBeLess
	// MayBeNew means that it may also lose what earlier steps make, none of which is anyone's work yet.
	MayBeNew
	// Guessed means that the shell may pass other words.
	Guessed
	// Unproven means that the numbers are right, but something that they do not count may be lost.
	Unproven
	// Uncounted means that such a thing is in sight: another name of a file, or the project's own git folder.
	Uncounted
)

// Has reports whether any of some reasons is in the set.
func (r Reason) Has(reasons Reason) bool { return r&reasons != 0 }

// Entry is one act of one step.
type Entry struct {
	Step *effect.Step
	// Act is set for an operation on files.
	Act effect.Act
	// Subject is set when all the steps of a subject were measured together.
	Subject *Subject

	// Touched counts what the step changes, lost or not. It is nil if any number would be a guess.
	Touched *Count
	Lost    Losses
	Kept    Kept
	Unknown Reason

	// One of these says more, by the kind of step.
	Files      *FileDetails
	Git        *GitDetails
	Containers *ContainerDetails
	Resources  *ResourceDetails
	Stack      *StackDetails
	Database   *DatabaseDetails
}

// Count is a number of things. Whatever is not a folder is a file.
type Count struct {
	N, Folders int
	// Bytes is the apparent size, in which a file with several names counts once.
	Bytes   int64
	AtLeast bool
}

// Add returns the sum of two counts.
func (c Count) Add(other Count) Count {
	return Count{c.N + other.N, c.Folders + other.Folders, c.Bytes + other.Bytes, c.AtLeast || other.AtLeast}
}

// Losses is what exists now and will exist nowhere after the line.
type Losses struct {
	Files Files
	// Staged holds the versions in the index that are among them, each with its Blob.
	Staged []Item
	// Commits are those that no ref reaches any more, and Overwritten those that a remote loses.
	Commits, Stashes, Overwritten []git.Commit
	// Refs are those that are moved or deleted, with the ids that they have before.
	Refs git.Refs
}

// Kept is what a step changes without losing it. Undo brings it back all the
// same, so it is listed only in a ledger for undo. Rebuildable files are left out.
type Kept struct {
	// Committed holds the files whose Blob a commit has, by the git folder that stores it.
	Committed map[string][]Item
	// The rest are real paths. Copies are files that no commit is known to hold, and GitFiles those of a git folder.
	Copies, GitFiles, Folders []string
	// Permissions get another mode or owner.
	Permissions []string
	// Unlisted is set when there are more than a ledger lists.
	Unlisted bool
}

// Count returns the number of lost files or, when there is none, of lost commits and stashes.
func (l Losses) Count() int {
	if l.Files.Count > 0 {
		return l.Files.Count
	}
	return len(union(l.Commits, l.Overwritten)) + len(l.Stashes)
}

// Lost returns the losses of all entries, each item once.
func (l Ledger) Lost() Losses {
	var lost Losses
	var files []*Files
	for _, e := range l.Entries {
		if !e.Unknown.Has(Outdated) {
			files = append(files, &e.Lost.Files)
			lost.Commits, lost.Stashes = union(lost.Commits, e.Lost.Commits), union(lost.Stashes, e.Lost.Stashes)
			lost.Overwritten = union(lost.Overwritten, e.Lost.Overwritten)
		}
	}
	lost.Files = mergeFiles(files)
	return lost
}

func union(known, more []git.Commit) []git.Commit {
	if len(more) == 0 {
		return known
	}
	seen := make(map[git.ID]bool, len(known))
	for _, commit := range known {
		seen[commit.ID] = true
	}
	return append(slices.Clip(known), slices.DeleteFunc(slices.Clone(more), func(commit git.Commit) bool { return seen[commit.ID] })...)
}

// Reasons returns every reason in the ledger.
func (l Ledger) Reasons() Reason {
	reasons := l.Unknown
	for _, e := range l.Entries {
		reasons |= e.Unknown
	}
	return reasons
}

// NothingLost reports whether all that the steps destroy can be brought back.
// It is false unless every step was measured completely.
func (l Ledger) NothingLost() bool { return !l.Reasons().Has(^MayBeLess) && l.Lost().Count() == 0 }

// Of returns the part of the ledger that is about a subject.
func (l Ledger) Of(subject *Subject) Ledger {
	type key struct {
		step *effect.Step
		act  effect.Act
	}
	wanted, elsewhere := map[key]bool{}, false
	for _, target := range subject.Targets {
		elsewhere = elsewhere || target.Step.Command.Elsewhere != ""
		wanted[key{target.Step, ""}] = len(target.Files) == 0
		for _, file := range target.Files {
			wanted[key{target.Step, file.Act}] = true
		}
	}
	part := Ledger{Unknown: when(elsewhere, Elsewhere), Entries: slices.DeleteFunc(slices.Clone(l.Entries), func(e *Entry) bool {
		return e.Subject != subject && (e.Subject != nil || !wanted[key{e.Step, e.Act}])
	})}
	measured := map[*effect.Step]bool{}
	for _, e := range part.Entries {
		measured[e.Step] = true
	}
	part.Unknown |= when(slices.ContainsFunc(subject.Targets, func(target Target) bool { return !measured[target.Step] }), Uncounted)
	return part
}

// Recovers reports whether a part of the line's ledger destroys content, all of which
// can be brought back, while nothing else on the line is known to destroy more.
func (l Ledger) Recovers(part Ledger) bool {
	destroys := func(e *Entry) bool { return e.Touched != nil && !e.Act.SetsPermissions() && !e.Files.isAimed() }
	return len(part.Entries) > 0 && !slices.ContainsFunc(part.Entries, func(e *Entry) bool { return !destroys(e) }) &&
		part.NothingLost() && l.Lost().Count() == 0 && !l.Reasons().Has(Unmeasured|Partial)
}
