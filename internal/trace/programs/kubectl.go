package programs

import (
	"cmp"
	"slices"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// The cloud tools are here because fetching a cluster's credentials makes it the current one.
func init() {
	selects := func(cluster func(call) string) func(call) {
		return func(c call) { c.Opaque, c.Selects.Cluster = true, cluster(c) }
	}
	register(
		program{names: argv.KubectlNames, parse: argv.Kubectl, describe: selects(func(c call) string {
			return cmp.Or(c.nameAfter("config", "use-context"), c.nameAfter("config", "use"), c.nameAfter("ctx"))
		})},
		program{names: "kubectx", describe: selects(func(c call) string { return c.nameAfter() })},
		program{names: "gcloud aws az", parse: exactly(""), describe: selects(fetchedCluster)},
	)
}

// nameAfter returns the only operand after a subcommand, or "".
func (c call) nameAfter(subcommand ...string) string {
	if n, operands := len(subcommand), c.Args.Operands; len(operands) == n+1 && slices.Equal(shell.Texts(operands[:n]), subcommand) {
		return operands[n].Text
	}
	return ""
}

func fetchedCluster(c call) string {
	operands := shell.Texts(c.Args.Operands)
	at := slices.IndexFunc(operands, func(word string) bool { return word == "update-kubeconfig" || word == "get-credentials" })
	if at < 0 {
		return ""
	}
	if flag, given := c.Args.Last("--name", "-n"); given {
		name, _ := flag.PossibleValue()
		return name.Text
	}
	for at++; at < len(operands); at++ {
		if !c.Args.MayBeValue(at) {
			return operands[at]
		}
	}
	return ""
}
