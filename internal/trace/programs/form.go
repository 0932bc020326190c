package programs

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// form is one way to call an opaque tool, and where the call names a path. It has
// a grammar of its own, so a tool needs no entry as a program. Lists are separated by blanks.
type form struct {
	names string
	// command is the subcommand. "|" separates choices, and "*" is any word.
	command string
	// valued holds the flags with a value, other than those in path and chdir.
	valued     string
	singleDash bool
	// One of the flags in when must be on, if there are any, and none of those in unless.
	when, unless string

	// The path is the value of a flag in path, or else the operand with this number, from 1, or else
	// the fallback, in which "*" stands for the last word of the subcommand.
	path     string
	operand  int
	fallback string
	// A relative path starts at the value of a flag in chdir or, if rooted, at the first operand.
	chdir  string
	rooted bool
}

// describeForms records what the tables say of a command.
func (c call) describeForms() {
	name, words := c.name, c.Command.Args()
	if hasField("npm pnpm yarn bun", name) {
		name, words = initializer(words)
	}
	if name == "" {
		return
	}
	c.writesOutput(name, words)
	c.clearsFolder(name, words)
	c.copiesRemotely(name, words)
}

// initializer reads "npm create vite@latest …", which runs create-vite. The name is "" for any other verb.
func initializer(words []shell.Word) (name string, rest []shell.Word) {
	isOperand := func(word shell.Word) bool { return !strings.HasPrefix(word.Text, "-") }
	verb := slices.IndexFunc(words, isOperand)
	if verb < 0 || !words[verb].Is("create") && !words[verb].Is("init") {
		return "", nil
	}
	rest = words[verb+1:]
	at := slices.IndexFunc(rest, isOperand)
	if at < 0 {
		return "", nil
	}
	name, _, _ = strings.Cut(rest[at].Text, "@")
	return "create-" + name, slices.DeleteFunc(slices.Clone(rest[at+1:]), func(word shell.Word) bool { return word.Is("--") })
}

// read returns the arguments after the subcommand, and its last word, if the call has this form.
func (f *form) read(name string, words []shell.Word) (args argv.Args, verb string, ok bool) {
	if !hasField(f.names, name) {
		return argv.Args{}, "", false
	}
	args = argv.Grammar{Valued: strings.Fields(f.valued + " " + f.path + " " + f.chdir), SingleDash: f.singleDash}.Parse(words)
	at := 0
	for choices := range strings.FieldsSeq(f.command) {
		for ; ; at++ {
			if at == len(args.Operands) {
				return argv.Args{}, "", false
			}
			if verb = args.Operands[at].Text; choices == "*" || slices.Contains(strings.Split(choices, "|"), verb) {
				break
			}
			if !args.MayBeValue(at) && !strings.HasPrefix(verb, "+") { // As in "cargo +nightly".
				return argv.Args{}, "", false
			}
		}
		at++
	}
	wanted := f.when == "" || args.Has(strings.Fields(f.when)...)
	return args.After(at), verb, wanted && !args.Has("--help") && !slices.ContainsFunc(strings.Fields(f.unless), func(flag string) bool {
		// "--no-clean" may also be spelled "--clean=false" or "--clean false".
		opposite, given := args.Last(strings.Replace(flag, "--no-", "--", 1))
		value, _ := opposite.PossibleValue()
		return args.Has(flag) || given && strings.HasPrefix(flag, "--no-") && value.Is("false")
	})
}

// target returns the path that a call of this form names, as seen from the working folder, or an empty word.
func (f *form) target(args argv.Args, verb string) shell.Word {
	target, given := args.Value(strings.Fields(f.path)...)
	switch {
	case given:
	case f.operand > 0 && f.operand <= len(args.Operands):
		target = args.Operands[f.operand-1]
	default:
		target = shell.Literal(strings.Replace(f.fallback, "*", verb, 1))
	}
	base, moved := args.Value(strings.Fields(f.chdir)...)
	if f.rooted && len(args.Operands) > 0 && !args.MayBeValue(0) {
		base, moved = args.Operands[0], true
	}
	switch {
	case target.Is("") || target.Is("-"):
		return shell.Word{}
	case moved && !path.IsAbs(target.Text):
		return shell.Join([]shell.Word{base, target}, "/")
	}
	return target
}
