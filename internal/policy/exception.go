package policy

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/paths"
)

// maxOfferedPaths is how many targets get an exception each. More get one for their folder.
const maxOfferedPaths = 3

// Exception lets a person's matches of one check through, as long as they stay in one place.
type Exception struct {
	Check string
	// Place is absolute or starts with "~/". [Settings.Admit] needs the real path.
	Place string
	// IsProject spares the place itself and every git folder in it.
	IsProject bool
}

func (e Exception) String() string {
	if e.IsProject {
		return e.Check + " in the project " + e.Place
	}
	return e.Check + " on " + e.Place
}

// target is a real path that a match acts on.
type target struct {
	path string
	// isSearched is set when only some of what lies below it is affected, as with find or git.
	isSearched bool
}

func (e Exception) covers(t target) bool {
	if !paths.Within(t.path, e.Place) {
		return false
	}
	below := strings.ToLower(strings.TrimPrefix(t.path, e.Place))
	return !e.IsProject || (below != "" || t.isSearched) && !strings.Contains(below+"/", "/.git/")
}

// excepts reports whether the standing exceptions hold all that a finding acts on, and all that it loses.
func (s Settings) excepts(f Finding) bool {
	own := slices.DeleteFunc(slices.Clone(s.Exceptions), func(e Exception) bool { return !strings.EqualFold(e.Check, f.Rule.ID) })
	if len(own) == 0 {
		return false
	}
	isOutside := func(t target) bool {
		return !slices.ContainsFunc(own, func(e Exception) bool { return e.covers(t) })
	}
	targets, lost := s.targets(f), f.Ledger.Lost().Files
	liesOutside := func(item loss.Item) bool { return isOutside(target{path: item.Path()}) }
	return len(targets) > 0 && !slices.ContainsFunc(targets, isOutside) && !lost.Items.Any(liesOutside) && !slices.ContainsFunc(lost.Sample, liesOutside)
}

// targets returns what a finding acts on, or nil if no exception may apply to it.
func (s Settings) targets(f Finding) (targets []target) {
	stake := f.Ledger.Stake()
	if s.isImposed(f) || !f.isLocal() || stake == loss.Uncertain || stake == loss.Work && !s.Undo.Enabled {
		return nil
	}
	for _, e := range f.Ledger.Entries {
		if stake == loss.Work && slices.ContainsFunc(e.Step.Files, effect.File.Shreds) { // Undo keeps no copy of that.
			return nil
		}
		targets = append(targets, targetsOf(e)...)
	}
	if slices.ContainsFunc(targets, func(t target) bool { return !path.IsAbs(t.path) }) {
		return nil
	}
	return targets
}

// targetsOf gives a target that is not known an empty path.
func targetsOf(e *loss.Entry) (targets []target) {
	if e.Act == "" && e.Step.Git != nil && (e.Git == nil || e.Git.Worktree == "") {
		return []target{{e.Step.Git.At.Root, true}}
	}
	for _, file := range e.Step.Files {
		_, _, isFound := file.Finder()
		switch {
		case file.Act != e.Act:
		case isFound && e.Files != nil:
			for _, place := range e.Files.Places {
				targets = append(targets, target{place.Path, true})
			}
		default:
			targets = append(targets, target{path: file.Real})
		}
	}
	if len(targets) == 0 {
		return []target{{}}
	}
	return targets
}

// Offers holds two sets of exceptions, either of which would let a line through. Each may be empty.
type Offers struct{ OnPaths, InProject []Exception }

// Judge gives the verdict on some findings under some settings, as the front end that asks would get it.
type Judge func(Settings, Selection) Verdict

// Offer returns the narrowest exceptions with which the findings no longer stop a person who works in dir.
// The project is "" outside a repository.
func (s Settings) Offer(selection Selection, dir, project string, judge Judge) Offers {
	ifEnough := func(proposed []Exception) []Exception {
		with := s
		with.Exceptions = slices.Concat(s.Exceptions, proposed)
		if judge(with, selection).Action.Stops() {
			return nil
		}
		return proposed
	}
	proposed := s.propose(selection, dir, project)
	return Offers{OnPaths: ifEnough(proposed.OnPaths), InProject: ifEnough(proposed.InProject)}
}

// propose returns exceptions for the places of the findings, which may not be enough.
func (s Settings) propose(selection Selection, dir, project string) (offers Offers) {
	for _, f := range selection.Findings {
		if s.relief(f, Person, Saving{}) >= 0 {
			continue
		}
		if project != "" {
			offers.InProject = append(offers.InProject, Exception{f.Rule.ID, project, true})
		}
		for _, place := range placesOf(s.targets(f), dir) {
			offers.OnPaths = append(offers.OnPaths, Exception{Check: f.Rule.ID, Place: place})
		}
	}
	return offers
}

// placesOf returns a few paths that hold the targets. None of them holds dir, which is too wide to be meant.
func placesOf(targets []target, dir string) (places []string) {
	for _, t := range targets {
		places = append(places, t.path)
	}
	slices.Sort(places)
	if places = slices.Compact(places); len(places) > maxOfferedPaths {
		folder := places[0]
		for _, place := range places {
			for !paths.Within(place, folder) {
				folder = path.Dir(folder)
			}
		}
		places = []string{folder}
	}
	return slices.DeleteFunc(places, func(place string) bool { return paths.Within(dir, place) })
}

// Paused returns the verdict for a shell whose challenges are paused.
// A line that a mistake in a file may have hidden from a deny list is still challenged.
func (s Settings) Paused(verdict Verdict, selection Selection) Verdict {
	if _, governed := s.governing(selection.Findings); verdict.Action == Ask && !governed {
		verdict.Action, verdict.SkipReason = Skip, ShellPaused
	}
	return verdict
}
