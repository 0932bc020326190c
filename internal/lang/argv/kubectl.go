package argv

import "shellfirm/internal/lang/shell"

// KubectlNames lists the names and usual aliases of the programs that take kubectl's arguments.
const KubectlNames = "kubectl oc k kubecolor microk8s.kubectl"

// Kuberc stands in the Via of a command that kubectl's file of preferences has rewritten.
const Kuberc = "kuberc"

const kubectlValued = "-n --namespace --context --kuberc --kubeconfig --cluster --user -s --server --token --as -l --selector --field-selector " +
	"-f --filename -k --kustomize -o --output -p --patch -c --container --replicas --grace-period --timeout --request-timeout -v --v"

// IsKubectl reports whether a program is one of [KubectlNames].
func IsKubectl(program string) bool { return hasField(KubectlNames, Tool(program)) }

// Kubectl reads a kubectl command. Letter case is ignored, as it is in the names of kinds.
func Kubectl(cmd *shell.Command) Args {
	switches := list("--all -A --all-namespaces --force --now --dry-run --insecure-skip-tls-verify")
	return Grammar{Valued: list(kubectlValued), Switches: switches, IgnoreCase: true}.Parse(cmd.Args())
}
