// Package kube measures what a "kubectl delete" would remove.
//
// It asks the user's own kubectl which kinds the cluster has, then lists them as
// tables, which carry no object's body. It only reads, and writes no cache.
package kube

import (
	"context"
	"slices"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/disk"
)

// Measurer measures what the rules about deleting from a cluster report.
var Measurer = loss.Measurer{Scope: scope, Server: measure}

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

func measure(ctx context.Context, line loss.Line, subject *loss.Subject) (*loss.Entry, error) {
	c, queries, err := survey(line, subject)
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
