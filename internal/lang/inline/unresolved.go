package inline

import (
	"slices"
	"strings"
)

// Unresolved says that a program changes files in a way that no Command or
// Script describes exactly: it appends, changes a mode, writes back a file that
// it read, or acts on a computed path.
type Unresolved struct {
	// Names are the paths of those changes as far as they are spelled out, and
	// then the program's string literals, any of which may be part of such a path.
	Names []string
	// Moves is set if the program may move a file to a place that is not known.
	Moves bool
}

const (
	// maxNames bounds the paths in [Unresolved], and the literals separately.
	maxNames = 1000
	// maxPath is the length of the longest string that can be a path.
	maxPath = 4096
)

// addName keeps a string that may be part of a path.
func addName(names []string, name string) []string {
	name = strings.TrimLeft(name, "+> ") // Perl puts the mode before the name.
	if name == "" || len(name) > maxPath || len(names) == maxNames || strings.Contains(name, "\n") || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// noteUnresolved records a change to the paths that no other effect describes.
func (p *program) noteUnresolved(moves bool, paths ...value) {
	if p.unresolved == nil {
		p.unresolved = &Unresolved{}
	}
	p.unresolved.Moves = p.unresolved.Moves || moves
	for _, path := range paths {
		if path.parts != nil {
			p.unresolved.Names = addName(p.unresolved.Names, p.reuse(path).String())
		}
	}
}

// unresolvedEffects returns the one effect for all such changes, if there are any.
func (p *program) unresolvedEffects() []Effect {
	if p.unresolved == nil {
		return nil
	}
	for _, literal := range p.literals {
		if !slices.Contains(p.unresolved.Names, literal) {
			p.unresolved.Names = append(p.unresolved.Names, literal)
		}
	}
	return []Effect{{Unresolved: p.unresolved}}
}

// otherChange records a call that may change a file, but amounts to no command.
func (p *program) otherChange(c call) {
	if moves := p.mayMove(c); moves || mayEdit(c) || opensToWrite(c) {
		p.noteUnresolved(moves, c.receiver, c.arguments.first())
	}
}

func (p *program) mayMove(c call) bool {
	switch c.baseMethod() {
	case "rename", "renames", "move", "mv", "movefile", "moveinto":
		return len(c.arguments.positional()) > 0 || c.in("os", "shutil")
	case "replace": // Python's method of strings takes two arguments, and that of paths one.
		return c.in("os") || p.language == Python && len(c.arguments.positional()) == 1
	}
	return false
}

func mayEdit(c call) bool {
	switch method := c.baseMethod(); method {
	case "writetext", "writebytes", "writefile", "writetextfile", "appendfile", "outputfile", "writejson", "createwritestream",
		"fileputcontents", "spew", "truncate", "ftruncate", "chmod", "chmodr", "lchmod", "chown", "chownr",
		"symlink", "symlinkto", "hardlinkto", "copyfile", "copytree":
		return true
	case "write", "binwrite":
		return c.in("File", "IO", "Bun", "Pathname")
	case "copy", "copy2", "cp", "cpr", "link", "ln", "lns", "lnsf", "install":
		return len(c.arguments.items) > 1
	default:
		return c.in("fileinput") && c.arguments.enabled("inplace") || c.in("os", "FileUtils") && strings.HasPrefix(method, "remove")
	}
}

// opensToWrite reports whether a call opens a file with a mode or a flag that allows changes.
func opensToWrite(c call) bool {
	if method := c.baseMethod(); !hasAnySuffix(method, "open", "file", "fileio") && c.name != "File.new" {
		return false
	}
	return slices.ContainsFunc(c.arguments.items, func(argument value) bool {
		if argument.parts == nil {
			return strings.Contains(argument.source, "WRONLY") || strings.Contains(argument.source, "RDWR")
		}
		mode, _, _ := strings.Cut(argument.parts[0].text, ":") // An encoding may follow.
		return hasAnyPrefix(mode, ">", "+<", "+>") && !strings.HasPrefix(mode, ">&") ||
			isAnyOf(strings.Trim(mode, "bt"), "w", "a", "x", "c", "wx", "ax") ||
			strings.Contains(mode, "+") && isAnyOf(strings.Trim(mode, "bt+"), "r", "w", "a", "x", "c")
	})
}

// baseMethod returns the method in a form that the languages share:
// write_file and writeFileSync are both "writefile".
func (c call) baseMethod() string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(c.method(), "Sync"), "_", ""))
}
