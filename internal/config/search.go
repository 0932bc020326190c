package config

import (
	"path/filepath"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// policyPaths lists the policies from the root down to each of dirs, once each. It follows
// links, so that a link into a repository cannot bypass that repository's policy.
// Outer files come first, so that a nested one cannot use up the limits that they share.
func policyPaths(resolver *paths.Resolver, dirs ...string) []string {
	var found []string
	visited := map[string]bool{} // A glob can name very many folders that share their parents.
	var visit func(dir string)
	visit = func(dir string) {
		if visited[dir] {
			return
		}
		visited[dir] = true
		visit(filepath.Dir(dir))
		if path := filepath.Join(dir, PolicyName); host.Exists(path) {
			found = append(found, path)
		}
	}
	for _, dir := range dirs {
		if filepath.IsAbs(dir) {
			visit(resolver.Locate(dir + "/").Path)
		}
	}
	return found
}
