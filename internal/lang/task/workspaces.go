package task

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// selectPackages returns the packages in which a request runs, when it is made in the package m.
func (r *run) selectPackages(m *manifest, q request) []*manifest {
	atRoot := q.manager == "pnpm" && q.flags.Has("-w", "--workspace-root")
	if !q.all && len(q.filters) == 0 && !atRoot {
		return []*manifest{m}
	}
	root, patterns := r.workspaceRoot(m, q.manager)
	if !q.all && len(q.filters) == 0 {
		return []*manifest{root}
	}
	members := r.members(root, patterns)
	if !q.all {
		base := r.cmd.Dir
		if q.manager == "npm" {
			base = m.dir()
		}
		members = slices.DeleteFunc(members, func(member *manifest) bool { return !passes(member, q.filters, base) })
	}
	if q.flags.Has("--include-workspace-root") || len(patterns) == 0 && q.all && q.manager == "pnpm" {
		members = slices.Insert(members, 0, root)
	}
	return members
}

// workspaceRoot returns the nearest package that lists workspaces, with its list, or else m.
func (r *run) workspaceRoot(m *manifest, manager string) (*manifest, []string) {
	for dir := range upwards(m.dir()) {
		root := parseManifest(r.first(dir, "package.json"))
		if root == nil {
			root = &manifest{file: filepath.Join(dir, "package.json")}
		}
		if manager == "pnpm" {
			var settings struct{ Packages []string }
			_ = yaml.Unmarshal([]byte(r.text(filepath.Join(dir, "pnpm-workspace.yaml"))), &settings) // A broken file lists none.
			root.workspaces = settings.Packages
		}
		if len(root.workspaces) > 0 {
			return root, root.workspaces
		}
	}
	return m, nil
}

func (r *run) members(root *manifest, patterns []string) []*manifest {
	var members []*manifest
	seen := map[string]bool{}
	for _, pattern := range patterns {
		if excluded, ok := strings.CutPrefix(pattern, "!"); ok {
			members = slices.DeleteFunc(members, func(m *manifest) bool { return matchPath(resolve(root.dir(), excluded), m.dir()) })
			continue
		}
		dirs, _ := r.budget.Glob(root.dir(), pattern)
		if strings.Contains(pattern, "**") { // Two levels are followed.
			deeper, _ := r.budget.Glob(root.dir(), strings.Replace(pattern, "**", "*/*", 1))
			dirs = append(dirs, deeper...)
		}
		for _, dir := range dirs {
			if seen[dir] || filepath.Base(filepath.Dir(dir)) == "node_modules" {
				continue
			}
			seen[dir] = true
			if m := parseManifest(r.first(dir, "package.json")); m != nil {
				members = append(members, m)
			}
		}
	}
	return members
}

// passes reports whether filters select a package. A filter that starts with "!" takes packages away.
func passes(m *manifest, filters []string, base string) bool {
	selected := !slices.ContainsFunc(filters, func(filter string) bool { return !strings.HasPrefix(filter, "!") })
	for _, filter := range filters {
		filter, negated := strings.CutPrefix(filter, "!")
		switch matched := selects(filter, m, base); {
		case matched && negated:
			return false
		case matched:
			selected = true
		}
	}
	return selected
}

// selects matches a package by its name, with or without its scope, or by its folder.
// The packages that "name..." adds through dependencies are not followed.
func selects(filter string, m *manifest, base string) bool {
	filter = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(filter, "..."), "..."), "{}")
	dir := resolve(base, filter)
	return matchPath(filter, m.name) || matchPath(filter, m.name[strings.IndexByte(m.name, '/')+1:]) ||
		matchPath(dir, m.dir()) || dir == filepath.Dir(m.dir())
}
