package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// wrapper describes where a program's own arguments end and a command begins.
// Lists of flags are separated by blanks.
type wrapper struct {
	// subcommand is the operands that must come first. "|" separates choices.
	subcommand string
	// optionalWord is a word that may come next and changes nothing: "dotenv [run]".
	optionalWord string
	// valued flags take a value. So do the chdir flags, which name the directory to run in.
	valued, chdir string
	// idle flags mean that nothing runs.
	idle string
	// skip is the number of operands before the command.
	skip int
	// afterDashes is set when the command always follows "--".
	afterDashes bool
}

// parse returns the program's own flags, with the command as the operands. It
// fails for another subcommand, and when nothing is run.
func (w wrapper) parse(words []shell.Word) (Args, bool) {
	args, ok := inOrder(w.valued + " " + w.chdir).Parse(words).enter(w.subcommand)
	if !ok {
		return Args{}, false
	}
	switch {
	case !w.afterDashes:
		if w.optionalWord != "" && args.startsWith(w.optionalWord) {
			args = args.resume(1)
		}
		args = args.resume(w.skip)
	case args.Dashes < 0:
		at := slices.IndexFunc(args.Operands, func(word shell.Word) bool { return word.Is("--") })
		args.Operands, ok = args.Operands[at+1:], at >= 0
	}
	return args, ok && !args.Has(list(w.idle+" --help --version")...)
}

// unwrap returns the command that cmd runs, if any, and cmd's own flags.
func (w wrapper) unwrap(cmd *shell.Command) (*shell.Command, Args) {
	args, ok := w.parse(cmd.Args())
	env, words := cmd.Env, args.Operands
	for len(words) > 0 {
		name, value, assigns := words[0].Cut("=")
		if !assigns {
			break
		}
		env, words = env.With(name.Text, value), words[1:]
	}
	if !ok || len(words) == 0 {
		return nil, args
	}
	inner := within(w.moved(cmd, args), words)
	inner.Env = env
	return inner, args
}

// moved returns cmd in the directory that its flags name.
func (w wrapper) moved(cmd *shell.Command, args Args) *shell.Command {
	moved := *cmd
	for _, dir := range args.Values(list(w.chdir)...) {
		moved.Dir = moved.Path(dir)
	}
	return &moved
}

// enter drops a subcommand from arguments that were read in order, if they start with it.
func (a Args) enter(subcommand string) (Args, bool) {
	for choices := range strings.FieldsSeq(subcommand) {
		for ; !a.startsWith(choices); a = a.resume(1) {
			followsUnlistedFlag := len(a.Operands) > 0 && len(a.Flags) > 0 && a.Flags[len(a.Flags)-1].next == &a.Operands[0]
			if !followsUnlistedFlag {
				return Args{}, false
			}
		}
		a = a.resume(1)
	}
	return a, true
}

// startsWith reports whether the first operand is one of the choices, which "|" separates.
func (a Args) startsWith(choices string) bool {
	return len(a.Operands) > 0 && slices.ContainsFunc(strings.Split(choices, "|"), a.Operands[0].Is)
}

// resume drops n operands from arguments that were read in order, and reads on after them.
func (a Args) resume(n int) Args {
	rest := a.Operands[min(n, len(a.Operands)):]
	if a.Dashes >= 0 {
		a.Operands = rest
		return a
	}
	a.Operands = nil
	a.read(rest)
	return a
}

// within returns words as a command that outer runs.
func within(outer *shell.Command, words []shell.Word) *shell.Command {
	inner := *outer
	inner.Words, inner.Via = words, append(slices.Clip(outer.Via), outer.Program())
	return &inner
}
