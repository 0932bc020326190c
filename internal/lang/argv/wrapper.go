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

// wrappers describes the programs that only change how their command runs.
var wrappers = table[wrapper]{
	// These change a command's user, priority or limits.
	{"builtin nohup setsid noglob nocorrect coproc - busybox toybox chronic unbuffer fakeroot eatmydata torsocks please " +
		"cross-env winpty tini dumb-init dbus-run-session valgrind", wrapper{}},
	{"and or not begin", wrapper{}}, // fish's, on a line that was not said to be fish
	{"command", wrapper{idle: "-v -V"}},
	{"exec", wrapper{valued: "-a"}},
	{"time gtime", wrapper{valued: "-f --format -o --output"}},
	{"nice", wrapper{valued: "-n --adjustment"}},
	{"ionice", wrapper{valued: "-c --class -n --classdata", idle: "-p --pid -P -u"}},
	{"run-as", wrapper{skip: 1}}, // Android's, which takes the name of an app.
	{"chrt taskset", wrapper{skip: 1, idle: "-p --pid"}},
	{"timeout gtimeout", wrapper{skip: 1, valued: "-s --signal -k --kill-after"}},
	{"flock", wrapper{skip: 1, valued: "-w --timeout --wait -E --conflict-exit-code -c --command"}},
	{"stdbuf", wrapper{valued: "-i --input -o --output -e --error"}},
	{"caffeinate", wrapper{valued: "-t -w"}},
	{"strace ltrace", wrapper{valued: "-e -o -p -s -u -E -P -a -b -I -O -S -X"}},
	{"perf", wrapper{subcommand: "stat|record|trace", valued: "-e --event -o --output -r --repeat -F --freq -p --pid -C --cpu"}},
	{"pkexec run0", wrapper{valued: "-u --user -g --group --setenv --unit", chdir: "-D --chdir"}},
	{"gosu su-exec setuidgid", wrapper{skip: 1}},
	{"retry", wrapper{valued: "-d --delay -m --message -t --times -u --until -w --while"}},
	{"rlwrap", wrapper{valued: "-b -C -D -f -H -l -P -q -s -S -z"}},
	{"faketime", wrapper{skip: 1, valued: "-p"}},
	{"arch xcrun", wrapper{valued: "--sdk", idle: "--find"}},
	{"xvfb-run", wrapper{valued: "-e --error-file -f --auth-file -n --server-num -p --xauth-protocol -s --server-args -w --wait"}},
	{"sshpass", wrapper{valued: "-p -f -d -P"}},
	{"proxychains proxychains4", wrapper{valued: "-f"}},

	// These give a command a unit, a namespace or processors of its own.
	{"systemd-run", wrapper{valued: "-u --unit -p --property -E --setenv --uid --gid --slice --description", chdir: "--working-directory"}},
	{"systemd-inhibit", wrapper{valued: "--what --who --why --mode"}},
	{"unshare", wrapper{valued: "-S --setuid -G --setgid", chdir: "-w --wd"}},
	{"firejail prlimit", wrapper{idle: "-p --pid"}},
	{"setpriv", wrapper{valued: "--reuid --regid --ruid --rgid --euid --egid --groups --inh-caps --ambient-caps --bounding-set"}},
	{"numactl", wrapper{valued: "-i --interleave -m --membind -N --cpunodebind -C --physcpubind --preferred"}},

	// These run a tool from a project's dependencies.
	{"npx pnpx bunx", wrapper{valued: "-p --package -w --workspace --registry -c --call"}},
	{"npm", wrapper{subcommand: "exec|x", valued: "-p --package -w --workspace --registry -c --call", chdir: "-C --prefix"}},
	{"pnpm yarn bun", wrapper{subcommand: "exec|dlx|x", valued: "-p --package -F --filter", chdir: "-C --dir --cwd"}},
	{"uvx", wrapper{valued: uvValued}},
	{"uv", wrapper{subcommand: "run|tool", optionalWord: "run", valued: uvValued, chdir: "--directory"}},
	{"poetry pipenv pdm hatch rye pipx pixi", wrapper{
		subcommand: "run", valued: "--spec --python -e --environment -P --project", chdir: "-C --directory",
	}},
	{"conda mamba micromamba", wrapper{subcommand: "run", valued: "-n --name -p --prefix", chdir: "--cwd"}},
	{"bundle bundler composer asdf rbenv pyenv nodenv", wrapper{subcommand: "exec", valued: "--gemfile"}},
	{"spring corepack", wrapper{}},
	{"dotnet", wrapper{subcommand: "tool run"}},
	{"coverage", wrapper{subcommand: "run", valued: "--source --rcfile --include --omit --data-file"}},
	{"fnm volta", wrapper{subcommand: "exec|run", valued: "--using --node --npm --yarn"}},
	{"nvm", wrapper{subcommand: "exec", skip: 1}},

	// These run a command with secrets or tools loaded.
	{"dotenv env-cmd", wrapper{optionalWord: "run", valued: "-e -f --file -v -c"}},
	{"doppler op infisical dotenvx railway devbox foreman honcho", wrapper{
		subcommand: "run", valued: "-p --project -c --config -e --env --environment -f --env-file -s --service",
	}},
	{"direnv aws-vault", wrapper{subcommand: "exec", skip: 1, valued: "-d --duration -t --mfa-token --region --prompt --backend"}},
	{"envchain", wrapper{skip: 1, idle: "-s --set -l --list"}},
	{"chamber mise saml2aws", wrapper{subcommand: "exec|x", afterDashes: true}},
}

const uvValued = "-w --with --with-requirements --with-editable --from -p --python --project --package --extra --no-extra " +
	"--group --no-group --only-group --env-file --index --index-url --extra-index-url --default-index"
