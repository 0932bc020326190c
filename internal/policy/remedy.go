package policy

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/rule"
)

// Remedy holds the changes to a person's settings after which one check no longer stops a
// line. Each is enough by itself. There are none for a check that a team imposes.
type Remedy struct {
	Check string
	Offers
	AllowRecoverable bool
	// Ignore lists the check, and the more general ones that would report the line in its place.
	Ignore []string
}

// Remedies returns a remedy for each finding that stops a person who works in dir, as in [Settings.Offer].
func (s Settings) Remedies(selection Selection, dir, project string, judge Judge) (remedies []Remedy) {
	for _, f := range selection.Findings {
		alone := Selection{Findings: []Finding{f}}
		verdict := judge(s, alone)
		if !verdict.Action.Stops() {
			continue
		}
		remedy := Remedy{Check: f.Rule.ID}
		if !f.DenyListed && !s.isImposed(f) {
			remedy.Offers = s.Offer(alone, dir, project, judge)
			remedy.AllowRecoverable = verdict.OffersSkip
			for _, r := range f.Rules() {
				if s.Reports(r) {
					remedy.Ignore = append(remedy.Ignore, r.ID)
				}
			}
		}
		remedies = append(remedies, remedy)
	}
	return remedies
}

// Reports reports whether a match of a rule counts against a person's line.
func (s Settings) Reports(r *rule.Rule) bool { return s.WhyUnreported(r, Person) == "" }

// Imposes reports whether a deny list or a team wants a stop on a rule, or a mistake in a file may hide that.
func (s Settings) Imposes(r *rule.Rule) bool { return s.Denies(r.ID) || s.isImposed(Finding{Rule: r}) }

// MayImpose is [Settings.Imposes] on any branch.
func (s Settings) MayImpose(r *rule.Rule) bool {
	return s.Imposes(r) || slices.ContainsFunc(s.Team.Bans, func(b Ban) bool { return strings.EqualFold(b.ID, r.ID) })
}

// HasException reports whether a standing exception covers all that another would.
func (s Settings) HasException(other Exception) bool {
	return slices.ContainsFunc(s.Exceptions, func(e Exception) bool {
		return strings.EqualFold(e.Check, other.Check) && e.covers(target{other.Place, other.IsProject})
	})
}

// MayBeExcepted reports whether a finding is of a kind that an exception can cover, wherever its line runs.
func (f Finding) MayBeExcepted() bool {
	return f.Rule.Probe != "" && slices.ContainsFunc(f.Matches, func(m rule.Match) bool {
		return m.Step.Command.Elsewhere == "" && (len(m.Step.Files) > 0 || m.Step.Git != nil && m.Step.Git.Verb != effect.GitPush)
	})
}
