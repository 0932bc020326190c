package inline

import (
	"slices"
	"strings"
)

// call is one call in a program.
type call struct {
	// name is the whole chain: "os.path.join".
	name                string
	receiver, arguments value
}

func (c call) method() string { return c.name[strings.LastIndexByte(c.name, '.')+1:] }

// owner is the chain before the method, or "" for a bare function.
func (c call) owner() string { return strings.TrimSuffix(strings.TrimSuffix(c.name, c.method()), ".") }

// in reports whether the chain starts at one of the modules.
func (c call) in(modules ...string) bool {
	root, _, _ := strings.Cut(c.owner(), ".")
	return slices.Contains(modules, root)
}

// subject is what a call works on: its first argument, or else its receiver.
func (c call) subject() value {
	if arguments := c.arguments.positional(); len(arguments) > 0 {
		return arguments[0]
	}
	return c.receiver
}

// call records what a call does, and returns what is known of its result.
// A name that means one thing everywhere, such as rmtree, counts whatever it is
// called on. A common one, such as remove, only counts in its own module.
func (p *program) call(c call) value {
	if p.opened != "" && c.owner() == "" && isAnyOf(c.name, "remove", "system", "popen", "chdir", "run", "call") {
		c.name = chain(p.opened, c.name)
	}
	if mapped := c.arguments.first(); isAnyOf(c.method(), "map", "forEach", "array_map") && !strings.Contains(mapped.source, "(") {
		if mapped.parts != nil {
			mapped.name = mapped.String() // PHP names a function with a string.
		}
		p.deletion(call{name: mapped.name, arguments: value{items: []value{{source: "…"}}}})
	}
	if !p.deletion(c) && !p.process(c) {
		p.overwrite(c)
		p.database(c)
	}
	result := p.result(c)
	if result.name == "" {
		result.name = c.name
	}
	return result
}

// builtin reports whether a call is to one of the functions that some languages
// have without any import.
func (p *program) builtin(c call) bool {
	return c.owner() == "" && p.language != Python && p.language != JavaScript && p.language != Mongo || c.in("Kernel")
}

// deletion records a call that deletes files.
func (p *program) deletion(c call) bool {
	switch c.method() {
	case "rmtree", "remove_tree", "rm_rf", "rm_r", "remove_dir", "remove_entry", "remove_entry_secure", "deleteDirectory",
		"rimraf", "rimrafSync", "emptyDir", "emptyDirSync":
		p.remove(c, "rm", "-r")
	case "rm", "rmSync", "rm_f", "unlink", "unlinkSync", "remove_file":
		p.removeUnlessRecursive(c, "rm")
	case "rmdir", "rmdirSync", "removedirs":
		p.removeUnlessRecursive(c, "rmdir")
	case "remove", "removeSync", "delete", "sync":
		return p.deletionInModule(c)
	default:
		return false
	}
	return true
}

func (p *program) deletionInModule(c call) bool {
	removes := strings.HasPrefix(c.method(), "remove")
	switch {
	case c.in("rimraf"), removes && c.in("fs-extra"):
		p.remove(c, "rm", "-r")
	case removes && c.in("os", "Deno", "FileUtils"), c.name == "File.delete":
		p.removeUnlessRecursive(c, "rm")
	default:
		return false
	}
	return true
}

func (p *program) removeUnlessRecursive(c call, program string) {
	if c.arguments.enabled("recursive") {
		p.remove(c, "rm", "-r")
	} else {
		p.remove(c, program)
	}
}

func (p *program) remove(c call, command ...string) {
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
		targets = []value{c.receiver}
	case p.language == Perl && c.name == "unlink":
		targets = []value{{source: "$_"}}
	default:
		return
	}
	words := fields(strings.Join(command, " ") + " --").items
	p.run(action{words: append(words, targets...), deletes: true}, value{})
}

// process records a call that starts another program.
func (p *program) process(c call) bool {
	dir := c.arguments.option("cwd")
	switch method := c.method(); {
	case c.in("os") && isAnyOf(method, "system", "popen"), c.in("child_process") && method == "exec", c.name == "$", c.name == "Bun.$",
		isAnyOf(method, "execSync", "shell_exec", "passthru", "create_subprocess_shell", "execaCommand", "execaCommandSync"),
		p.language == PHP && p.builtin(c) && isAnyOf(method, "system", "exec", "popen", "proc_open"):
		p.runScript(c.arguments.first(), dir)
	case isAnyOf(c.owner(), "subprocess", "child_process", "Open3", "execa") && !isAnyOf(method, "list2cmdline", "CompletedProcess"),
		p.builtin(c) && isAnyOf(method, "system", "exec", "spawn"),
		isAnyOf(method, "spawnSync", "execFileSync", "create_subprocess_exec"),
		isAnyOf(c.name, "IO.popen", "Process.spawn", "Bun.spawn", "Deno.Command", "execa"):
		p.runWords(commandWords(c.arguments), dir)
	case method == "call_command":
		p.runWords(append(fields("manage.py").items, c.arguments.positional()...), dir)
	case c.name == "Artisan.call":
		p.runScript(value{parts: append([]part{{"artisan ", plain}}, c.subject().asParts()...)}, dir)
	case method == "chdir":
		p.cd = p.enter(c.subject())
	case c.name == "eval", c.name == "exec" && p.language == Python:
		p.read(p.lexer.syntax, c.subject().String())
	default:
		return false
	}
	return true
}

// commandWords returns the command in the arguments of a call: whatever follows
// a list is an option or a callback.
func commandWords(arguments value) []value {
	listed := arguments.option("args")
	if at := slices.IndexFunc(arguments.items, func(v value) bool { return v.literal != "" }); at >= 0 {
		arguments.items = arguments.items[:at+1]
	}
	return append(arguments.positional(), listed.items...)
}

// result returns the string, path or module that a call stands for.
func (p *program) result(c call) value {
	switch c.method() {
	case "require", "import", "__import__", "import_module":
		if module := c.arguments.first(); !module.has(computed) {
			return value{name: moduleName(module.String())}
		}
	case "getattr":
		if arguments := c.arguments.items; len(arguments) > 1 {
			return value{name: chain(arguments[0].name, arguments[1].String())}
		}
	case "promisify":
		return value{name: c.subject().name}
	case "connect", "Database", "DatabaseSync":
		if c.subject().String() == ":memory:" {
			return value{name: inMemory}
		}
	case "glob", "iglob", "rglob", "globSync", "listdir", "scandir", "walk", "iterdir", "readdir", "readdirSync", "readDir",
		"readDirSync", "children", "each_child", "entries", "finddepth":
		p.lists = p.lists || c.method() != "entries" || c.in("Dir")
	case "find":
		p.lists = p.lists || c.in("Find", "File") || p.builtin(c)
	case "text", "SQL", "str", "String", "to_s", "toString", "quote", "escapeshellarg", "shellescape", "dedent":
		return value{parts: p.again(c.subject()).parts}
	case "split":
		return p.split(c)
	case "format":
		return fill(p.again(c.receiver), "{}", c.arguments.positional())
	case "sprintf":
		return fill(c.subject(), "%s", c.arguments.items[min(1, len(c.arguments.items)):])
	default:
		return p.path(c)
	}
	return value{}
}

func (p *program) split(c call) value {
	separator := c.arguments.first()
	switch {
	case c.in("shlex"):
		return value{parts: separator.parts}
	case c.receiver.parts != nil && !c.receiver.has(expanded) && (len(c.arguments.items) == 0 || separator.String() == " "):
		return fields(p.again(c.receiver).String())
	}
	return value{}
}

// path returns the path that a call stands for.
func (p *program) path(c call) value {
	switch method := c.method(); method {
	case "Path", "PosixPath", "Pathname", "joinpath", "join", "resolve", "abspath", "absolute", "normpath", "new":
		if method == "new" && !c.in("Pathname") || method == "join" && !hasAnySuffix("."+c.owner(), ".path", ".File") {
			break
		}
		joined := slices.Clone(p.again(c.receiver).parts)
		if joined == nil && method == "joinpath" {
			joined = c.receiver.asParts()
		}
		for _, component := range c.arguments.positional() {
			joined = joinPath(joined, component, p.language == Python || method == "resolve")
		}
		return value{parts: joined}
	case "expanduser", "expand_path":
		return expandUser(p.again(c.subject()))
	case "home", "homedir":
		return expandedValue("${HOME}")
	case "cwd", "getcwd", "pwd":
		return plainValue(".")
	case "mkdtemp", "mkdtempSync", "mktmpdir", "tempdir", "TemporaryDirectory", "makeTempDir", "makeTempDirSync":
		return value{name: method, parts: []part{{"$(mktemp -d)", expanded}}}
	case "gettempdir", "tmpdir", "sys_get_temp_dir":
		return plainValue("/tmp")
	case "getenv", "get", "fetch":
		if len(c.arguments.items) == 1 && (method == "getenv" || hasAnySuffix(c.owner(), "environ", "env", "ENV")) {
			return variable(c.subject())
		}
	}
	return value{}
}
