package report

import (
	"fmt"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
)

// fileSum is the sum of some operations on files.
type fileSum struct {
	loss.FileDetails
	touched, contents, refused loss.Count
	acts                       []effect.Act
	// aimed is set when every operation is on folders that it does not enter.
	aimed bool
}

func sumFiles(entries []*loss.Entry) (s fileSum, measured bool) {
	s.aimed = true
	placed := map[string]bool{}
	orZero := func(count *loss.Count) loss.Count {
		if count == nil {
			return loss.Count{AtLeast: true}
		}
		return *count
	}
	for _, e := range entries {
		measured, s.aimed = measured || e.Touched != nil, s.aimed && e.Files.Contents != nil
		s.touched, s.contents = s.touched.Add(orZero(e.Touched)), s.contents.Add(orZero(e.Files.Contents))
		if s.acts = append(s.acts, e.Act); len(e.Files.Refused) > 0 {
			s.Refused, s.refused = append(s.Refused, e.Files.Refused...), s.refused.Add(orZero(e.Files.RefusedContents))
		}
		for _, place := range e.Files.Places {
			if !placed[place.Path] {
				placed[place.Path], s.Places = true, append(s.Places, place)
			}
		}
	}
	return s, measured && (s.touched.N > 0 || !s.touched.AtLeast)
}

func (s fileSum) only(acts ...effect.Act) bool {
	return !slices.ContainsFunc(s.acts, func(act effect.Act) bool { return !slices.Contains(acts, act) })
}

// ofFiles words operations on files: "Deletes ~347 files (12.4 MB) in ./src".
func ofFiles(probe string, entries []*loss.Entry) (m Measurement) {
	s, measured := sumFiles(entries)
	if !measured || probe == "mirror" && slices.ContainsFunc(entries, mirrorsUnknown) {
		return m
	}
	verb, count := s.verb(probe), s.touched
	switch asFolders := probe == "delete-any" || probe == "delete-folder"; {
	case s.aimed && (asFolders || probe == "discard" || probe == "chmod"):
		// This says what the folders hold, though no file in them is touched.
		count = s.contents
		if probe == "discard" {
			verb, m.Notes = "Discards", []string{"The command will fail, since a directory cannot take the place of a device."}
		} else if asFolders && count.N > 0 {
			m.Notes = []string{"The command will fail, since it cannot remove a directory that holds files."}
		}
		m.Detail = verb + " " + s.directories(count)
	case asFolders && s.All(loss.Folder):
		m.Detail = verb + " " + s.directories(count)
	case probe == "chmod" && count.Folders > 0:
		m.Detail = verb + " " + s.files() + " and " + printable.Count(count.Folders, "folder") + s.where()
	case probe == "chmod":
		m.Detail = verb + " " + s.files() + s.where()
	default:
		m.Detail = verb + " " + s.files() + size(count) + s.where()
	}
	if len(s.Refused) > 0 {
		m.Detail += `; rm refuses "." and "..", but is aimed at `
		if s.refused.N > 0 || !s.refused.AtLeast {
			m.Detail += roughly(s.refused) + size(s.refused) + " in "
		}
		names := slices.Compact(s.Refused)
		m.Detail += printable.Series(names[:min(len(names), namesShown)])
	}
	m.Impact = &Impact{Count: count.N, Unit: "files", Bytes: &count.Bytes, AtLeast: count.AtLeast}
	return m
}

func (s fileSum) verb(probe string) string {
	switch {
	case s.only(effect.Shred):
		return "Shreds"
	case s.only(effect.Truncate):
		return "Truncates"
	case s.only(effect.Chown, effect.ChownTree):
		return "Changes the owner of"
	case probe == "chmod":
		return "Changes permissions of"
	case probe == "discard":
		return "Destroys"
	case probe == "empty":
		return "Empties"
	case probe == "overwrite":
		return "Overwrites"
	case probe == "mirror":
		return "Deletes or overwrites"
	}
	return "Deletes"
}

// mirrorsUnknown reports whether it cannot be told which of a destination's files stay.
func mirrorsUnknown(e *loss.Entry) bool {
	return e.Unknown.Has(loss.Outdated) || e.Step.MayLoseMore || e.Step.MayLoseLess ||
		slices.ContainsFunc(e.Step.Files, func(file effect.File) bool { return file.Reach.Mirrors && !host.Exists(file.Source) })
}

// files is exact about files that the command names one by one. A tree can
// change before the command runs, so its count is marked as approximate.
func (s fileSum) files() string {
	if s.namesFiles() && !s.touched.AtLeast {
		return printable.Count(s.touched.N, "file")
	}
	return roughly(s.touched)
}

func (s fileSum) namesFiles() bool {
	return s.All(loss.File) && s.touched.N == len(s.Places) && s.touched.Folders == 0
}

// where lists the places: " in ./a, ./b, ./c and 2 more". Absent ones are named only if there is nothing else.
func (s fileSum) where() string {
	var names []string
	nothing := s.All(loss.Absent)
	for _, place := range s.Places {
		if place.Kind != loss.Absent || nothing {
			names = append(names, place.Name)
		}
	}
	if more := len(names) - namesShown; more > 1 {
		names = append(names[:namesShown], fmt.Sprintf("%d more", more))
	}
	switch {
	case len(names) == 0:
		return ""
	case nothing && s.touched.N == 0:
		return ": there is nothing at " + printable.Series(names)
	case s.namesFiles():
		return ": " + printable.Series(names)
	}
	return " in " + printable.Series(names)
}

// directories words whole folders: "directory with ~89 files (2.1 MB)".
func (s fileSum) directories(count loss.Count) string {
	folders := "directory"
	if n := len(s.Places); n > 1 {
		folders = printable.Count(n, folders)
	}
	return folders + " with " + roughly(count) + size(count)
}

func roughly(count loss.Count) string {
	if count.N > 0 && !count.AtLeast {
		return "~" + printable.Count(count.N, "file")
	}
	return atLeast(count) + printable.Count(count.N, "file")
}

func atLeast(count loss.Count) string {
	if count.AtLeast {
		return "at least "
	}
	return ""
}

func size(count loss.Count) string {
	if count.N == 0 {
		return ""
	}
	return " (" + printable.Size(count.Bytes) + ")"
}
