package policy

import (
	"slices"
	"strings"

	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// maxBansShown bounds the bans that a verdict names, however many the policies repeat.
const maxBansShown = 3

// Ban is an item of a team policy's deny list.
type Ban struct {
	ID string
	// Message is the team's own text, printable and on one line. It may be empty.
	Message string
	// OnBranches, if not empty, limits the ban to those branches.
	OnBranches Branches
	// Place is "path:line".
	Place string
	// Met is set by [Team.ForLine] when a line meets the limit. It says how: "branch main".
	Met string
}

func (b Ban) forbids(id string) bool {
	return (len(b.OnBranches) == 0 || b.Met != "") && strings.EqualFold(b.ID, id)
}

// String says what is banned, by which file, and why.
func (b Ban) String() string {
	text := b.ID + " is banned"
	if b.Met != "" {
		text += " on " + b.Met
	}
	if text += " by " + b.Place; b.Message != "" {
		text += ", which says: " + b.Message
	}
	return printable.Line(text)
}

// Denied lists the banned ids, each with the branches that it is limited to.
func (t Team) Denied() []string {
	var texts []string
	for _, ban := range t.Bans {
		if len(ban.OnBranches) > 0 {
			ban.ID += " on " + ban.OnBranches.String()
		}
		texts = append(texts, ban.ID)
	}
	return texts
}

// ForLine returns a copy in which each ban that is limited to branches is in force if a match may be on one.
// Bans are independent, so a limited one never narrows another. No branch is looked up unless a ban needs it.
func (t Team) ForLine(matches []rule.Match, branchesOf func(rule.Match) BranchSet) Team {
	if len(matches) == 0 {
		return t
	}
	byID := map[string]*BranchSet{}
	for _, ban := range t.Bans {
		if len(ban.OnBranches) > 0 {
			byID[strings.ToLower(ban.ID)] = new(BranchSet)
		}
	}
	for _, match := range matches {
		if set := byID[strings.ToLower(match.Rule.ID)]; set != nil {
			set.Add(branchesOf(match))
		}
	}
	t.Bans = slices.Clone(t.Bans)
	for i, ban := range t.Bans {
		if len(ban.OnBranches) > 0 {
			t.Bans[i].Met = ban.OnBranches.metBy(*byID[strings.ToLower(ban.ID)])
		}
	}
	return t
}

// bansOn returns the bans in force on an id, those of outer policies first.
func (t Team) bansOn(id string) (bans []Ban) {
	for _, ban := range t.Bans {
		if ban.forbids(id) {
			bans = append(bans, ban)
		}
	}
	return bans
}

// FirstBans returns the first few bans on some findings, those with a message first.
func FirstBans(findings ...Finding) []Ban {
	var bans []Ban
	for _, hasMessage := range []bool{true, false} {
		for _, finding := range findings {
			for _, ban := range finding.Bans {
				isSame := func(other Ban) bool { return other.String() == ban.String() }
				if len(bans) < maxBansShown && (ban.Message != "") == hasMessage && !slices.ContainsFunc(bans, isSame) {
					bans = append(bans, ban)
				}
			}
		}
	}
	return bans
}

// banReason is the denial reason for a line on a deny list. Programs compare the text
// for a plain id, so only a ban with a message or a limit adds to it.
func banReason(findings []Finding) string {
	const reason = "Command matches a deny-listed pattern"
	for _, ban := range FirstBans(findings...) {
		if ban.Message != "" || ban.Met != "" {
			return reason + ": " + ban.String()
		}
	}
	return reason
}
