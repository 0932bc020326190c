// Package kube measures what a "kubectl delete" would remove.
//
// It asks the user's own kubectl which kinds the cluster has, then lists them as
// tables, which carry no object's body. It only reads, and writes no cache.
package kube

import (
	"slices"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
)

const resources loss.Unit = "resources"

// Probe returns the probe that a rule names.
func Probe(name string) (loss.Probe, bool) {
	switch name {
	case "kube-delete-namespace":
		return loss.Probe{Scope: loss.Always(loss.Namespace), WholeLine: true, Measure: measureNamespaces}, true
	case "kube-delete-selection":
		return loss.Probe{Scope: selectionScope, WholeLine: true, Measure: measureSelection}, true
	}
	return loss.Probe{}, false
}

// selectionScope takes a selector for an application's worth of objects.
func selectionScope(job loss.Job) loss.Scope {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(job.Targets, func(target loss.Target) bool { return target.Args.Has(flags...) })
	}
	switch {
	case has("--all", "-A", "--all-namespaces"):
		return loss.Namespace
	case has("-l", "--selector", "--field-selector", "-f", "--filename", "-k", "--kustomize"):
		return loss.Project
	}
	return loss.Resource
}

// survey returns the cluster that a job's commands go to, and what they ask of
// it. Commands that differ only in names make one query, as a loop's do.
func survey(job loss.Job) (cluster, []query, error) {
	if slices.ContainsFunc(server.Preceding(job.Targets[len(job.Targets)-1]), mayInterfere) {
		return cluster{}, nil, loss.ErrUnmeasurable
	}
	type key struct {
		selector
		byName bool
	}
	c, names := cluster{host: job.Host}, map[key][]string{}
	for i, target := range job.Targets {
		d, err := parse(job.Host, target.Command)
		if err != nil || i > 0 && d.client != c.client {
			return cluster{}, nil, loss.ErrUnmeasurable
		}
		k := key{d.query.selector, len(d.query.names) > 0}
		c.client, names[k] = d.client, append(names[k], d.query.names...)
	}
	var queries []query
	for k, names := range names {
		slices.Sort(names)
		queries = append(queries, query{k.selector, slices.Compact(names)})
	}
	return c, queries, nil
}
