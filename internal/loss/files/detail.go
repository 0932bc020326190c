package files

import (
	"context"
	"fmt"

	"shellfirm/internal/sys/printable"
)

// describer words the usual line: "Deletes ~347 files (12.4 MB) in ./src".
func (p *plan) describer(verb string) func(total) string {
	return func(t total) string { return verb + " " + p.files(t) + size(t) + p.where(t) }
}

// files is exact about files that the command names one by one. A tree can
// change before the command runs, so its count is marked as approximate.
func (p *plan) files(t total) string {
	if p.namesFiles(t) && !t.atLeast {
		return printable.Count(t.files, "file")
	}
	return roughly(t)
}

func (p *plan) namesFiles(t total) bool {
	return p.places.all(file) && t.files == len(p.places.list) && t.folders == 0
}

func (p *plan) where(t total) string {
	switch {
	case len(p.places.list) == 0:
		return ""
	case p.places.all(absent):
		return ": there is nothing at " + p.places.String()
	case p.namesFiles(t):
		return ": " + p.places.String()
	}
	return " in " + p.places.String()
}

// directories words whole folders: "directory with ~89 files (2.1 MB)".
func (p *plan) directories(t total) string {
	folders := "directory"
	if n := len(p.places.list); n > 1 {
		folders = printable.Count(n, folders)
	}
	return folders + " with " + roughly(t) + size(t)
}

// refusal says what "rm -r ." is aimed at, though rm will not do it.
func (p *plan) refusal(ctx context.Context) string {
	var names []string
	for _, folder := range p.refused[:min(len(p.refused), placesShown)] {
		names = append(names, p.places.here.name(folder, folder))
	}
	text := `; rm refuses "." and "..", but is aimed at `
	if t, err := countInside(ctx, p.refused); err == nil {
		text += roughly(t) + size(t) + " in "
	}
	return text + printable.Series(names)
}

func roughly(t total) string {
	count := printable.Count(t.files, "file")
	switch {
	case t.atLeast:
		return "at least " + count
	case t.files == 0:
		return count
	}
	return "~" + count
}

func size(t total) string {
	if t.files == 0 {
		return ""
	}
	return fmt.Sprintf(" (%s)", printable.Size(t.bytes))
}
