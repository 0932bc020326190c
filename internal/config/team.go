package config

import (
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
)

// PolicyName is the name of a team policy file.
const PolicyName = ".shellfirm.yaml"

// policyPaths lists the policies from the root down to dir. Outer files come
// first, so that a nested one cannot use up the limits that they share.
func policyPaths(dir string) []string {
	if dir == "" {
		return nil
	}
	// A link into a repository must not lead around that repository's policy.
	if physical, err := filepath.EvalSymlinks(dir); err == nil {
		dir = physical
	}
	var paths []string
	for child := ""; dir != child; child, dir = dir, filepath.Dir(dir) {
		if path := filepath.Join(dir, PolicyName); exists(path) {
			paths = append(paths, path)
		}
	}
	slices.Reverse(paths)
	return paths
}

func (r *reader) policy(root *yaml.Node) {
	r.fields(
		field{"version", func(*yaml.Node) {}},
		field{"deny", r.names(checkName, &r.Settings.Team.Denied)},
		field{"overrides", r.list(r.override)},
	)(root)
}

func (r *reader) override(node *yaml.Node) {
	var floor policy.Floor
	r.fields(
		field{"id", func(id *yaml.Node) {
			if r.is(id, yaml.ScalarNode) {
				floor.Name = r.name(checkName, id)
			}
		}},
		field{"challenge", r.choice(&floor.Challenge)},
		field{"on_branches", r.texts((*[]string)(&floor.OnBranches))},
	)(node)
	r.Settings.Team.Overrides = append(r.Settings.Team.Overrides, floor)
}
