package loss

import (
	_ "embed"
	"slices"
	"strings"
)

// builtinRebuildable names the folders that a build or an install fills, one a line.
//
//go:embed rebuildable.txt
var builtinRebuildable string

// rebuildable is a list of folder names, each between slashes. A name may span
// folders, as "/public/assets/" does.
type rebuildable []string

func newRebuildable(extra []string) rebuildable {
	names := slices.Concat(strings.Fields(builtinRebuildable), extra)
	for i, name := range names {
		names[i] = "/" + strings.Trim(name, "/") + "/"
	}
	return names
}

// covers reports whether a folder is rebuildable or inside one that is. Its
// path starts at the top of its repository, and is empty or ends in a slash.
func (r rebuildable) covers(folder string) bool {
	folder = "/" + folder
	return slices.ContainsFunc(r, func(name string) bool { return strings.Contains(folder, name) })
}
