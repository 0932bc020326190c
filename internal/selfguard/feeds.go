package selfguard

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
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
func (w Watch) foundBy(find *shell.Command, act effect.Act) Asset {
	args := find.Args()
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P"}, args[0].Text) {
		args = args[1:]
	}
	start := slices.IndexFunc(args, func(arg shell.Word) bool { return strings.IndexAny(arg.Text, "-!(") == 0 })
	if start < 0 {
		start = len(args)
	}
	roots, tests := args[:start], shell.Texts(args[start:])
	if len(roots) == 0 {
		roots = shell.Literals(".")
	}
	if asset := w.byOperands(find, roots, effect.Edit); asset != 0 {
		return asset
	}
	patterns, understood := namePatterns(tests)
	for _, pattern := range patterns {
		if asset := w.places().named(pattern); asset != 0 {
			return asset
		}
	}
	if act == effect.Chmod || act == effect.Chown {
		return 0 // Like "chmod -R", a sweep of permissions is not aimed at what it comes across.
	}
	for _, root := range roots {
		if dir := find.Path(root); dir != "" && understood {
			if asset := w.places().matching(dir, patterns); asset != 0 {
				return asset
			}
		}
	}
	return 0
}

// namePatterns returns the names that find asks for, and whether it asks for
// nothing else that could leave a file out.
func namePatterns(tests []string) (patterns []string, understood bool) {
	understood = true
	for i := 0; i < len(tests); i++ {
		switch test, hasValue := tests[i], i+1 < len(tests); {
		case test == "!", test == "-not", test == "-prune":
			return nil, false
		case hasValue && (test == "-name" || test == "-iname"):
			i++
			patterns = append(patterns, tests[i])
		case hasValue && test == "-type" && tests[i+1] == "f":
			i++
		case !slices.Contains([]string{"-print", "-print0", "-depth", "-o", "(", ")"}, test):
			understood = false
		}
	}
	return patterns, understood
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
