package kube

import (
	"context"
	"maps"
	"slices"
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
