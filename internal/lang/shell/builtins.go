package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// builtin applies a command that changes the shell itself. It reports false
// for other commands, and for the builtins whose output matters.
func (r *Reader) builtin(cmd *Command, f frame) (result, bool) {
	words := cmd.Words
	for len(words) > 1 && (words[0].Is("builtin") || words[0].Is("command")) {
		words = words[1:]
	}
	args := words[1:]
	switch words[0].Text {
	case "cd", "chdir":
		return r.changeDir(args, cmd), true
	case "pushd":
		return r.pushDir(args, cmd), true
	case "popd":
		return r.popDir(args), true
	case "eval":
		text := Join(WithoutDashes(args), " ")
		f.position, r.mayHaveMoreVariables = f.position.pinned(), r.mayHaveMoreVariables || !text.Known()
		return r.evaluate(r.gaps.encode(text), f), true
	case "source", ".":
		r.sourceFile(cmd, f)
		return result{}, false
	case "exit":
		r.left = f.decides()
		return result{}, false
	case "false":
		return result{status: fails}, true
	case "test", "[":
		var res result
		if f.decides() {
			res = r.decideTest(args)
		}
		res.test = r.readFileTest(args)
		return res, true
	case "read":
		r.hasAsked = r.hasAsked || f.stdin == Input{}
		r.read(args, cmd.Env, f)
		return result{}, true
	case "getopts":
		if len(args) == 2 && f.decides() {
			return r.getopts(args[0].Text, args[1].Text), true
		} else if len(args) > 1 {
			r.forget(args[1].Text)
			r.forget("OPTARG")
		}
		return result{}, true
	case "mapfile", "readarray":
		r.mapfile(args, f)
	case "printf":
		if len(args) < 2 || !args[0].Is("-v") {
			return result{}, false
		}
		r.printTo(args[1].Text, args[2:])
	case "true", ":":
	case "return":
		r.leave(f.afterFunction, false, f)
		return result{}, true
	case "break":
		r.leave(f.afterLoop, len(args) > 0, f)
	case "continue":
		r.leave(f.afterIteration, len(args) > 0, f)
	case "trap":
		r.setTrap(WithoutDashes(args), f)
	case "alias":
		r.defineAliases(args, f)
	case "unset":
		r.unset(args)
	case "shift":
		r.shift(args)
	case "set":
		r.setOptions(args)
	case "shopt", "setopt", "unsetopt", "emulate":
		r.setNamedOptions(words[0].Text, args)
	default:
		return result{}, false
	}
	return result{status: succeeds}, true
}

// WithoutDashes drops a leading "--".
func WithoutDashes(args []Word) []Word {
	if len(args) > 0 && args[0].Is("--") {
		return args[1:]
	}
	return args
}

// isOption reports whether word is a cluster of options with one of the letters in it.
func isOption(word Word, letters string) bool {
	return strings.HasPrefix(word.Text, "-") && strings.ContainsAny(word.Text, letters)
}

// defineAliases records the aliases that the line makes. One takes effect only
// on later lines, and only in some shells, so it is kept as a function that
// may or may not be defined: both readings of its name are then judged.
func (r *Reader) defineAliases(args []Word, f frame) {
	for _, arg := range args {
		name, text, ok := arg.Cut("=")
		if !ok {
			continue
		}
		if stmts, err := parseAs(r.gaps.encode(text)+` "$@"`, syntax.LangBash, 0); err == nil {
			r.bind(key{name.Text, true}, binding{body: &syntax.Stmt{Cmd: &syntax.Block{Stmts: stmts}}, maybeDefined: true, position: f.position.pinned()})
		}
	}
}

func (r *Reader) unset(args []Word) {
	for _, arg := range args {
		if strings.HasPrefix(arg.Text, "-") {
			continue
		}
		r.bind(key{arg.Text, true}, binding{})
		if !isOption(args[0], "f") {
			r.set(arg.Text, binding{})
		}
	}
}

func (r *Reader) shift(args []Word) {
	n := 1
	if len(args) > 0 {
		n, _ = strconv.Atoi(args[0].Text)
	}
	if len(args) > 0 && args[0].Is("0") {
		return
	}
	b, ok := r.lookup(arguments)
	if !ok || n < 1 || n > len(b.List) || slices.ContainsFunc(b.List[:n], r.gaps.within) {
		r.forget(arguments)
		return
	}
	b.List = b.List[n:]
	r.bind(key{name: arguments}, b)
}

// BuiltinOutput returns what echo, printf or pwd prints.
func (r *Reader) BuiltinOutput(cmd *Command) (Word, bool) {
	var args []string
	for _, arg := range cmd.Args() {
		args = append(args, r.gaps.encode(arg))
	}
	var text string
	var err error
	switch program := cmd.Program(); {
	case program == "echo":
		text, err = echo(args)
	case program == "printf" && len(args) > 0:
		text, err = r.printf(args)
	case program == "pwd" && len(args) == 0:
		text = r.value("PWD") + "\n"
	case program == "pwd" && args[0] == "-P" && cmd.Dir != "":
		text = r.options.Paths.Follow(cmd.Dir).Path + "\n"
	default:
		return Word{}, false
	}
	return r.gaps.decode(text), err == nil
}

// printTo carries out printf -v.
func (r *Reader) printTo(name string, args []Word) {
	if text, known := r.BuiltinOutput(&Command{Words: append(Literals("printf"), args...)}); known {
		r.set(name, r.item(text))
	} else {
		r.forget(name)
	}
}

func echo(args []string) (string, error) {
	options := ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		options, args = options+args[0], args[1:]
	}
	text := strings.Join(args, " ")
	if !strings.Contains(options, "n") {
		text += "\n"
	}
	if !strings.Contains(options, "e") {
		return text, nil
	}
	text, _, err := expand.Format(nil, text, nil)
	return text, err
}

// printf repeats its format until the arguments are used up.
func (r *Reader) printf(args []string) (string, error) {
	if args[0] == "--" && len(args) > 1 {
		args = args[1:]
	}
	format, args := args[0], args[1:]
	var all strings.Builder
	for {
		text, used, err := expand.Format(nil, format, args)
		all.WriteString(text)
		if args = args[used:]; err != nil || used == 0 || len(args) == 0 || !r.spend(0, len(text)) {
			return all.String(), err
		}
	}
}
