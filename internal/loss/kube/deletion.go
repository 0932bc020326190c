package kube

import (
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/host"
)

// query is a set of objects, in terms that "get" and "delete" share.
type query struct {
	selector
	// names is empty when the selector alone chooses. Without kinds, each is "KIND/NAME".
	names []string
}

// selector is the part of a query that those listed together must share.
type selector struct {
	kinds, namespace, labels, fields string
	everywhere                       bool
}

// understood lists the flags whose effect on the target is known. The rest, such
// as --kubeconfig, --server, --as and -f, rule a measurement out.
const understood = "--context -n --namespace -l --selector --field-selector --grace-period --timeout --request-timeout -o --output -v --v " +
	"--all -A --all-namespaces --force --now --wait --cascade --dry-run --ignore-not-found -i --interactive"

// parse reads one "kubectl delete" on the line.
func parse(h host.Host, step *effect.Step) (client, query, error) {
	command, args := step.Command, step.Args
	if !isClient(command) || !server.Same(h, command, "KUBE") || findsOtherConfig(h, command) ||
		!args.Only(strings.Fields(understood)...) {
		return client{}, query{}, loss.ErrUnmeasurable
	}
	value := func(names ...string) shell.Word {
		word, _ := args.Value(names...)
		return word
	}
	words, err := server.Known(append([]shell.Word{
		value("--context"), value("-n", "--namespace"), value("-l", "--selector"), value("--field-selector"),
	}, args.Operands...))
	if err != nil {
		return client{}, query{}, err
	}
	context, namespace, labels, fields, operands := words[0], words[1], words[2], words[3], words[4:]
	if len(operands) < 2 || operands[0] != "delete" {
		return client{}, query{}, loss.ErrUnmeasurable
	}
	q := query{selector{"", namespace, labels, fields, args.Has("-A", "--all-namespaces")}, operands[1:]}
	if !strings.Contains(q.names[0], "/") {
		q.kinds, q.names = q.names[0], q.names[1:]
	}
	if q.refused(args.Has("--all")) {
		return client{}, query{}, loss.ErrUnmeasurable
	}
	return client{command.Program(), context}, q, nil
}

// refused reports whether "kubectl delete" would fail on a query that "get" takes.
// It wants exactly one of names, selectors and --all, and not both -n and -A.
func (q query) refused(all bool) bool {
	named, selected := len(q.names) > 0, q.labels != "" || q.fields != ""
	return named == (all || selected) || all && selected || q.everywhere && q.namespace != ""
}

// findsOtherConfig reports whether a command leaves the folder that the user's
// KUBECONFIG is relative to.
func findsOtherConfig(h host.Host, command *shell.Command) bool {
	relative := func(path string) bool { return path != "" && !filepath.IsAbs(path) }
	return command.Dir != h.Dir && slices.ContainsFunc(filepath.SplitList(h.Getenv("KUBECONFIG")), relative)
}

func isClient(command *shell.Command) bool {
	return command.Program() == "kubectl" || command.Program() == "oc"
}

// mayInterfere reports whether an earlier command might switch the context or
// add to the cluster, so that what is listed now is not what gets deleted.
func mayInterfere(step *effect.Step) bool {
	if !isClient(step.Command) {
		return true
	}
	operands := append(shell.Texts(step.Args.Operands), "", "")
	switch operands[0] {
	case "get", "describe", "logs", "top", "wait", "version", "cluster-info", "delete":
		return false
	case "config":
		return !slices.Contains([]string{"current-context", "get-contexts", "view"}, operands[1])
	}
	return true
}
