package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// remoteCarriers describes the programs that run things on another machine or in a container.
var remoteCarriers = table[carrier]{
	// These hand text to a shell on the far side.
	{"ssh autossh mosh", carrier{
		operands: asLogin, wrapper: wrapper{skip: 1, valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -P -Q -R -S -W -w"},
	}},
	{"pdsh pssh parallel-ssh clush", carrier{operands: asLogin, wrapper: wrapper{valued: "-w -x -g -l -h -H -p -t -f -R -o -O"}}},
	{"tsh tailscale", carrier{operands: asLogin, wrapper: wrapper{subcommand: "ssh", skip: 1, valued: "-l --login -p --port --proxy --cluster"}}},
	{"minikube colima railway", carrier{
		operands: asLogin, wrapper: wrapper{subcommand: "ssh", valued: "-p --profile --project -n --node -s --service -e --environment"},
	}},
	{"podman", carrier{operands: asLogin, wrapper: wrapper{subcommand: "machine ssh", valued: "--username"}}},
	{"gh", carrier{operands: asLogin, wrapper: wrapper{subcommand: "codespace|cs ssh", valued: "-c --codespace -R --repo"}}},
	{"heroku", carrier{operands: asLogin, wrapper: wrapper{subcommand: "run|run:detached", valued: "-a --app -r --remote -s --size -e --env"}}},
	{"kamal", carrier{operands: asLogin, wrapper: wrapper{subcommand: "app|server exec", valued: "-d --destination -h --hosts -r --roles"}}},
	{"adb", carrier{operands: asLogin, wrapper: wrapper{subcommand: "shell", valued: "-s -H -P"}}},
	{"sbatch", carrier{operands: notRun, script: "--wrap"}},
	{"aws", carrier{wrapper: wrapper{subcommand: "ecs execute-command"}, operands: notRun, script: "--command"}},
	{"az", carrier{wrapper: wrapper{subcommand: "vm|vmss run-command invoke"}, operands: notRun, script: "--scripts"}},

	// These start a command in a container, a virtual machine or another root.
	{KubectlNames, carrier{wrapper: wrapper{subcommand: "exec|run|debug|rsh", afterDashes: true, valued: kubectlValued}}},
	{KubectlNames, carrier{wrapper: wrapper{subcommand: "exec|rsh", skip: 1, valued: kubectlValued}}},
	{"ddev", carrier{wrapper: wrapper{subcommand: "exec", valued: "-s --service -d --dir"}}},
	{"ddev sail lando", carrier{}}, // They have shortcuts such as "ddev artisan".
	{"lxc incus multipass pct apptainer singularity", carrier{
		wrapper: wrapper{subcommand: "exec", skip: 1, valued: "--env --user --group --cwd --project -B --bind"},
	}},
	{"limactl dokku", carrier{wrapper: wrapper{subcommand: "shell|run", skip: 1, valued: "--workdir -e --env"}}},
	{"distrobox", carrier{wrapper: wrapper{subcommand: "enter", afterDashes: true}}},
	{"lxc-attach", carrier{wrapper: wrapper{afterDashes: true}}},
	{"toolbox devcontainer", carrier{
		wrapper: wrapper{subcommand: "run|exec", valued: "-c --container --workspace-folder --config --container-id --remote-env"},
	}},
	{"ip", carrier{wrapper: wrapper{subcommand: "netns exec", skip: 1}}},
	{"chroot arch-chroot", carrier{wrapper: wrapper{skip: 1}}},
	{"nsenter", carrier{wrapper: wrapper{valued: "-t --target -S --setuid -G --setgid"}}},
	{"wsl", carrier{wrapper: wrapper{valued: "-d --distribution -u --user --cd"}}},
	{"srun", carrier{
		wrapper: wrapper{valued: "-n --ntasks -N --nodes -c --cpus-per-task -p --partition -t --time -A --account -J --job-name --mem --gres"},
	}},
}

// remotePayloads reads the remote carriers that no [carrier] can describe.
func remotePayloads(cmd *shell.Command) []Payload {
	if hasField(DockerNames, Tool(cmd.Program())) {
		return containerPayload(cmd)
	}
	switch Tool(cmd.Program()) {
	case "pwsh", "powershell", "cmd":
		// Their languages are close enough to a shell's for a command and its flags, but not for paths.
		introduces := func(word shell.Word) bool {
			return slices.Contains([]string{"-c", "-command", "/c", "//c"}, strings.ToLower(word.Text))
		}
		if at := slices.IndexFunc(cmd.Words, introduces); at >= 0 {
			return joined(elsewhere(cmd), cmd.Words[at+1:])
		}
	case "salt", "salt-call", "salt-ssh":
		return joined(elsewhere(cmd), after(cmd.Words, "cmd.run", "cmd.shell"))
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
