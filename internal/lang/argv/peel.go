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

	"shellfirm/internal/lang/shell"
)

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
	program := Tool(cmd.Program())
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
	case "perl":
		return peelPerl(cmd)
	}
	found := wrappers.all(program)
	if found == nil {
		return nil
	}
	inner, _ := found[0].unwrap(cmd)
	switch {
	case inner == nil:
	case program == "uv" && inner.Words[0].Is("-"):
		inner.Words = append(shell.Literals("python"), inner.Words...)
	case hasField("npx pnpx bunx npm pnpm yarn bun uvx", program):
		// "prisma@latest" is prisma. A leading "@" only starts a scope.
		if at := strings.LastIndexByte(inner.Words[0].Text, '@'); at > 0 {
			inner.Words = append([]shell.Word{inner.Words[0].Slice(0, at)}, inner.Args()...)
		}
	}
	return inner
}

// peelUnknown guesses the program when its name is a variable or a substitution.
func peelUnknown(cmd *shell.Command, gap *shell.Gap) *shell.Command {
	if from := gap.From; from != nil && slices.Contains([]string{"which", "command", "type"}, from.Program()) {
		if names := (Grammar{}).Parse(from.Args()).Operands; len(names) == 1 {
			return within(cmd, append(names, cmd.Args()...))
		}
	}
	if gap.Source == "$SHELL" {
		return within(cmd, append(shell.Literals("sh"), cmd.Args()...))
	}
	if name := strings.TrimSuffix(strings.ToLower(strings.Trim(gap.Source, "${}")), "_bin"); runsCode(name) { // $PYTHON, $PSQL
		return within(cmd, append(shell.Literals(name), cmd.Args()...))
	}
	// As in `$SUDO rm -rf x`, it may be a wrapper or nothing at all. A lone
	// argument is far more likely a file or a subcommand.
	if len(cmd.Words) > 2 && !isFlag(cmd.Words[1]) {
		inner := within(cmd, cmd.Args())
		inner.Success = nil // It may also be "echo".
		return inner
	}
	return nil
}

func envWrapper() wrapper {
	return wrapper{valued: "-u --unset -S --split-string -P -a --argv0", chdir: "-C --chdir"}
}

// envPayload reads "env -S", which splits its text much as a shell does.
func envPayload(cmd *shell.Command) []Payload {
	args, ok := envWrapper().parse(cmd.Args())
	text, splits := args.Value("-S", "--split-string")
	if !ok || !splits {
		return nil
	}
	return withArguments(envWrapper().moved(cmd, args), shell.Join([]shell.Word{shell.Literal("env"), text}, " "), args.Operands)
}

func peelEnv(cmd *shell.Command) *shell.Command {
	inner, args := envWrapper().unwrap(cmd)
	if inner == nil || args.Has("-S", "--split-string") {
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
	reader, _ := interpreter(cmd.Program())
	args, _ := reader.parse(cmd.Args())
	if args.Has(list(reader.flags + " " + reader.idle + " -p --print --help")...) {
		return nil
	}
	words := args.Operands
	if file, ok := args.Value(list(reader.files)...); ok {
		words = append([]shell.Word{file}, words...)
	}
	if len(words) == 0 || !words[0].Known() || isStandardInput(words[0]) {
		return nil
	}
	if _, inPackage, ok := words[0].Cut("node_modules/"); ok && strings.IndexAny(inPackage.Text, ".@") > 0 { // typeorm/cli.js is typeorm.
		name, _, _ := inPackage.Cut("/")
		words = append([]shell.Word{name}, words[1:]...)
	}
	if args.Has(list(reader.chdir)...) {
		cmd = somewhere(cmd)
	}
	return within(cmd, words)
}

// peelPerl reads `perl -e 'alarm shift; exec @ARGV' 5 COMMAND`, which stands in for timeout on macOS.
func peelPerl(cmd *shell.Command) *shell.Command {
	args := inOrder("-e").Parse(cmd.Args())
	code, _ := args.Value("-e")
	setup, _, execs := strings.Cut(strings.NewReplacer(" ", "", "(", "").Replace(code.Text), "exec@ARGV")
	skip := strings.Count(setup, "shift")
	if !execs || setup != "" && !strings.HasPrefix(setup, "alarm") || strings.Count(setup, ";") > 1 || skip >= len(args.Operands) {
		return nil
	}
	return within(cmd, args.Operands[skip:])
}

// Tool takes a Windows program as it is called from WSL, "docker.exe", for docker.
func Tool(program string) string { return strings.TrimSuffix(program, ".exe") }
