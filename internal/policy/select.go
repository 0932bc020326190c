package policy

import (
	"cmp"
	"slices"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
)

// standing is what the settings make of a rule, whatever it matched.
type standing struct {
	origin Origin
	denied bool
	// dismissal is empty for a rule that is switched on.
	dismissal string
	minor     bool
}

func (s Settings) standing(r *rule.Rule, threshold rule.Severity) standing {
	if s.Denies(r.ID) {
		return standing{origin: s.Origins[r], denied: true}
	}
	origin := s.Origins[r]
	return standing{origin: origin, dismissal: s.dismissal(r), minor: r.Severity < threshold && origin != FromTeam}
}

// Select sorts every match of a line, those of switched-off rules included.
// A deny list outranks all other settings.
func (s Settings) Select(matches []rule.Match, caller Caller) Selection {
	threshold := s.For(caller).MinSeverity
	field := rivals{map[*rule.Rule]standing{}, map[claim]*rule.Rule{}}
	for _, match := range matches {
		if _, known := field.standings[match.Rule]; !known {
			field.standings[match.Rule] = s.standing(match.Rule, threshold)
		}
		field.enter(match)
	}

	var selection Selection
	var reported findings
	for _, match := range matches {
		own := field.standings[match.Rule]
		if own.dismissal != "" {
			selection.Dismissed = append(selection.Dismissed, Dismissal{match, own.dismissal})
			continue
		}
		winner := field.winner(match)
		finding := reported.of(winner, field.standings[winner].origin)
		finding.DenyListed = finding.DenyListed || own.denied
		if winner == match.Rule {
			finding.Matches = append(finding.Matches, match)
			continue
		}
		if !slices.Contains(finding.Superseded, match.Rule) {
			finding.Superseded = append(finding.Superseded, match.Rule)
		}
		selection.Dismissed = append(selection.Dismissed, Dismissal{match, winner.ID + " supersedes it"})
	}

	for _, finding := range reported.bySeverity() {
		if field.standings[finding.Rule].minor {
			selection.Minor = append(selection.Minor, *finding)
		} else {
			selection.Findings = append(selection.Findings, *finding)
		}
	}
	return selection
}

// rivals works out which of the rules that match one command speaks for it.
type rivals struct {
	standings map[*rule.Rule]standing
	claims    map[claim]*rule.Rule
}

// claim is an id that some rule supersedes on a command. The empty id stands
// for every fallback.
type claim struct {
	command *shell.Command
	id      string
}

// enter records what a match supersedes. A team's rule supersedes nothing, and
// a user's only what it names, so that adding a check never hides one by accident.
func (r rivals) enter(match rule.Match) {
	own := r.standings[match.Rule]
	if own.dismissal != "" || own.origin == FromTeam {
		return
	}
	stake := func(id string) {
		key := claim{match.Command, id}
		if holder := r.claims[key]; holder == nil || r.standings[holder].minor && !own.minor {
			r.claims[key] = match.Rule
		}
	}
	for _, id := range match.Rule.Supersedes {
		stake(id)
	}
	if own.origin == FromCatalogue && !match.Rule.Fallback {
		stake("")
	}
}

// winner returns the rule that is reported for a match. Rules that supersede
// each other in a circle are all reported.
func (r rivals) winner(match rule.Match) *rule.Rule {
	winner := match.Rule
	for range len(r.standings) {
		next := r.superseder(match.Command, winner)
		if next == nil {
			return winner
		}
		winner = next
	}
	return match.Rule
}

func (r rivals) superseder(command *shell.Command, loser *rule.Rule) *rule.Rule {
	own := r.standings[loser]
	beats := func(rival *rule.Rule) bool {
		return rival != nil && own.origin != FromTeam && (own.minor || !r.standings[rival].minor)
	}
	if rival := r.claims[claim{command, loser.ID}]; beats(rival) {
		return rival
	}
	if rival := r.claims[claim{command, ""}]; loser.Fallback && beats(rival) {
		return rival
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
