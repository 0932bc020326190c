package audit

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

// hiddenPath stands for paths that the log may not hold, or could not give back as they are.
const hiddenPath = "***"

// Remedy is a [policy.Remedy] as the log holds it. Each field but the check is enough to let the line through.
type Remedy struct {
	Check            string   `json:"check" jsonschema:"The check's id."`
	Paths            []string `json:"paths,omitempty" jsonschema:"The places for path exceptions."`
	Project          string   `json:"project,omitempty" jsonschema:"The place for a project exception."`
	AllowRecoverable bool     `json:"allow_recoverable,omitempty" jsonschema:"Whether that setting is enough."`
	Ignore           []string `json:"ignore,omitempty" jsonschema:"The ids to ignore."`
}

// remedies returns those of a line that a person has confirmed.
func (e Event) remedies(d Decision) (stored []Remedy) {
	// The event tells these folders anyway. The rest of a path may come from a variable.
	known := []string{e.Dir, e.Repository, d.View.Paths.Follow(d.View.Host.Home()).Path}
	isSecret := func(x policy.Exception) bool {
		rest := x.Place
		for _, folder := range known {
			if paths.Within(x.Place, folder) && len(x.Place)-len(folder) < len(rest) {
				rest = strings.TrimPrefix(x.Place, folder)
			}
		}
		return d.Plan.Unexported || e.quotes.Mask(rest) != rest || !isPlace(x.Place)
	}
	for _, r := range d.Remedies {
		if d.Verdict.UnsavedBecause != "" { // No setting lets such a line through.
			r = policy.Remedy{Check: r.Check}
		}
		remedy := Remedy{Check: r.Check, AllowRecoverable: r.AllowRecoverable, Ignore: r.Ignore}
		for _, x := range r.OnPaths {
			remedy.Paths = append(remedy.Paths, x.Place)
		}
		if slices.ContainsFunc(r.OnPaths, isSecret) {
			remedy.Paths = []string{hiddenPath}
		}
		for _, x := range r.InProject {
			remedy.Project = x.Place
		}
		stored = append(stored, remedy)
	}
	return stored
}

// isPlace reports whether text is an absolute path that can be shown, and pasted as it is shown.
func isPlace(text string) bool {
	return path.IsAbs(text) && len(text) <= maxFieldBytes && printable.Line(text) == text
}
