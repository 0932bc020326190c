package inline

import (
	"slices"
	"strings"
)

// listsDirectory reports whether a call gives the names of many files.
func (p *program) listsDirectory(c call) bool {
	switch c.method() {
	case "glob", "iglob", "rglob", "globSync", "listdir", "scandir", "walk", "iterdir", "readdir", "readdirSync", "readDir",
		"readDirSync", "children", "each_child", "finddepth":
		return true
	case "entries":
		return c.in("Dir")
	case "find":
		return c.in("Find", "File") || p.builtin(c)
	}
	return false
}

// deletion records a call that deletes files.
func (p *program) deletion(c call) bool {
	if c.name == "shelljs.rm" { // It takes the flags of the program.
		p.run(action{words: append(fields("rm").items, c.arguments.positional()...), deletes: true})
		return true
	}
	method := c.method()
	is := func(methods ...string) bool { return slices.Contains(methods, method) }
	switch {
	case is("rmtree", "remove_tree", "rm_rf", "rm_r", "remove_dir", "remove_entry", "remove_entry_secure", "deleteDirectory"),
		is("rimraf", "rimrafSync", "emptyDir", "emptyDirSync"),
		is("remove", "removeSync", "delete", "sync") && c.in("rimraf"), is("remove", "removeSync") && c.in("fs-extra"):
		p.remove(c, "rm -r")
	case is("rm", "rmSync", "rm_f", "unlink", "unlinkSync", "remove_file"), is("remove", "removeSync") && c.in("os", "Deno", "FileUtils"),
		c.name == "File.delete", is("delete") && c.receiver.parts != nil && len(c.arguments.items) == 0:
		p.remove(c, "rm")
	case is("rmdir", "rmdirSync", "removedirs"):
		p.remove(c, "rmdir")
	default:
		return false
	}
	return true
}

// remove records a deletion as the given command, or as "rm -r" if an option asks for that.
func (p *program) remove(c call, command string) {
	if c.arguments.enabled("recursive") {
		command = "rm -r"
	}
	if p.language != Perl && p.language != Ruby || c.method() == "remove_dir" {
		// The other arguments are options and callbacks.
		c.arguments.items = c.arguments.items[:min(1, len(c.arguments.items))]
	}
	targets := c.arguments.positional()
	switch {
	case len(targets) > 0:
	case c.arguments.option("path").key != "":
		targets = []value{c.arguments.option("path")}
	case c.owner() != "" && !c.in("File", "FileUtils"), c.receiver.parts != nil:
		targets = []value{p.reuse(c.receiver)}
	case p.language == Perl && c.name == "unlink":
		targets = []value{{source: "$_"}}
	default:
		return
	}
	words := fields(command + " --").items
	for _, target := range targets {
		if target.isTemporary() && p.movedToTemporary {
			target.parts = nil
		}
		p.listsFiles = p.listsFiles || p.language == Perl && isAnyOf(target.source, "$_", "@ARGV")
		if target.has(computed) {
			p.noteUnresolved(false, target)
		}
		words = append(words, target)
	}
	p.run(action{words: words, deletes: true})
}

// overwrite records a call that replaces a named file. Writing back a file that
// the program has read is an edit, which loses nothing.
func (p *program) overwrite(c call) {
	if program, paths := transferProgram(c), c.arguments.positional(); program != "" && len(paths) > 1 {
		p.movedToTemporary = p.movedToTemporary || program == "mv" && paths[1].isTemporary()
		p.noteRead(paths[0])
		p.replace(program, paths[0], paths[1])
	} else if path, writes := p.fileAccess(c); writes {
		p.replace("tee", path)
	} else {
		p.noteRead(path)
		p.otherChange(c)
	}
}

func (p *program) noteRead(path value) {
	if !path.has(computed) {
		p.filesRead[p.reuse(path).String()] = true
	}
}

// replace records a program whose last operand is overwritten.
func (p *program) replace(program string, paths ...value) {
	target := paths[len(paths)-1]
	if target.has(computed) || p.filesRead[p.reuse(target).String()] {
		p.noteUnresolved(program == "mv", paths...)
		return
	}
	if program == "mv" && paths[0].has(computed) {
		p.noteUnresolved(false, paths[0])
	}
	p.run(action{words: append(fields(program+" --").items, paths...)})
}

// transferProgram returns "cp" or "mv" for a call that amounts to one.
func transferProgram(c call) string {
	switch method := c.method(); {
	case isAnyOf(method, "copyFile", "copyFileSync"), c.in("shutil", "FileUtils") && isAnyOf(method, "copy", "copy2", "cp"):
		return "cp"
	case method == "renameSync",
		isAnyOf(c.owner(), "shutil", "FileUtils", "File", "os", "fs", "fs.promises") && isAnyOf(method, "move", "mv", "rename", "replace"):
		return "mv"
	}
	return ""
}

// fileAccess returns the file that a call opens, and whether it starts it afresh.
func (p *program) fileAccess(c call) (path value, writes bool) {
	arguments := c.arguments.positional()
	if c.receiver.parts != nil { // A method of a path.
		arguments = append([]value{c.receiver}, arguments...)
	}
	if len(arguments) == 0 {
		return value{}, false
	}
	path, rest := arguments[0], value{items: arguments[1:]}
	switch method := c.method(); {
	case method == "open" && p.language == Perl:
		return perlOpen(rest)
	case c.name == "os.truncate":
		return path, true
	case isAnyOf(method, "open", "fopen", "openSync"):
		return path, strings.HasPrefix(rest.first().String(), "w") || strings.HasPrefix(c.arguments.option("mode").String(), "w")
	case isAnyOf(method, "writeFile", "writeFileSync", "writeTextFile", "writeTextFileSync"), isAnyOf(c.name, "File.write", "Bun.write"),
		c.receiver.parts != nil && isAnyOf(method, "write_text", "write_bytes"):
		appends := c.arguments.enabled("append") || c.arguments.enabled("flag") || c.arguments.enabled("mode")
		return path, !appends
	case method == "file_put_contents":
		return path, len(rest.items) == 1 // A third argument is most often FILE_APPEND.
	case isAnyOf(method, "readFile", "readFileSync", "readTextFile", "readTextFileSync", "read_text", "read_bytes", "file_get_contents"),
		isAnyOf(c.name, "File.read", "File.readlines"):
		return path, false
	}
	return value{}, false
}

// perlOpen reads what follows the handle in open($f, ">", "name") and open(F, ">name").
func perlOpen(arguments value) (path value, writes bool) {
	mode := arguments.first().String()
	writes = strings.HasPrefix(mode, ">") && !hasAnyPrefix(mode, ">>", ">&")
	switch {
	case len(arguments.items) > 1:
		return arguments.items[1], writes
	case arguments.first().has(computed), arguments.first().has(expanded):
		return value{}, false
	}
	return plainValue(strings.TrimLeft(mode, "<> ")), writes
}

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
