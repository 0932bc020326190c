package guard

import (
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
)

// sameCommands reports whether two readings of a line run the same things in the same places.
func sameCommands(one, other effect.Plan) bool {
	sameWord := func(a, b shell.Word) bool { return a.Text == b.Text && a.Known() == b.Known() }
	sameWrite := func(a, b shell.Redirect) bool { return sameWord(a.Target, b.Target) && a.Append == b.Append }
	sameStatement := func(a, b effect.Statement) bool { return slices.Equal(a.Words, b.Words) }
	return slices.EqualFunc(one.Steps, other.Steps, func(a, b *effect.Step) bool {
		return a.Command.Dir == b.Command.Dir && slices.EqualFunc(a.Command.Words, b.Command.Words, sameWord) &&
			slices.EqualFunc(a.Command.Writes, b.Command.Writes, sameWrite) && slices.EqualFunc(a.Statements, b.Statements, sameStatement)
	})
}

// gravity orders the readings of an agent's line: by how firmly it is refused, and then by what is at stake.
func gravity(a Assessment) []int {
	firmness := 0
	switch {
	case a.DenyListed():
		firmness = 4
	case !a.Verdict.Approvable:
		firmness = 3
	case a.Verdict.NeedsHuman:
		firmness = 1
	case !a.Verdict.AgentAllowed:
		firmness = 2
	}
	return []int{firmness, int(a.Severity()), a.Ledger.Lost().Count(), len(a.Findings) + len(a.Minor)}
}
