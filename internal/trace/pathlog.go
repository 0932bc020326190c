package trace

import (
	"path"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/paths"
)

// pathLog records which steps did one kind of thing to which absolute paths.
// Its questions take the step that asks, which is left out of the answer, or nil.
type pathLog map[string]*logged

// logged holds the steps that named a path, and those that named it or something below it.
type logged struct{ at, within steps }

// steps keeps the first two of some steps, which is enough to tell whether there is one besides any given.
type steps []*effect.Step

func (s *steps) add(step *effect.Step) (added bool) {
	if added = len(*s) < 2 && !slices.Contains(*s, step); added {
		*s = append(*s, step)
	}
	return added
}

func (s steps) besides(step *effect.Step) bool { return len(s) > 1 || len(s) == 1 && s[0] != step }

// add passes over "", the path that is unknown.
func (log pathLog) add(file string, step *effect.Step) {
	if file == "" {
		return
	}
	file = path.Clean(file)
	for place := range paths.Upward(file) {
		if log[place] == nil {
			log[place] = &logged{}
		}
		if place == file {
			log[place].at.add(step)
		}
		if !log[place].within.add(step) {
			break
		}
	}
}

// reaches reports whether the log has a clean path or something below it.
func (log pathLog) reaches(file string, asker *effect.Step) bool {
	return log[file] != nil && log[file].within.besides(asker)
}

// has reports whether the log has exactly a clean path.
func (log pathLog) has(file string, asker *effect.Step) bool {
	return log[file] != nil && log[file].at.besides(asker)
}

// covers reports whether the log has a clean path or a folder above it.
func (log pathLog) covers(file string, asker *effect.Step) bool {
	if len(log) == 0 || file == "" {
		return false
	}
	for place := range paths.Upward(file) {
		if log.has(place, asker) {
			return true
		}
	}
	return false
}

func (log pathLog) overlaps(file string, asker *effect.Step) bool {
	return log.reaches(file, asker) || log.covers(file, asker)
}
