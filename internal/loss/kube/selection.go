package kube

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/printable"
)

func measureSelection(ctx context.Context, job loss.Job) (loss.Radius, error) {
	c, queries, err := survey(job)
	if err != nil {
		return loss.Radius{}, err
	}
	var found listing
	var kinds []kind
	err = server.SideBySide(
		func() (err error) { found, err = c.selected(ctx, queries); return err },
		func() (err error) { kinds, _, err = c.kinds(ctx); return err },
	)
	if err != nil {
		return loss.Radius{}, err
	}

	printed := map[string]kind{}
	for _, k := range kinds {
		printed[k.qualify(k.singular)] = k
	}
	doomed, present, namespaces := listing{objects: map[object]bool{}, partial: found.partial}, map[kind]bool{}, map[string]bool{}
	for o := range found.objects {
		k, deletable := printed[o.kind]
		if !deletable {
			continue
		}
		if !k.namespaced {
			o.namespace = ""
		}
		doomed.objects[o], present[k], namespaces[o.namespace] = true, true, true
	}
	noun := kind{singular: "resource", plural: "resources"}
	if len(present) == 1 {
		noun = slices.Collect(maps.Keys(present))[0]
	}
	return doomed.radius("Deletes " + doomed.count(noun.singular, noun.plural) + place(slices.Collect(maps.Keys(namespaces))))
}

func (c cluster) selected(ctx context.Context, queries []query) (listing, error) {
	defaultNamespace := sync.OnceValues(func() (string, error) { return c.defaultNamespace(ctx) })
	for i, q := range queries {
		if q.namespace == "" && !q.everywhere {
			var err error
			if queries[i].namespace, err = defaultNamespace(); err != nil {
				return listing{}, err
			}
		}
	}
	return c.listAll(ctx, queries)
}

// place words where objects are. Those of the whole cluster are in the namespace "".
func place(namespaces []string) string {
	switch {
	case len(namespaces) == 0, slices.Contains(namespaces, ""):
		return ""
	case len(namespaces) == 1:
		return fmt.Sprintf(" in namespace '%s'", namespaces[0])
	}
	return " in " + printable.Count(len(namespaces), "namespace")
}
