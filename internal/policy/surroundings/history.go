package surroundings

import (
	"cmp"
	"slices"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// history is what the earlier commands of a line mean for a later one.
type history struct {
	// branch and cluster were last switched to. A switch may fail, so it counts
	// beside the present branch or cluster, not in its place.
	branch, cluster string
	// carrier is the "kubectl exec" or the like that runs the command in a pod.
	carrier *shell.Command
}

func histories(commands []*shell.Command) map[*shell.Command]history {
	of := map[*shell.Command]history{}
	var now history
	var lastClient *shell.Command
	for _, command := range commands {
		// What a command carries comes right after it on the line.
		if slices.ContainsFunc(command.Via, argv.IsKubectl) {
			now.carrier = lastClient
		} else if now.carrier = nil; argv.IsKubectl(command.Program()) {
			lastClient = command
		}
		if now != (history{}) {
			of[command] = now
		}
		now.branch, now.cluster = cmp.Or(branchChosen(command), now.branch), cmp.Or(clusterChosen(command), now.cluster)
	}
	return of
}

func branchChosen(command *shell.Command) string {
	if command.Program() != "git" {
		return ""
	}
	args := argv.Valued("-b -B -c -C").Parse(command.Args())
	if len(args.Operands) == 0 || !args.Operands[0].Is("switch") && !args.Operands[0].Is("checkout") {
		return ""
	}
	created, _ := args.Value("-b", "-B", "-c", "-C")
	return cmp.Or(created.Text, nameAfter(args, args.Operands[0].Text))
}

// clusterChosen also knows the cloud tools that fetch a cluster's credentials,
// since each makes that cluster the current one.
func clusterChosen(command *shell.Command) string {
	switch program := command.Program(); {
	case argv.IsKubectl(program):
		args := argv.Valued("--kubeconfig").Parse(command.Args())
		return cmp.Or(nameAfter(args, "config", "use-context"), nameAfter(args, "config", "use"), nameAfter(args, "ctx"))
	case program == "kubectx":
		return nameAfter(argv.Grammar{}.Parse(command.Args()))
	case program == "gcloud":
		args := argv.Valued("--project --location --region --zone -z --account").Parse(command.Args())
		return nameAfter(args, "container", "clusters", "get-credentials")
	case program == "aws", program == "az":
		args := argv.Valued("--name -n").Parse(command.Args())
		fetches := func(word shell.Word) bool { return word.Is("update-kubeconfig") || word.Is("get-credentials") }
		if name, _ := args.Value("--name", "-n"); slices.ContainsFunc(args.Operands, fetches) {
			return name.Text
		}
	}
	return ""
}

// nameAfter returns the only operand after a subcommand, or "".
func nameAfter(args argv.Args, subcommand ...string) string {
	if n := len(subcommand); len(args.Operands) == n+1 && slices.Equal(shell.Texts(args.Operands[:n]), subcommand) {
		return args.Operands[n].Text
	}
	return ""
}
