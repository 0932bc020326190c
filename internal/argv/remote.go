package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/shell"
)

// remotePayloads returns what cmd runs on another machine or in a container.
func remotePayloads(cmd *shell.Command) []Payload {
	switch program := cmd.Program(); program {
	case "ssh", "autossh", "mosh":
		// Flags may follow the destination too.
		args := inOrder("-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -P -Q -R -S -W -w").Parse(cmd.Args())
		return remoteShell(cmd, args.resume(1).Operands)
	case "pdsh", "pssh", "parallel-ssh", "clush":
		return remoteShell(cmd, inOrder("-w -x -g -l -h -H -p -t -f -R -o -O").Parse(cmd.Args()).Operands)
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return containerPayload(cmd)
	case "kubectl", "oc":
		return podPayload(cmd)
	case "lxc", "incus", "multipass":
		return remoteVerb(cmd, wrapper{verbs: "exec", skip: 1, valued: "--env --user --group --cwd --project"})
	case "distrobox":
		return remoteVerb(cmd, wrapper{verbs: "enter", afterDashes: true})
	case "ddev":
		if payloads := remoteVerb(cmd, wrapper{verbs: "exec", valued: "-s --service -d --dir"}); payloads != nil {
			return payloads
		}
		fallthrough // Like these, it also has shortcuts such as "ddev artisan".
	case "sail", "lando":
		return remoteVerb(cmd, wrapper{})
	case "heroku":
		if inner, _ := (wrapper{verbs: "run run:detached", valued: "-a --app -r --remote -s --size -e --env"}).unwrap(cmd); inner != nil {
			return remoteShell(cmd, inner.Words)
		}
	case "chroot", "arch-chroot":
		return remoteVerb(cmd, wrapper{skip: 1})
	case "nsenter":
		return remoteVerb(cmd, wrapper{valued: "-t --target -S --setuid -G --setgid"})
	case "pwsh", "pwsh.exe", "powershell", "powershell.exe", "cmd", "cmd.exe":
		// Their languages are close enough to a shell's for a command and its flags, but not for paths.
		introduces := func(word shell.Word) bool {
			return slices.Contains([]string{"-c", "-command", "/c", "//c"}, strings.ToLower(word.Text))
		}
		if at := slices.IndexFunc(cmd.Words, introduces); at >= 0 {
			return joined(elsewhere(cmd), cmd.Words[at+1:])
		}
	case "wsl", "wsl.exe":
		return remoteVerb(cmd, wrapper{valued: "-d --distribution -u --user --cd"})
	case "adb":
		if inner, _ := (wrapper{verbs: "shell", valued: "-s -H -P"}).unwrap(cmd); inner != nil {
			return remoteShell(cmd, inner.Words)
		}
	case "vagrant", "gcloud", "fly", "flyctl":
		return sshSubcommand(cmd)
	case "ansible":
		args := Valued("-m --module-name -a --args").Parse(cmd.Args())
		module, named := args.Value("-m", "--module-name")
		kind := module.Text[strings.LastIndexByte(module.Text, '.')+1:]
		if (!named || slices.Contains([]string{"shell", "command", "raw"}, kind)) && !args.Has("-C", "--check") {
			return scripts(elsewhere(cmd), args.Values("-a", "--args")...)
		}
	}
	return nil
}

// elsewhere returns cmd as seen from the far side, where nothing of this machine applies.
func elsewhere(cmd *shell.Command) *shell.Command {
	far := *cmd
	far.Elsewhere, far.Dir, far.Env = cmd.Program(), "", nil
	return &far
}

// remoteShell is for a login that runs its words or, with none, its input.
func remoteShell(cmd *shell.Command, words []shell.Word) []Payload {
	if len(words) == 0 {
		return fromInput(elsewhere(cmd), cmd.Stdin)
	}
	return joined(elsewhere(cmd), words)
}

func remoteVerb(cmd *shell.Command, w wrapper) []Payload {
	inner, _ := w.unwrap(cmd)
	if inner == nil {
		return nil
	}
	return command(elsewhere(cmd), inner.Words)
}

func sshSubcommand(cmd *shell.Command) []Payload {
	args := Valued("-c -C --command").Parse(cmd.Args())
	if !slices.Contains(shell.Texts(args.Operands), "ssh") {
		return nil
	}
	payloads := scripts(elsewhere(cmd), args.Values("-c", "-C", "--command")...)
	if args.Dashes >= 0 {
		payloads = append(payloads, joined(elsewhere(cmd), args.Operands[args.Dashes:])...)
	}
	return payloads
}

// containerPayload reads "docker [compose|container] exec|run NAME COMMAND".
func containerPayload(cmd *shell.Command) []Payload {
	// Docker has a hundred flags that take a value, and these few that do not.
	grammar := Grammar{InOrder: true, mostlyValued: true, Switches: strings.Fields(`
		-d --detach -i --interactive -t --tty -T --no-TTY --no-tty -P --publish-all -q --quiet -D --debug
		--rm --init --privileged --read-only --no-healthcheck --oom-kill-disable --sig-proxy --tls --tlsverify
		--build --no-deps --service-ports --use-aliases --remove-orphans --quiet-pull --compatibility
		--replace --remote --dry-run --help`)}
	args := grammar.Parse(cmd.Args())
	if len(args.Operands) > 0 && (args.Operands[0].Is("compose") || args.Operands[0].Is("container")) {
		args = args.resume(1)
	}
	if len(args.Operands) == 0 || !args.Operands[0].Is("exec") && !args.Operands[0].Is("run") {
		return nil
	}
	if args = args.resume(1); len(args.Operands) == 0 || args.Has("--help", "--dry-run") {
		return nil
	}
	return command(elsewhere(cmd), slices.Concat(args.Values("--entrypoint"), shell.WithoutDashes(args.Operands[1:])))
}

func podPayload(cmd *shell.Command) []Payload {
	grammar := Valued("-n --namespace -c --container --context --kubeconfig --cluster --user --as -s --server")
	args := grammar.Parse(cmd.Args())
	if len(args.Operands) == 0 || !slices.Contains([]string{"exec", "run", "debug", "rsh"}, args.Operands[0].Text) {
		return nil
	}
	if args.Dashes >= 0 {
		return command(elsewhere(cmd), args.Operands[args.Dashes:])
	}
	return remoteVerb(cmd, wrapper{verbs: "exec rsh", skip: 1, valued: strings.Join(grammar.Valued, " ")})
}
