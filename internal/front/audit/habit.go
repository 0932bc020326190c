package audit

import (
	"reflect"
	"slices"
	"strings"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

const (
	// enoughConfirmations is how many make "always", if there is no decline.
	enoughConfirmations = 3
	// maxGroups bounds the different remedies that are kept for one check.
	maxGroups = 64
)

// Habit is a check that a person has always confirmed, and that still asks.
type Habit struct {
	Check         string   `json:"check" jsonschema:"The check's id."`
	Confirmations int      `json:"confirmations" jsonschema:"How often it was confirmed."`
	Advice        []Advice `json:"advice" jsonschema:"The changes that quiet it, the most effective first."`
	Note          string   `json:"note,omitempty" jsonschema:"Why there is no advice."`
}

// habits collects people's answers, by check.
type habits struct {
	host     host.Host
	personal config.Config
	// standing is the user's settings, with real paths in the exceptions.
	standing policy.Settings
	byCheck  map[string]*answers
}

// answers holds what a person has said to one check.
type answers struct {
	isDeclined bool
	// confirmations leaves out those that the settings would now spare.
	confirmations int
	groups        []group
	// oldCommands holds the last few commands of lines that have no remedies, and old counts them all.
	oldCommands []string
	old         int
}

// group is the confirmations that have one remedy. Dir is the folder of the last of them.
type group struct {
	Remedy
	count int
	dir   string
}

func newHabits(h host.Host, personal config.Config) *habits {
	standing := personal.Settings
	standing.Exceptions = guard.Guard{Host: h}.Located(standing.Exceptions)
	return &habits{h, personal, standing, map[string]*answers{}}
}

func (hs *habits) of(check string) *answers {
	found := hs.byCheck[check]
	if found == nil {
		if found = new(answers); len(hs.byCheck) < maxChecks {
			hs.byCheck[check] = found
		}
	}
	return found
}

func (hs *habits) add(e Event, cause Cause) {
	switch {
	case cause == Declined, cause == Edited:
		for _, check := range e.MatchedIDs {
			hs.of(check).isDeclined = true
		}
	case cause == Confirmed && e.Cause == "":
		for _, check := range e.MatchedIDs {
			hs.of(check).addOld(e.Command)
		}
	case cause == Confirmed: // The line may have matched other checks too, which asked nothing.
		for _, remedy := range e.Remedies {
			if !hs.isQuieted(remedy) {
				hs.of(remedy.Check).addRemedy(remedy, e.Dir)
			}
		}
	}
}

func (a *answers) addOld(command string) {
	a.confirmations++
	a.old++
	a.oldCommands = append(a.oldCommands[max(0, len(a.oldCommands)+1-enoughConfirmations):], clip(command, maxFieldBytes))
}

func (a *answers) addRemedy(remedy Remedy, dir string) {
	a.confirmations++
	latest := group{remedy, 1, dir}
	if at := slices.IndexFunc(a.groups, func(g group) bool { return reflect.DeepEqual(g.Remedy, remedy) }); at >= 0 {
		latest.count += a.groups[at].count
		a.groups = slices.Delete(a.groups, at, at+1)
	} else if len(a.groups) == maxGroups { // The oldest of the rarest makes room.
		fewest := slices.MinFunc(a.groups, func(a, b group) int { return a.count - b.count }).count
		at = slices.IndexFunc(a.groups, func(g group) bool { return g.count == fewest })
		a.groups = slices.Delete(a.groups, at, at+1)
	}
	a.groups = append(a.groups, latest)
}

// isQuieted reports whether the settings have gained an exception or allow_recoverable that does what a remedy would.
func (hs *habits) isQuieted(r Remedy) bool {
	s := hs.standing
	isBare := func(place string) bool {
		if place != hiddenPath {
			return !s.HasException(policy.Exception{Check: r.Check, Place: place})
		}
		// Any exception nearby may be the one for it, and advice that is not needed would only loosen the settings.
		return !slices.ContainsFunc(s.Exceptions, func(e policy.Exception) bool {
			return strings.EqualFold(e.Check, r.Check) && paths.Within(e.Place, r.Project)
		})
	}
	return r.AllowRecoverable && s.Relief == policy.RecoverableToo ||
		r.Project != "" && s.HasException(policy.Exception{Check: r.Check, Place: r.Project, IsProject: true}) ||
		len(r.Paths) > 0 && !slices.ContainsFunc(r.Paths, isBare)
}
