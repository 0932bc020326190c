// Package argv reads a command's words as its program would: which are flags,
// and which are another command.
//
// A command can hold another in two ways. A wrapper such as sudo or env only
// changes how its command runs, so [Peel] takes it off and rules never see it.
// A carrier such as ssh, find or sh -c is a command in its own right that also
// runs others, and [Carried] lists those.
//
// No table of flags is ever complete, so a [Grammar] is lenient: an unlisted
// flag takes no value, but the word after it is remembered as possibly one.
package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/shell"
)

// wrapper describes a program that runs its operands as a command.
type wrapper struct {
	// verbs are the subcommands that do so, if the program has subcommands.
	verbs string
	// filler is a word that may come next and changes nothing: "dotenv [run]".
	filler string
	// valued flags take a value. Among them, chdir names the directory to run in.
	valued, chdir string
	// idle flags mean that nothing runs.
	idle string
	// skip is the number of operands before the command.
	skip int
	// afterDashes is set when the command always follows "--".
	afterDashes bool
}

// Peel returns the command inside any wrappers, or cmd itself if it has none.
func Peel(cmd *shell.Command) *shell.Command {
	for len(cmd.Words) > 0 && len(cmd.Via) <= shell.MaxDepth {
		inner := peelOne(cmd)
		if inner == nil {
			break
		}
		cmd = inner
	}
	return cmd
}

func peelOne(cmd *shell.Command) *shell.Command {
	program := cmd.Program()
	if gaps := cmd.Words[0].Gaps(); len(gaps) == 1 && gaps[0].Source == cmd.Words[0].Text {
		return peelUnknown(cmd, gaps[0])
	}
	switch strings.TrimRight(program, "0123456789.") {
	case "git":
		return peelGit(cmd)
	case "k3s", "k0s", "microk8s", "minikube":
		return peelBundled(cmd)
	case "env":
		return peelEnv(cmd)
	case "sudo", "doas":
		return peelSudo(cmd)
	case "python", "py", "pypy", "php", "node", "ruby":
		return peelScript(cmd)
	}
	w, ok := wrapperNamed(program)
	if !ok {
		return nil
	}
	inner, _ := w.unwrap(cmd)
	if inner != nil && fetchesPackages(program) {
		// "prisma@latest" is prisma. A leading "@" only starts a scope.
		if at := strings.LastIndexByte(inner.Words[0].Text, '@'); at > 0 {
			inner.Words = append([]shell.Word{inner.Words[0].Slice(0, at)}, inner.Args()...)
		}
	}
	return inner
}

// unwrap returns the command that cmd runs, if any, and cmd's own flags.
func (w wrapper) unwrap(cmd *shell.Command) (*shell.Command, Args) {
	grammar := Valued(w.valued + " " + w.chdir)
	grammar.InOrder = !w.afterDashes
	args := grammar.Parse(cmd.Args())
	if w.verbs != "" {
		if len(args.Operands) == 0 || !slices.Contains(strings.Fields(w.verbs), args.Operands[0].Text) {
			return nil, args
		}
		args = args.resume(1)
	}
	if len(args.Operands) > 0 && w.filler != "" && args.Operands[0].Is(w.filler) {
		args = args.resume(1)
	}
	if w.skip > 0 {
		args = args.resume(w.skip)
	}
	words := args.Operands
	if w.afterDashes && args.Dashes >= 0 {
		words = words[args.Dashes:]
	}

	env := cmd.Env
	for len(words) > 0 {
		name, value, assigns := words[0].Cut("=")
		if !assigns {
			break
		}
		env, words = env.With(name.Text, value), words[1:]
	}
	if len(words) == 0 || args.Has(strings.Fields(w.idle+" --help --version")...) {
		return nil, args
	}
	inner := within(cmd, words)
	inner.Env = env
	for _, dir := range args.Values(strings.Fields(w.chdir)...) {
		inner.Dir = inner.Path(dir)
	}
	return inner, args
}

// resume drops n operands and, where they ended the flags, reads on after them.
func (a Args) resume(n int) Args {
	n = min(n, len(a.Operands))
	if !a.grammar.InOrder || a.Dashes >= 0 {
		return a.After(n)
	}
	rest := a.grammar.Parse(a.Operands[n:])
	rest.Flags = slices.Concat(a.Flags, rest.Flags)
	return rest
}

// within returns words as a command that outer runs.
func within(outer *shell.Command, words []shell.Word) *shell.Command {
	inner := *outer
	inner.Words, inner.Via = words, append(slices.Clip(outer.Via), outer.Program())
	return &inner
}

// peelUnknown deals with a program that only the running shell knows.
func peelUnknown(cmd *shell.Command, gap *shell.Gap) *shell.Command {
	if from := gap.From; from != nil && slices.Contains([]string{"which", "command", "type"}, from.Program()) {
		if names := (Grammar{}).Parse(from.Args()).Operands; len(names) == 1 {
			return within(cmd, append(names, cmd.Args()...))
		}
	}
	if gap.Source == "$SHELL" {
		return within(cmd, append(shell.Literals("sh"), cmd.Args()...))
	}
	// As in `$SUDO rm -rf x`, it may be a wrapper or nothing at all. A lone
	// argument is far more likely a file or a subcommand.
	if len(cmd.Words) > 2 && !isFlag(cmd.Words[1]) {
		return within(cmd, cmd.Args())
	}
	return nil
}

func peelEnv(cmd *shell.Command) *shell.Command {
	inner, args := wrapper{valued: "-u --unset -S --split-string -P -a --argv0", chdir: "-C --chdir"}.unwrap(cmd)
	if text, ok := args.Value("-S", "--split-string"); ok {
		return within(cmd, slices.Concat(shell.Literals("env"), shell.Literals(strings.Fields(text.Text)...), args.Operands))
	}
	if inner == nil {
		return nil
	}
	if inner.Words[0].Is("-") { // The old spelling of -i.
		return within(cmd, slices.Concat(shell.Literals("env", "-i"), inner.Args()))
	}
	for _, name := range args.Values("-u", "--unset") {
		inner.Env = inner.Env.With(name.Text, shell.Word{})
	}
	if args.Has("-i", "--ignore-environment") {
		inner.Via[len(inner.Via)-1] = EmptyEnv
	}
	return inner
}

// EmptyEnv stands in a command's Via for an env that clears the environment.
const EmptyEnv = "env -i"

func peelSudo(cmd *shell.Command) *shell.Command {
	inner, args := wrapper{
		valued: "-u --user -g --group -p --prompt -C --close-from -r --role -t --type -T --command-timeout -U --other-user -R --chroot --host",
		chdir:  "-D --chdir",
		idle:   "-l --list -v --validate -V -K",
	}.unwrap(cmd)
	login := args.Has("-i", "--login")
	switch {
	case inner == nil && len(args.Operands) == 0 && (login || args.Has("-s", "--shell")):
		inner = within(cmd, shell.Literals("sh"))
	case inner == nil:
		return nil
	case args.Has("-e", "--edit"):
		inner.Words = append(shell.Literals("sudoedit"), inner.Words...)
	}
	if login {
		inner.Dir = ""
	}
	return inner
}

// peelBundled reads "k3s kubectl …". The tool then talks to the distribution's
// own cluster, not to the one in the user's configuration.
func peelBundled(cmd *shell.Command) *shell.Command {
	words := inOrder("-p --profile").Parse(cmd.Args()).Operands
	if len(words) == 0 || !slices.Contains([]string{"kubectl", "helm", "helm3", "ctr", "crictl"}, words[0].Text) {
		return nil
	}
	inner := within(cmd, slices.Concat(shell.Literals(strings.TrimSuffix(words[0].Text, "3")), shell.WithoutDashes(words[1:])))
	inner.Env = inner.Env.With("KUBECONFIG", shell.Unknown(shell.Gap{Source: cmd.Program()}))
	return inner
}

// peelScript makes the script or module of an interpreter the program:
// "python manage.py flush" is manage.py, and "python -m alembic" is alembic.
func peelScript(cmd *shell.Command) *shell.Command {
	words := cmd.Args()
	for len(words) > 0 && isFlag(words[0]) {
		switch flag := words[0].Text; {
		case flag == "-m", slices.Contains([]string{"-u", "-B", "-O", "-OO", "-I", "-3"}, flag):
			words = words[1:]
		case slices.Contains([]string{"-W", "-X", "-d"}, flag) && len(words) > 1:
			words = words[2:]
		case strings.HasPrefix(flag, "-m"):
			return within(cmd, append([]shell.Word{words[0].Slice(len("-m"), len(flag))}, words[1:]...))
		default: // Such as -c and -e, which bring their own code.
			return nil
		}
	}
	if len(words) == 0 || !words[0].Known() || words[0].Is("-") || words[0].Is("/dev/stdin") {
		return nil
	}
	return within(cmd, words)
}

// peelGit takes off git's global options, which say where a subcommand acts.
// They become the directory and the variables that git itself makes of them.
func peelGit(cmd *shell.Command) *shell.Command {
	grammar := Valued("-C -c --git-dir --work-tree --namespace --config-env --attr-source")
	grammar.InOrder = true
	args := grammar.Parse(cmd.Args())
	if len(args.Flags) == 0 || args.Has("--help", "-h", "--version", "-v") {
		return nil
	}
	inner := *cmd
	inner.Words = slices.Concat(cmd.Words[:1], args.Operands)
	for _, flag := range args.Flags {
		value, _ := flag.PossibleValue()
		switch flag.Name {
		case "-C":
			if !value.Is("") {
				inner.Dir = inner.Path(value)
			}
		case "-c", "--config-env":
			inner.Env = inner.Env.With("GIT_CONFIG_PARAMETERS", value)
		case "--git-dir", "--work-tree", "--namespace", "--attr-source", "--bare",
			"--literal-pathspecs", "--glob-pathspecs", "--noglob-pathspecs", "--icase-pathspecs":
			name := strings.ReplaceAll(strings.TrimPrefix(flag.Name[len("--"):], "git-"), "-", "_")
			inner.Env = inner.Env.With("GIT_"+strings.ToUpper(name), value)
		}
	}
	return &inner
}
