package inline

import "strings"

// overwrite records a call that replaces a named file, as tee would. Writing
// back a file that the program has read is an edit, which loses nothing.
func (p *program) overwrite(c call) {
	path, writes := fileAccess(c)
	if path.has(computed) {
		return
	}
	if name := p.again(path).String(); !writes {
		p.filesRead[name] = true
	} else if !p.filesRead[name] && name != computedWord {
		p.run(action{words: append(fields("tee --").items, path)}, value{})
	}
}

// fileAccess returns the file that a call opens, and whether it starts it afresh.
func fileAccess(c call) (path value, writes bool) {
	arguments := c.arguments.positional()
	if c.receiver.parts != nil { // A method of a path.
		arguments = append([]value{c.receiver}, arguments...)
	}
	if len(arguments) == 0 {
		return value{}, false
	}
	path, rest := arguments[0], value{items: arguments[1:]}
	switch method := c.method(); {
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
