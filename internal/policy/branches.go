package policy

import (
	"slices"
	"strings"

	"shellfirm/internal/sys/printable"
)

// Branches lists exact names, and prefixes that end in "*".
type Branches []string

// Has reports whether the list covers a branch.
func (b Branches) Has(branch string) bool {
	return slices.ContainsFunc(b, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return branch == pattern || open && strings.HasPrefix(branch, prefix)
	})
}

func (b Branches) String() string { return strings.Join(b, " or ") }

// metBy says how a set of branches meets the list, as a noun phrase, or is empty if it cannot.
func (b Branches) metBy(set BranchSet) string {
	const width = 100
	if i := slices.IndexFunc(set.Names, b.Has); i >= 0 {
		return "branch " + printable.Short(set.Names[i], width)
	} else if set.Unknown {
		return "a branch that may be " + printable.Short(b.String(), width)
	}
	return ""
}

// BranchSet is the branches that some commands are on or act on.
type BranchSet struct {
	// Names is sorted.
	Names []string
	// Unknown is set when there may be any other too.
	Unknown bool
}

// Add takes in another set.
func (s *BranchSet) Add(other BranchSet) {
	s.Unknown = s.Unknown || other.Unknown
	for _, name := range other.Names {
		if at, found := slices.BinarySearch(s.Names, name); !found {
			s.Names = slices.Insert(s.Names, at, name)
		}
	}
}
