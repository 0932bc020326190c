package inline

import (
	"cmp"
	"slices"
	"strings"
)

// call is one call in a program.
type call struct {
	// name is the whole chain: "os.path.join".
	name                string
	receiver, arguments value
	// function is set when the program defines what it calls.
	function *function
	// tagged is set for a call that is written as a template: sql`…`.
	tagged bool
}

func (c call) method() string { return c.name[strings.LastIndexByte(c.name, '.')+1:] }

// owner is the chain before the method, or "" for a bare function.
func (c call) owner() string { return strings.TrimSuffix(strings.TrimSuffix(c.name, c.method()), ".") }

// in reports whether the chain starts at one of the modules.
func (c call) in(modules ...string) bool {
	root, _, _ := strings.Cut(c.owner(), ".")
	return slices.Contains(modules, root)
}

// mentions reports whether the chain holds a word, in any letter case.
func (c call) mentions(lower string) bool { return strings.Contains(strings.ToLower(c.name), lower) }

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
	if p.wildcardModule != "" && c.owner() == "" && isAnyOf(c.name, "remove", "system", "popen", "chdir", "run", "call") {
		c.name = chain(p.wildcardModule, c.name)
	}
	p.listsFiles = p.listsFiles || p.listsDirectory(c)
	p.changeList(c)
	p.callback(c)
	switch first := c.arguments.first(); {
	case c.function != nil:
		p.apply(c.function, c.arguments)
	case p.redisKeys(c), p.deletion(c):
	case first.each:
		for _, item := range first.items {
			once := c
			once.arguments.items = append([]value{item}, p.reuse(c.arguments.rest()).items...)
			p.dispatch(once)
		}
	default:
		p.dispatch(c)
	}
	result := p.result(c)
	result.name = cmp.Or(result.name, c.name)
	return result
}

func (p *program) dispatch(c call) {
	if !p.process(c) {
		p.overwrite(c)
		p.database(c)
		p.request(c)
	}
}

// callback follows a function that a call is given as its first argument.
func (p *program) callback(c call) {
	given := c.arguments.first()
	method, isSymbol := strings.CutPrefix(given.source, "&:") // Ruby's each(&:destroy)
	switch {
	case isSymbol:
		owner := c.owner()
		if c.receiver.literal != "" {
			owner = c.receiver.first().name
		}
		if isAnyOf(method, "destroy", "destroy!", "delete") {
			method = "destroy_all"
		}
		p.database(call{name: chain(owner, method)})
	case isAnyOf(c.method(), "to_thread", "submit", "register") && given.source == given.name:
		deferred := call{name: given.name, arguments: c.arguments.rest()}
		if !p.deletion(deferred) {
			p.otherChange(deferred)
		}
	case !isAnyOf(c.method(), "map", "forEach", "array_map"):
	case given.function != nil:
		p.apply(given.function, value{items: []value{c.receiver.member()}})
	case !strings.Contains(given.source, "("):
		if given.parts != nil {
			given.name = given.String() // PHP names a function with a string.
		}
		p.deletion(call{name: given.name, arguments: value{items: []value{{source: "…"}}}})
	}
}

// builtin reports whether a call is to one of the functions that some languages
// have without any import.
func (p *program) builtin(c call) bool {
	return c.owner() == "" && p.language != Python && p.language != JavaScript && p.language != Mongo || c.in("Kernel")
}

// result returns the string, path, list or module that a call stands for.
func (p *program) result(c call) value {
	if isInMemory(c) {
		return value{name: inMemory}
	}
	switch c.method() {
	case "require", "import", "__import__", "import_module":
		if module := c.arguments.first(); !module.has(computed) {
			return value{name: moduleName(module.String())}
		}
	case "getattr":
		if arguments := c.arguments.items; len(arguments) > 1 {
			return value{name: chain(arguments[0].name, arguments[1].String())}
		}
	case "client":
		if service := c.arguments.first(); c.in("boto3") && !service.has(computed) {
			return value{name: chain(awsClient, service.String())}
		}
	case "promisify":
		return value{name: c.subject().name}
	case "text", "SQL", "sql", "str", "String", "to_s", "toString", "quote", "escapeshellarg", "shellescape", "dedent":
		return value{parts: p.reuse(c.subject()).parts}
	case "strip", "trim", "squish":
		if len(c.arguments.items) == 0 {
			return value{parts: p.reuse(c.receiver).parts}
		}
	case "split":
		return p.split(c)
	case "format":
		return fill(p.reuse(c.receiver), cutBraces, c.arguments.positional())
	case "sprintf":
		return fill(c.subject(), cutPercent, c.arguments.rest().items)
	case "join":
		return p.join(c)
	default:
		return p.path(c)
	}
	return value{}
}

func (p *program) split(c call) value {
	separator := c.arguments.first()
	if c.in("shlex") {
		return value{parts: separator.parts}
	}
	if c.receiver.parts == nil || c.receiver.has(expanded) {
		return value{}
	}
	switch s := p.reuse(c.receiver).String(); {
	case len(c.arguments.items) == 0 || separator.String() == " ":
		if p.spend(overhead * strings.Count(s, " ")) {
			return fields(s)
		}
	case separator.String() == ";": // Each of these statements is as good as all of them.
		return value{literal: "[", items: []value{plainValue(s)}}
	}
	return value{}
}

func (p *program) join(c call) value {
	list, separator := p.reuse(c.receiver), c.arguments.first()
	switch {
	case hasAnySuffix("."+c.owner(), ".path", ".File"):
		return p.joinedPath(c)
	case c.in("shlex"):
		list, separator = separator, plainValue(" ")
	case p.language == Python:
		list, separator = separator, list
	}
	var parts []part
	for i, item := range list.items {
		if i > 0 {
			parts = append(parts, p.reuse(separator).asParts()...)
		}
		parts = append(parts, item.asParts()...)
	}
	return value{parts: parts}
}

// path returns the path that a call stands for.
func (p *program) path(c call) value {
	switch method := c.method(); method {
	case "Path", "PosixPath", "Pathname", "joinpath", "resolve", "abspath", "absolute", "normpath", "fileURLToPath":
		return p.joinedPath(c)
	case "dirname":
		return parentOf(c.subject())
	case "new", "file":
		if c.in("Pathname", "Bun") {
			return p.joinedPath(c)
		}
	case "expanduser", "expand_path":
		return expandUser(p.reuse(c.subject()))
	case "home", "homedir":
		return expandedValue("${HOME}")
	case "cwd", "getcwd", "pwd":
		return plainValue(".")
	case "mkdtemp", "mkdtempSync", "mktmpdir", "tempdir", "TemporaryDirectory", "NamedTemporaryFile", "makeTempDir", "makeTempDirSync":
		return expandedValue(temporaryPath)
	case "mkstemp":
		return value{literal: "(", items: []value{{}, expandedValue(temporaryPath)}}
	case "gettempdir", "tmpdir", "sys_get_temp_dir":
		return plainValue("/tmp")
	case "getenv", "get", "fetch":
		if len(c.arguments.items) == 1 && (method == "getenv" || hasAnySuffix(c.owner(), "environ", "env", "ENV")) {
			return variable(c.subject())
		}
	}
	return value{}
}

func (p *program) joinedPath(c call) value {
	joined := slices.Clone(p.reuse(c.receiver).parts)
	if joined == nil && c.method() == "joinpath" {
		joined = c.receiver.asParts()
	}
	for _, component := range c.arguments.positional() {
		joined = joinPath(joined, component, p.language == Python || c.method() == "resolve")
	}
	return value{parts: joined}
}
