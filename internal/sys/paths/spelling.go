package paths

import (
	"os"
	"strings"
)

// spelled returns a name as the folder has it. On a disk that ignores letter case "SRC"
// opens "src", and only that spelling is in git's index or equal to another operand.
// Unicode normalisation is not modelled.
func (r *Resolver) spelled(dir, name string) string {
	if r.IgnoresCase == nil {
		return name
	}
	names, known := r.spellings.Load(dir)
	if !known {
		names, _ = r.spellings.LoadOrStore(dir, r.listSpellings(dir))
	}
	if onDisk, ok := names.(map[string]string)[strings.ToLower(name)]; ok {
		return onDisk
	}
	return name
}

// listSpellings returns a folder's names by their lower-case form, or none if letter case counts there.
func (r *Resolver) listSpellings(dir string) map[string]string {
	if !r.IgnoresCase(dir) {
		return nil
	}
	entries, _ := os.ReadDir(dir) // The names in a folder that cannot be listed stay as they were typed.
	names := make(map[string]string, len(entries))
	for _, entry := range entries {
		names[strings.ToLower(entry.Name())] = entry.Name()
	}
	return names
}

// WithoutPrivate returns the usual name of a clean path in /etc, /var or /tmp, which macOS keeps in /private.
func WithoutPrivate(file string) string {
	if Within(file, "/private/etc") || Within(file, "/private/var") || Within(file, "/private/tmp") {
		return strings.TrimPrefix(file, "/private")
	}
	return file
}
