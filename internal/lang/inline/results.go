package inline

import (
	"slices"
	"strings"
)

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
	case "Path", "PosixPath", "Pathname", "joinpath", "resolve", "abspath", "absolute", "normpath":
		return p.joinedPath(c)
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
