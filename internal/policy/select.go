package policy

import (
	"cmp"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/rule"
)

// status is what the settings make of a rule, whatever it matched.
type status struct {
	origin Origin
	denied bool
	// dismissal is empty for a rule that is switched on.
	dismissal string
	minor     bool
}

func (s Settings) status(r *rule.Rule, threshold rule.Severity) status {
	if s.Denies(r.ID) {
		return status{origin: s.Origins[r], denied: true}
	}
	origin := s.Origins[r]
	if s.mayBan(r) {
		return status{origin: origin}
	}
	return status{origin: origin, dismissal: s.dismissal(r), minor: r.Severity < threshold && origin != FromTeam}
}

// Select sorts every match of a line, those of switched-off rules included.
// A deny list outranks all other settings.
func (s Settings) Select(matches []rule.Match, caller Caller) Selection {
	threshold := s.For(caller).MinSeverity
	all := supersessions{map[*rule.Rule]status{}, map[supersededID]*rule.Rule{}}
	for _, match := range matches {
		if _, known := all.statuses[match.Rule]; !known {
			all.statuses[match.Rule] = s.status(match.Rule, threshold)
		}
		all.add(match)
	}

	var selection Selection
	var found findings
	for _, match := range matches {
		own := all.statuses[match.Rule]
		if own.dismissal != "" {
			selection.Dismissed = append(selection.Dismissed, Dismissal{match, own.dismissal})
			continue
		}
		reported := all.reported(match)
		finding := found.of(reported, all.statuses[reported].origin)
		finding.DenyListed = finding.DenyListed || own.denied
		if reported == match.Rule {
			finding.Matches = append(finding.Matches, match)
			continue
		}
		if !slices.Contains(finding.Superseded, match.Rule) {
			finding.Superseded = append(finding.Superseded, match.Rule)
		}
		selection.Dismissed = append(selection.Dismissed, Dismissal{match, reported.ID + " supersedes it"})
	}

	for _, finding := range found.bySeverity() {
		for _, r := range finding.Rules() {
			finding.Bans = append(finding.Bans, s.Team.bansOn(r.ID)...)
		}
		if all.statuses[finding.Rule].minor {
			selection.Minor = append(selection.Minor, *finding)
		} else {
			selection.Findings = append(selection.Findings, *finding)
		}
	}
	return selection
}

// supersessions works out which of the rules that match one step is reported.
type supersessions struct {
	statuses map[*rule.Rule]status
	by       map[supersededID]*rule.Rule
}

// supersededID is an id that some rule supersedes on a command. The empty id stands
// for every fallback.
type supersededID struct {
	step *effect.Step
	id   string
}

// add records what a match supersedes. A team's rule supersedes nothing, and
// a user's only what it names, so that adding a check never hides one by accident.
func (r supersessions) add(match rule.Match) {
	own := r.statuses[match.Rule]
	if own.dismissal != "" || own.origin == FromTeam {
		return
	}
	record := func(id string) {
		key := supersededID{match.Step, id}
		if first := r.by[key]; first == nil || r.statuses[first].minor && !own.minor {
			r.by[key] = match.Rule
		}
	}
	for _, id := range match.Rule.Supersedes {
		record(id)
	}
	if own.origin == FromCatalogue && !match.Rule.Fallback {
		record("")
	}
}

// reported returns the rule that is reported for a match. Rules that supersede
// each other in a circle are all reported.
func (r supersessions) reported(match rule.Match) *rule.Rule {
	reported := match.Rule
	for range len(r.statuses) {
		next := r.superseder(match.Step, reported)
		if next == nil {
			return reported
		}
		reported = next
	}
	return match.Rule
}

func (r supersessions) superseder(step *effect.Step, superseded *rule.Rule) *rule.Rule {
	own := r.statuses[superseded]
	counts := func(other *rule.Rule) bool {
		return other != nil && own.origin != FromTeam && (own.minor || !r.statuses[other].minor)
	}
	if other := r.by[supersededID{step, superseded.ID}]; counts(other) {
		return other
	}
	if other := r.by[supersededID{step, ""}]; superseded.Fallback && counts(other) {
		return other
	}
	return nil
}

// findings keeps one finding for each id. A custom rule that borrows a built-in
// id gets a finding of its own, and so cannot stand in for the original.
type findings struct {
	ordered []*Finding
	byID    map[findingKey]*Finding
}

type findingKey struct {
	id     string
	origin Origin
}

func (f *findings) of(r *rule.Rule, origin Origin) *Finding {
	if f.byID == nil {
		f.byID = map[findingKey]*Finding{}
	}
	key := findingKey{r.ID, origin}
	finding := f.byID[key]
	if finding == nil {
		finding = &Finding{Rule: r}
		f.byID[key] = finding
		f.ordered = append(f.ordered, finding)
	}
	if r.Severity > finding.Rule.Severity {
		finding.Rule = r
	}
	return finding
}

func (f *findings) bySeverity() []*Finding {
	slices.SortStableFunc(f.ordered, func(a, b *Finding) int { return cmp.Compare(b.Rule.Severity, a.Rule.Severity) })
	return f.ordered
}
