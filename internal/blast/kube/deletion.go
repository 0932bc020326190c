package kube

import (
	"slices"
	"strings"

	"shellfirm/internal/argv"
	"shellfirm/internal/blast"
	"shellfirm/internal/blast/server"
	"shellfirm/internal/host"
	"shellfirm/internal/shell"
)

// deletion is one "kubectl delete" on the line.
type deletion struct {
	client client
	query  query
	// selects is set when flags choose the objects, not names.
	selects bool
}

// query is a set of objects, in terms that "get" and "delete" share.
type query struct {
	// operands are "KINDS", "KINDS NAME…" or "KIND/NAME…".
	operands                  []string
	namespace, labels, fields string
	everywhere                bool
}

// valuedFlags and switches are the flags whose effect on the target is known.
// The rest, such as --kubeconfig, --server, --as and -f, rule a measurement out.
func valuedFlags() []string {
	return []string{
		"--context", "-n", "--namespace", "-l", "--selector", "--field-selector",
		"--grace-period", "--timeout", "--request-timeout", "-o", "--output", "-v", "--v",
	}
}

func switches() []string {
	return []string{"--all", "-A", "--all-namespaces", "--force", "--now", "--wait", "--cascade", "--dry-run", "--ignore-not-found", "-i", "--interactive"}
}

func argsOf(command *shell.Command) argv.Args {
	return argv.Grammar{Valued: valuedFlags()}.Parse(command.Args())
}

func parse(h host.Host, target blast.Target) (deletion, error) {
	command, args := target.Command, argsOf(target.Command)
	if !isClient(command) || !server.Same(h, command, "KUBE") || slices.ContainsFunc(server.Preceding(target), mayInterfere) ||
		!args.Only(append(valuedFlags(), switches()...)...) {
		return deletion{}, blast.ErrUnmeasurable
	}
	value := func(names ...string) shell.Word {
		word, _ := args.Value(names...)
		return word
	}
	words, err := server.Known(append([]shell.Word{
		value("--context"), value("-n", "--namespace"), value("-l", "--selector"), value("--field-selector"),
	}, args.Operands...))
	if err != nil {
		return deletion{}, err
	}
	context, namespace, labels, fields, operands := words[0], words[1], words[2], words[3], words[4:]
	if len(operands) < 2 || operands[0] != "delete" {
		return deletion{}, blast.ErrUnmeasurable
	}
	d := deletion{
		client:  client{command.Program(), context},
		query:   query{operands[1:], namespace, labels, fields, args.Has("-A", "--all-namespaces")},
		selects: args.Has("--all") || labels != "" || fields != "",
	}
	// kubectl wants names or a selection, and refuses both or neither.
	if named := len(operands) > 2 || strings.Contains(operands[1], "/"); named == d.selects {
		return deletion{}, blast.ErrUnmeasurable
	}
	return d, nil
}

func isClient(command *shell.Command) bool {
	return command.Program() == "kubectl" || command.Program() == "oc"
}

// mayInterfere reports whether an earlier command might switch the context or
// add to the cluster, so that what is listed now is not what gets deleted.
func mayInterfere(command *shell.Command) bool {
	if !isClient(command) {
		return true
	}
	operands := append(shell.Texts(argsOf(command).Operands), "", "")
	switch operands[0] {
	case "get", "describe", "logs", "top", "wait", "version", "cluster-info", "delete":
		return false
	case "config":
		return !slices.Contains([]string{"current-context", "get-contexts", "view"}, operands[1])
	}
	return true
}
