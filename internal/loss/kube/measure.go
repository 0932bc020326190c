package kube

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
)

func (c cluster) measureSelection(ctx context.Context, queries []query) (*loss.Entry, error) {
	var found listing
	var kinds []kind
	err := server.SideBySide(
		func() (err error) { found, err = c.selected(ctx, queries); return err },
		func() (err error) { kinds, _, err = c.kinds(ctx); return err },
	)
	if err != nil {
		return nil, err
	}

	printed := map[string]kind{}
	for _, k := range kinds {
		printed[k.qualify(k.singular)] = k
	}
	deleted, present, namespaces := listing{objects: map[object]bool{}, partial: found.partial}, map[kind]bool{}, map[string]bool{}
	for o := range found.objects {
		k, deletable := printed[o.kind]
		if !deletable {
			continue
		}
		if !k.namespaced {
			o.namespace = ""
		}
		deleted.objects[o], present[k], namespaces[o.namespace] = true, true, true
	}
	var noun kind
	if len(present) == 1 {
		noun = slices.Collect(maps.Keys(present))[0]
	}
	return deleted.entry(loss.ResourceDetails{Namespaces: slices.Collect(maps.Keys(namespaces)), Singular: noun.singular, Plural: noun.plural})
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

// clients is about how many listings run at once. One kubectl goes through its
// kinds in turn, which is slow on a distant cluster with many.
const clients = 4

func (c cluster) measureNamespaces(ctx context.Context, queries []query) (*loss.Entry, error) {
	var names []string
	var kinds []kind
	var partial bool
	err := server.SideBySide(
		func() (err error) { names, err = c.deletedNamespaces(ctx, queries); return err },
		func() (err error) { kinds, partial, err = c.kinds(ctx); return err },
	)
	if err != nil {
		return nil, err
	}
	found, err := c.listAll(ctx, contentQueries(names, kinds))
	if err != nil {
		return nil, err
	}
	found.partial = found.partial || partial
	maps.DeleteFunc(found.objects, func(o object, _ bool) bool { return !slices.Contains(names, o.namespace) })
	return found.entry(loss.ResourceDetails{Namespaces: names})
}

// deletedNamespaces returns the namespaces that exist and that the server lets go.
func (c cluster) deletedNamespaces(ctx context.Context, queries []query) ([]string, error) {
	if slices.ContainsFunc(queries, query.reachesOtherKinds) {
		return nil, loss.ErrUnmeasurable
	}
	found, err := c.listAll(ctx, queries)
	if err != nil {
		return nil, err
	}
	var names []string
	for o := range found.objects {
		if !slices.Contains([]string{"default", "kube-system", "kube-public"}, o.name) {
			names = append(names, o.name)
		}
	}
	if found.partial || len(names) == 0 {
		return nil, loss.ErrUnmeasurable
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (q query) reachesOtherKinds() bool {
	typed := []string{q.kinds}
	if q.kinds == "" {
		typed = q.names
	}
	return slices.ContainsFunc(typed, func(operand string) bool {
		name, _, _ := strings.Cut(strings.ToLower(operand), "/")
		return name != "ns" && name != "namespace" && name != "namespaces"
	})
}

// contentQueries shares out the work of listing all that the namespaces hold.
// For many namespaces, one pass over the cluster is quicker than one for each.
func contentQueries(namespaces []string, kinds []kind) []query {
	var names []string
	for _, k := range kinds {
		if k.namespaced && !k.mirrors() {
			names = append(names, k.qualify(k.plural))
		}
	}
	if len(namespaces) > clients {
		namespaces = []string{""}
	}
	var queries []query
	for _, namespace := range namespaces {
		for share := range slices.Chunk(names, len(names)*len(namespaces)/clients+1) {
			queries = append(queries, query{selector: selector{kinds: strings.Join(share, ","), namespace: namespace, everywhere: namespace == ""}})
		}
	}
	return queries
}

// mirrors reports whether the kind only tells of other objects, or serves them
// under a second name.
func (k kind) mirrors() bool {
	switch k.group {
	case "", "events.k8s.io":
		return k.plural == "events"
	case "image.openshift.io":
		return k.plural != "imagestreams"
	case "authorization.openshift.io":
		return k.plural == "roles" || k.plural == "rolebindings"
	}
	return k.group == "extensions"
}
