package inline

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// Origin is the file that a program was read from, and the arguments that it is run with. The zero value is a one-liner's.
type Origin struct {
	File string
	Args []Argument
}

// named returns the value of a name by which a program finds its own file.
func (o Origin) named(name string) (value, bool) {
	switch name {
	case "__file__", "__filename", "__FILE__", "import.meta.filename", "import.meta.url":
		return plainValue(o.File), o.File != ""
	case "__dirname", "__dir__", "__DIR__", "import.meta.dirname":
		return plainValue(path.Dir(o.File)), o.File != ""
	}
	return value{}, false
}

// argument returns an element of the list of arguments, such as sys.argv[1].
func (o Origin) argument(list, index string) (value, bool) {
	first, isList := map[string]int{"sys.argv": 1, "process.argv": 2, "ARGV": 0}[list]
	at, err := strconv.Atoi(index)
	if at -= first; !isList || err != nil || at < 0 || at >= len(o.Args) || o.Args[at].Computed {
		return value{}, false
	}
	return plainValue(o.Args[at].Text), true
}

// parentOf returns the folder above a path that is known in full.
func parentOf(v value) value {
	if v.has(computed) || v.has(expanded) || !path.IsAbs(v.String()) {
		return value{}
	}
	return plainValue(path.Dir(path.Clean(v.String())))
}

// DependsOnArguments reports whether a program seems to choose what it does by its arguments.
func DependsOnArguments(language Language, text string) bool {
	if language == SQL || language == MySQL || language == Redis {
		return false
	}
	hasAny := func(text string, signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
	}
	for line := range strings.Lines(text) {
		if hasAny(line, "argv", "ARGV") && hasAny(line, "==", "!=", " in ", "includes", "switch", "match ", "slice", "[1:]") && !hasAny(line, "len(", ".length") {
			return true
		}
	}
	return hasAny(text, "argparse", "optparse", "import click", "import typer", "import fire", "docopt", "commander", "yargs", "parseArgs", "switch (", "elif ") &&
		hasAny(text, "argv", "ARGV", "parse_args", "click", "typer", "fire", "docopt", "parse")
}
