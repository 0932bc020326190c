package selfguard

import (
	"path"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
)

// printedBy returns the asset whose path a command prints, for op to act on.
func (w Watch) printedBy(source *shell.Command, op effect.Op) Asset {
	args := shell.Texts(source.Args())
	switch source.Program() {
	case "which", "command", "type", "whereis":
		if slices.Contains(args, "shellfirm") {
			return Program
		}
	case "find":
		return w.foundBy(source, op.Act)
	case "ls", "echo", "printf", "realpath", "readlink":
		return w.byOperands(source, source.Args(), op.Act)
	}
	return 0
}

// foundBy returns an asset that find starts in, asks for by name, or would
// come across. Of its tests, only those on names and types are understood.
func (w Watch) foundBy(command *shell.Command, act effect.Act) Asset {
	search, _ := find.Read(command)
	roots := search.Roots
	if asset := w.byOperands(command, roots, effect.Edit); asset != 0 {
		return asset
	}
	patterns, understood := search.NamePatterns()
	for _, pattern := range patterns {
		if asset := w.places().named(pattern); asset != 0 {
			return asset
		}
	}
	if act == effect.Chmod || act == effect.Chown {
		return 0 // Like "chmod -R", a sweep of permissions is not aimed at what it comes across.
	}
	for _, root := range roots {
		if dir := command.Path(root); dir != "" && understood {
			if asset := w.places().matching(dir, patterns); asset != 0 {
				return asset
			}
		}
	}
	return 0
}

// matching returns an asset below dir whose name fits a pattern, or any asset
// there if no pattern is given.
func (p *places) matching(dir string, patterns []string) Asset {
	dir, _ = follow(dir)
	for _, place := range p.fixed {
		fits := func(pattern string) bool {
			matched, _ := path.Match(pattern, path.Base(place.path)) // A bad pattern finds nothing.
			return matched
		}
		if place.file != nil && inside(place.path, dir) && (len(patterns) == 0 || slices.ContainsFunc(patterns, fits)) {
			return place.asset
		}
	}
	return 0
}
