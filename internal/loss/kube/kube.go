// Package kube measures what a "kubectl delete" would remove.
//
// It asks the user's own kubectl which kinds the cluster has, then lists them as
// tables, which carry no object's body. It only reads, and writes no cache.
//
// A table still brings each object's metadata to kubectl, which has no flag to leave
// it out. After a client-side "kubectl apply", that holds a copy of a secret's data
// in an annotation. It is neither printed nor stored.
//
// A selection counts the selected objects, and not those that they own, such as a
// deployment's pods.
package kube

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
)

// NewMeasurer returns what measures, for one check, what the rules about deleting from a cluster report.
func NewMeasurer() loss.Measurer {
	return loss.Measurer{Scope: scope, Server: (&credentials{answers: map[string]answer{}}).measure}
}

// scope takes a selector for an application's worth of objects.
func scope(_ disk.View, subject *loss.Subject) loss.Scope {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(subject.Targets, func(target loss.Target) bool { return target.Args.Has(flags...) })
	}
	switch {
	case subject.Probe == "kube-delete-namespace":
		return loss.Namespace
	case subject.Probe != "kube-delete-selection":
		return 0
	case has("--all", "-A", "--all-namespaces"):
		return loss.Namespace
	case has("-l", "--selector", "--field-selector", "-f", "--filename", "-k", "--kustomize"):
		return loss.Project
	}
	return loss.Resource
}

func (s *credentials) measure(ctx context.Context, line loss.Line, subject *loss.Subject) (*loss.Entry, error) {
	c, queries, err := survey(line, subject)
	if err != nil {
		return nil, err
	}
	rewritten := func(target loss.Target) bool { return slices.Contains(target.Step.Command.Via, argv.Kuberc) }
	if slices.ContainsFunc(subject.Targets, rewritten) && !c.readsKuberc(ctx) {
		return nil, loss.ErrUnmeasurable
	}
	c, err = s.signIn(ctx, c)
	defer c.signOut()
	switch {
	case err != nil:
		return nil, err
	case subject.Probe == "kube-delete-namespace":
		return c.measureNamespaces(ctx, queries)
	}
	return c.measureSelection(ctx, queries)
}

// entry completes the details with a listing.
func (l listing) entry(details loss.ResourceDetails) (*loss.Entry, error) {
	if l.partial && len(l.objects) == 0 {
		return nil, loss.ErrUnmeasurable // "At least 0" would only reassure.
	}
	details.Names = map[string][]string{}
	for o := range l.objects {
		details.Names[o.kind] = append(details.Names[o.kind], o.name)
	}
	return &loss.Entry{Touched: &loss.Count{N: len(l.objects), AtLeast: l.partial}, Resources: &details}, nil
}

// survey returns the cluster that a subject's commands go to, and what they ask of
// it. Commands that differ only in names make one query, as a loop's do.
func survey(line loss.Line, subject *loss.Subject) (cluster, []query, error) {
	if slices.ContainsFunc(server.Preceding(line.Plan, subject), mayInterfere) {
		return cluster{}, nil, loss.ErrUnmeasurable
	}
	type key struct {
		selector
		byName bool
	}
	c, names := cluster{host: line.Host}, map[key][]string{}
	for i, target := range subject.Targets {
		to, q, err := parse(line.Host, target.Step)
		if err != nil || i > 0 && to != c.client {
			return cluster{}, nil, loss.ErrUnmeasurable
		}
		k := key{q.selector, len(q.names) > 0}
		c.client, names[k] = to, append(names[k], q.names...)
	}
	var queries []query
	for k, names := range names {
		slices.Sort(names)
		queries = append(queries, query{k.selector, slices.Compact(names)})
	}
	return c, queries, nil
}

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
const understood = "--context --kuberc -n --namespace -l --selector --field-selector --grace-period --timeout --request-timeout -o --output -v --v " +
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
	if _, err := server.Known(args.Values("--kuberc")); err != nil {
		return client{}, query{}, err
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
