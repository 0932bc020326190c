package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// remoteCarriers describes the programs that run things on another machine or in a container.
func remoteCarriers(program string) []carrier {
	carriers := slices.Concat(logins(program), guests(program))
	for i := range carriers {
		carriers[i].place = elsewhere
	}
	return carriers
}

// logins hand text to a shell on the far side.
func logins(program string) []carrier {
	login := func(w wrapper) []carrier { return []carrier{{wrapper: w, operands: asLogin}} }
	switch program {
	case "ssh", "autossh", "mosh":
		return login(wrapper{skip: 1, valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -P -Q -R -S -W -w"})
	case "pdsh", "pssh", "parallel-ssh", "clush":
		return login(wrapper{valued: "-w -x -g -l -h -H -p -t -f -R -o -O"})
	case "tsh", "tailscale":
		return login(wrapper{subcommand: "ssh", skip: 1, valued: "-l --login -p --port --proxy --cluster"})
	case "minikube", "colima", "railway":
		return login(wrapper{subcommand: "ssh", valued: "-p --profile --project -n --node -s --service -e --environment"})
	case "podman":
		return login(wrapper{subcommand: "machine ssh", valued: "--username"})
	case "gh":
		return login(wrapper{subcommand: "codespace|cs ssh", valued: "-c --codespace -R --repo"})
	case "heroku":
		return login(wrapper{subcommand: "run|run:detached", valued: "-a --app -r --remote -s --size -e --env"})
	case "kamal":
		return login(wrapper{subcommand: "app|server exec", valued: "-d --destination -h --hosts -r --roles"})
	case "adb":
		return login(wrapper{subcommand: "shell", valued: "-s -H -P"})
	case "sbatch":
		return []carrier{{operands: notRun, script: "--wrap"}}
	case "aws":
		return []carrier{{wrapper: wrapper{subcommand: "ecs execute-command"}, operands: notRun, script: "--command"}}
	case "az":
		return []carrier{{wrapper: wrapper{subcommand: "vm|vmss run-command invoke"}, operands: notRun, script: "--scripts"}}
	}
	return nil
}

// guests start a command in a container, a virtual machine or another root.
func guests(program string) []carrier {
	if IsKubectl(program) {
		return []carrier{
			{wrapper: wrapper{subcommand: "exec|run|debug|rsh", afterDashes: true, valued: kubectlValued}},
			{wrapper: wrapper{subcommand: "exec|rsh", skip: 1, valued: kubectlValued}},
		}
	}
	var w wrapper
	switch program {
	case "ddev": // Like sail and lando, it also has shortcuts such as "ddev artisan".
		return []carrier{{wrapper: wrapper{subcommand: "exec", valued: "-s --service -d --dir"}}, {}}
	case "sail", "lando":
	case "lxc", "incus", "multipass", "pct", "apptainer", "singularity":
		w = wrapper{subcommand: "exec", skip: 1, valued: "--env --user --group --cwd --project -B --bind"}
	case "limactl", "dokku":
		w = wrapper{subcommand: "shell|run", skip: 1, valued: "--workdir -e --env"}
	case "distrobox":
		w = wrapper{subcommand: "enter", afterDashes: true}
	case "lxc-attach":
		w = wrapper{afterDashes: true}
	case "toolbox", "devcontainer":
		w = wrapper{subcommand: "run|exec", valued: "-c --container --workspace-folder --config --container-id --remote-env"}
	case "ip":
		w = wrapper{subcommand: "netns exec", skip: 1}
	case "chroot", "arch-chroot":
		w = wrapper{skip: 1}
	case "nsenter":
		w = wrapper{valued: "-t --target -S --setuid -G --setgid"}
	case "wsl":
		w = wrapper{valued: "-d --distribution -u --user --cd"}
	case "srun":
		w = wrapper{valued: "-n --ntasks -N --nodes -c --cpus-per-task -p --partition -t --time -A --account -J --job-name --mem --gres"}
	default:
		return nil
	}
	return []carrier{{wrapper: w}}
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
