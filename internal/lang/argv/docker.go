package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

const (
	// DockerNames lists the programs that take the arguments of docker or of "docker compose".
	DockerNames = "docker podman podman-remote nerdctl finch docker-compose podman-compose"
	// ComposeValued lists the flags with a value that stand between "compose" and its verb.
	ComposeValued = composeProject + " -f"

	composeProject = "--file -p --project-name --project-directory --env-file --profile --ansi --progress --parallel"
	dockerValued   = "-H --host -c --context --config --log-level --connection --namespace --filter --format --time --timeout"
	dockerSwitches = "-D --debug --tls --tlsverify --remote --verbose --compatibility --remove-orphans"
)

// Docker reads a command of one of [DockerNames], or of sail, which hands its arguments to Compose.
func Docker(cmd *shell.Command) Args {
	args := Grammar{Valued: list(dockerValued), Switches: list(dockerSwitches)}.Parse(cmd.Args())
	valued := verbValued(Tool(cmd.Program()), args.Operands)
	if slices.ContainsFunc(args.Flags, isLogLevel) {
		valued += " -l"
	}
	if valued == "" {
		return args
	}
	args.Grammar.Valued = append(args.Grammar.Valued, list(valued)...)
	return args.Grammar.Parse(cmd.Args())
}

// isLogLevel tells the global -l from the one that means --latest.
func isLogLevel(flag Flag) bool { return flag.Name == "-l" && flag.Position == 0 }

// verbValued returns the flags that take a value only with some verbs: -f is a filter, a file or --force.
func verbValued(program string, operands []shell.Word) string {
	const verbs = "ps ls list images stop kill rm remove down up run exec create"
	verb := ""
	if at := slices.IndexFunc(operands, func(word shell.Word) bool { return hasField(verbs, word.Text) }); at >= 0 {
		verb, operands = operands[at].Text, operands[:at]
	}
	switch compose := hasField("docker-compose podman-compose sail", program) || after(operands, "compose") != nil; {
	case compose && verb == "rm":
		return composeProject
	case compose:
		return ComposeValued + " -t --rmi"
	case hasField("ps ls list images", verb):
		return "-f"
	case hasField("stop kill rm remove", verb):
		return "-t"
	}
	return ""
}

// containerPayload reads "docker [compose|container] exec|run NAME COMMAND".
func containerPayload(cmd *shell.Command) []Payload {
	// Docker has a hundred flags that take a value, and these few that do not.
	grammar := Grammar{InOrder: true, mostlyValued: true, Switches: list(dockerSwitches + `
		-d --detach -i --interactive -t --tty -T --no-TTY --no-tty -P --publish-all -q --quiet --rm --init --privileged --read-only
		--no-healthcheck --oom-kill-disable --sig-proxy --build --no-deps --service-ports --use-aliases --quiet-pull
		--quiet-build --use-api-socket --replace --rmi --env-host --no-hosts --read-only-tmpfs --dry-run --help`)}
	args := grammar.Parse(cmd.Args())
	if args.startsWith("compose|container") {
		args = args.resume(1)
	}
	if args.startsWith("unshare") { // Podman's, which stays on this machine.
		return command(cmd, args.resume(1).Operands)
	}
	args, ok := args.enter("exec|run")
	if !ok || len(args.Operands) == 0 || args.Has("--help", "--dry-run") {
		return nil
	}
	words := shell.WithoutDashes(args.Operands[1:])
	entrypoint, replaced := args.Value("--entrypoint")
	switch {
	case strings.Contains(entrypoint.Text, " "): // Compose splits it.
		return withArguments(elsewhere(cmd), entrypoint, words)
	case replaced && !entrypoint.Is(""):
		words = append([]shell.Word{entrypoint}, words...)
	}
	return command(elsewhere(cmd), words)
}
