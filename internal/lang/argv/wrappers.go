package argv

import "slices"

// wrapperNamed describes a program that only changes how its command runs.
func wrapperNamed(program string) (wrapper, bool) {
	switch program {
	// These change a command's user, priority or limits.
	case "builtin", "nohup", "setsid", "noglob", "nocorrect", "coproc", "-", "busybox", "toybox", "chronic", "unbuffer",
		"fakeroot", "eatmydata", "torsocks", "please", "cross-env", "winpty", "tini", "dumb-init", "dbus-run-session", "valgrind":
		return wrapper{}, true
	case "and", "or", "not", "begin": // fish's, on a line that was not said to be fish
		return wrapper{}, true
	case "command":
		return wrapper{idle: "-v -V"}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "time", "gtime":
		return wrapper{valued: "-f --format -o --output"}, true
	case "nice":
		return wrapper{valued: "-n --adjustment"}, true
	case "ionice":
		return wrapper{valued: "-c --class -n --classdata", idle: "-p --pid -P -u"}, true
	case "chrt", "taskset":
		return wrapper{skip: 1, idle: "-p --pid"}, true
	case "timeout", "gtimeout":
		return wrapper{skip: 1, valued: "-s --signal -k --kill-after"}, true
	case "flock":
		return wrapper{skip: 1, valued: "-w --timeout --wait -E --conflict-exit-code -c --command"}, true
	case "stdbuf":
		return wrapper{valued: "-i --input -o --output -e --error"}, true
	case "caffeinate":
		return wrapper{valued: "-t -w"}, true
	case "strace", "ltrace":
		return wrapper{valued: "-e -o -p -s -u -E -P -a -b -I -O -S -X"}, true
	case "perf":
		return wrapper{subcommand: "stat|record|trace", valued: "-e --event -o --output -r --repeat -F --freq -p --pid -C --cpu"}, true
	case "pkexec", "run0":
		return wrapper{valued: "-u --user -g --group --setenv --unit", chdir: "-D --chdir"}, true
	case "gosu", "su-exec", "setuidgid":
		return wrapper{skip: 1}, true
	case "retry":
		return wrapper{valued: "-d --delay -m --message -t --times -u --until -w --while"}, true
	case "rlwrap":
		return wrapper{valued: "-b -C -D -f -H -l -P -q -s -S -z"}, true
	case "faketime":
		return wrapper{skip: 1, valued: "-p"}, true
	case "arch", "xcrun":
		return wrapper{valued: "--sdk", idle: "--find"}, true
	case "xvfb-run":
		return wrapper{valued: "-e --error-file -f --auth-file -n --server-num -p --xauth-protocol -s --server-args -w --wait"}, true
	case "sshpass":
		return wrapper{valued: "-p -f -d -P"}, true
	case "proxychains", "proxychains4":
		return wrapper{valued: "-f"}, true

	// These give a command a unit, a namespace or processors of its own.
	case "systemd-run":
		return wrapper{valued: "-u --unit -p --property -E --setenv --uid --gid --slice --description", chdir: "--working-directory"}, true
	case "systemd-inhibit":
		return wrapper{valued: "--what --who --why --mode"}, true
	case "unshare":
		return wrapper{valued: "-S --setuid -G --setgid", chdir: "-w --wd"}, true
	case "firejail", "prlimit":
		return wrapper{idle: "-p --pid"}, true
	case "setpriv":
		return wrapper{valued: "--reuid --regid --ruid --rgid --euid --egid --groups --inh-caps --ambient-caps --bounding-set"}, true
	case "numactl":
		return wrapper{valued: "-i --interleave -m --membind -N --cpunodebind -C --physcpubind --preferred"}, true

	// These run a tool from a project's dependencies.
	case "npx", "pnpx", "bunx":
		return wrapper{valued: "-p --package -w --workspace --registry -c --call"}, true
	case "npm":
		return wrapper{subcommand: "exec|x", valued: "-p --package -w --workspace --registry -c --call", chdir: "-C --prefix"}, true
	case "pnpm", "yarn", "bun":
		return wrapper{subcommand: "exec|dlx|x", valued: "-p --package -F --filter", chdir: "-C --dir --cwd"}, true
	case "uvx":
		return wrapper{valued: uvValued}, true
	case "uv":
		return wrapper{subcommand: "run|tool", optionalWord: "run", valued: uvValued, chdir: "--directory"}, true
	case "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "pixi":
		return wrapper{subcommand: "run", valued: "--spec --python -e --environment -P --project", chdir: "-C --directory"}, true
	case "conda", "mamba", "micromamba":
		return wrapper{subcommand: "run", valued: "-n --name -p --prefix", chdir: "--cwd"}, true
	case "bundle", "bundler", "composer", "asdf", "rbenv", "pyenv", "nodenv":
		return wrapper{subcommand: "exec", valued: "--gemfile"}, true
	case "spring", "corepack":
		return wrapper{}, true
	case "dotnet":
		return wrapper{subcommand: "tool run"}, true
	case "coverage":
		return wrapper{subcommand: "run", valued: "--source --rcfile --include --omit --data-file"}, true
	case "fnm", "volta":
		return wrapper{subcommand: "exec|run", valued: "--using --node --npm --yarn"}, true
	case "nvm":
		return wrapper{subcommand: "exec", skip: 1}, true

	// These run a command with secrets or tools loaded.
	case "dotenv", "env-cmd":
		return wrapper{optionalWord: "run", valued: "-e -f --file -v -c"}, true
	case "doppler", "op", "infisical", "dotenvx", "railway", "devbox", "foreman", "honcho":
		return wrapper{subcommand: "run", valued: "-p --project -c --config -e --env --environment -f --env-file -s --service"}, true
	case "direnv", "aws-vault":
		return wrapper{subcommand: "exec", skip: 1, valued: "-d --duration -t --mfa-token --region --prompt --backend"}, true
	case "envchain":
		return wrapper{skip: 1, idle: "-s --set -l --list"}, true
	case "chamber", "mise", "saml2aws":
		return wrapper{subcommand: "exec|x", afterDashes: true}, true
	}
	return wrapper{}, false
}

const uvValued = "-w --with --with-requirements --with-editable --from -p --python --project --package --extra --no-extra " +
	"--group --no-group --only-group --env-file --index --index-url --extra-index-url --default-index"

func fetchesPackages(program string) bool {
	return slices.Contains([]string{"npx", "pnpx", "bunx", "npm", "pnpm", "yarn", "bun", "uvx"}, program)
}
