package kube

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/host"
)

// client is a way to reach a cluster. kubectl itself refuses a context that the
// user's configuration does not hold.
type client struct{ program, context string }

type cluster struct {
	client client
	host   host.Host
	// replayFile is the kubeconfig that holds [replayUser], if the credential comes from a plugin.
	replayFile string
}

// kind is a type of object that can be listed and deleted.
type kind struct {
	plural, singular, group string
	namespaced              bool
}

// object is one row of a listing. Its kind is spelled as kubectl prints it: "deployment.apps".
type object struct{ namespace, kind, name string }

// listing is a set of objects, so that each counts once.
type listing struct {
	objects map[object]bool
	// partial is set when something could not be listed.
	partial bool
}

func (k kind) qualify(name string) string { return strings.TrimSuffix(name+"."+k.group, ".") }

// kinds leaves out those that cannot be deleted, which are views such as pod
// metrics. An API group that does not answer makes the result partial.
func (c cluster) kinds(ctx context.Context) (kinds []kind, partial bool, err error) {
	out, partial, err := c.ask(ctx, "api-resources", "--verbs=list,delete", "--no-headers")
	for line := range strings.Lines(out) {
		// NAME [SHORTNAMES] APIVERSION NAMESPACED KIND
		cells := strings.Fields(line)
		if len(cells) < 4 {
			return nil, false, loss.ErrUnmeasurable
		}
		last := cells[len(cells)-3:]
		k := kind{plural: cells[0], singular: strings.ToLower(last[2]), namespaced: last[1] == "true"}
		if group, _, grouped := strings.Cut(last[0], "/"); grouped {
			k.group = group
		}
		kinds = append(kinds, k)
	}
	if len(kinds) == 0 {
		return nil, false, cmp.Or(err, loss.ErrUnmeasurable)
	}
	return kinds, partial, nil
}

// list asks for a table. Any other output, "-o name" included, makes kubectl
// fetch whole objects, and so the contents of secrets.
func (c cluster) list(ctx context.Context, q query) (listing, error) {
	args := []string{
		"get", "--server-print", "--no-headers", "--show-kind", "--ignore-not-found",
		"--namespace=" + q.namespace, "--selector=" + q.labels, "--field-selector=" + q.fields,
	}
	if q.everywhere {
		args = append(args, "--all-namespaces")
	}
	if args = append(args, "--"); q.kinds != "" {
		args = append(args, q.kinds)
	}
	out, partial, err := c.ask(ctx, append(args, q.names...)...)
	if err != nil {
		return listing{}, err
	}
	found := listing{objects: map[object]bool{}, partial: partial}
	for line := range strings.Lines(out) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		o, ok := q.readRow(line)
		if !ok {
			return listing{}, loss.ErrUnmeasurable
		}
		found.objects[o] = true
	}
	return found, nil
}

func (c cluster) listAll(ctx context.Context, queries []query) (listing, error) {
	listings := make([]listing, len(queries))
	var tasks []func() error
	for i, q := range queries {
		tasks = append(tasks, func() (err error) { listings[i], err = c.list(ctx, q); return err })
	}
	err := server.SideBySide(tasks...)
	all := listing{objects: map[object]bool{}}
	for _, found := range listings {
		maps.Copy(all.objects, found.objects)
		all.partial = all.partial || found.partial
	}
	return all, err
}

// readRow reads "[NAMESPACE] KIND/NAME …". Columns are three spaces apart at
// least, and a role's name may hold one. A table of events has another form.
func (s selector) readRow(line string) (object, bool) {
	const gutter = "   "
	namespace := s.namespace
	cell, rest, _ := strings.Cut(line, gutter)
	if s.everywhere && !strings.Contains(cell, "/") {
		namespace = cell
		cell, _, _ = strings.Cut(strings.TrimSpace(rest), gutter)
	}
	kind, name, ok := strings.Cut(cell, "/")
	return object{namespace, kind, name}, ok
}

// defaultNamespace returns the namespace of a command without -n.
func (c cluster) defaultNamespace(ctx context.Context) (string, error) {
	name, _, err := c.ask(ctx, "config", "view", "--minify", "--output=jsonpath={.contexts[0].context.namespace}")
	if inPod := c.host.Getenv("KUBERNETES_SERVICE_HOST") != ""; name == "" && inPod {
		return "", loss.ErrUnmeasurable // The pod's own namespace applies.
	}
	return cmp.Or(strings.TrimSpace(name), "default"), err
}

// readsKuberc reports whether the client is new enough to apply a kuberc. It contacts no server.
func (c cluster) readsKuberc(ctx context.Context) bool {
	flags, _, err := c.ask(ctx, "options")
	return err == nil && strings.Contains(flags, "--kuberc")
}

// ask runs the client. When it is refused a part of its work it still prints the
// rest, which is a partial answer.
func (c cluster) ask(ctx context.Context, args ...string) (out string, partial bool, err error) {
	// Nothing can be created under /dev/null, and kubectl does without a cache that it cannot write.
	global := []string{"--cache-dir=/dev/null"}
	if c.client.context != "" {
		global = append(global, "--context="+c.client.context)
	}
	if c.replayFile != "" {
		global = append(global, "--user="+replayUser)
	}
	stdout, err := c.host.Run(ctx, host.Call{
		Program: c.client.program,
		Args:    slices.Concat(args[:1], global, args[1:]),
		Env:     []string{"KUBERC=off"}, // Preferences could turn a table into whole objects.
	})
	if failure, ok := errors.AsType[*host.ToolError](err); ok && (len(stdout) > 0 || refused(failure.Stderr)) {
		return string(stdout), true, nil
	}
	return string(stdout), false, err
}

// refused tells a server that withholds a kind from one that cannot be reached.
func refused(stderr string) bool {
	return strings.Contains(stderr, "Error from server") && !strings.Contains(stderr, "(BadRequest)")
}
