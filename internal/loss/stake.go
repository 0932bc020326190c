package loss

import "shellfirm/internal/effect"

// Stake is what running some steps here and now would cost. The zero value is the worst.
type Stake int

// The stakes, the highest first.
const (
	// Uncertain is a loss that is unknown or remote, or a change that no copy makes good.
	Uncertain Stake = iota
	// Work is files or commits that exist nowhere else, all of which are known.
	Work
	// Replaceable is only what is committed, rebuildable, a by-product or scratch.
	Replaceable
	// Nothing is an absent path, an unchanged file or an empty match.
	Nothing
)

// harmless holds the reasons that hide no loss from one who is about to run the line on this machine.
const harmless = MayBeLess | MayBeNew | Unproven

// Stake returns the highest stake of any entry. Unlike [Ledger.NothingLost], it says nothing of other machines.
func (l Ledger) Stake() Stake {
	if len(l.Entries) == 0 || l.Reasons().Has(^harmless) {
		return Uncertain
	}
	stake := Nothing
	for _, e := range l.Entries {
		stake = min(stake, e.stake())
	}
	return stake
}

func (e *Entry) stake() Stake {
	touches := e.Touched == nil || e.Touched.N > 0 || len(e.Lost.Refs) > 0
	switch {
	case e.Act == effect.Shred: // It also takes the copies in the undo store.
		return Uncertain
	// Even a count of zero from a server may be out of date a moment later.
	case e.Subject != nil, e.Git != nil && e.Step.Git.Verb == effect.GitPush, e.Act.SetsPermissions() && (touches || e.Touched.Folders > 0):
		return Uncertain
	case e.Lost.HasWork():
		return Work
	case touches:
		return Replaceable
	}
	return Nothing
}

// HasWork reports whether anything is lost other than by-products and scratch.
func (l Losses) HasWork() bool {
	return l.Files.Work+len(l.Commits)+len(l.Stashes)+len(l.Overwritten) > 0
}
