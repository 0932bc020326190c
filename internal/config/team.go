package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
)

// PolicyName is the name of a team policy file.
const PolicyName = ".shellfirm.yaml"

const (
	policyVersion = "1"
	// maxContextEntries bounds what policies add to the context, which is
	// compared with every operand of a matched line.
	maxContextEntries = 200
)

// usage is how much of the limits on reading and matching some files have taken.
type usage struct {
	bytes, contextEntries, regexCost int
}

func (u *usage) addBytes(n int) error {
	if u.bytes+n > maxFileBytes {
		return fmt.Errorf("this policy and those above it are past the limit of %d KiB", maxFileBytes>>10)
	}
	u.bytes += n
	return nil
}

// policyPaths lists the policies from the root down to dir. Outer files come
// first, so that a nested one cannot use up the limits that they share.
func policyPaths(dir string) []string {
	if dir == "" {
		return nil
	}
	var paths []string
	// A link into a repository must not lead around that repository's policy.
	for child, dir := "", physical(dir); dir != child; child, dir = dir, filepath.Dir(dir) {
		if path := filepath.Join(dir, PolicyName); exists(path) {
			paths = append(paths, path)
		}
	}
	slices.Reverse(paths)
	return paths
}

func physical(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

func (r *reader) policy(root *yaml.Node) {
	version := &yaml.Node{}
	r.fields(
		field{"version", func(node *yaml.Node) { version = node }},
		field{"deny", r.names(checkName, &r.Settings.Team.Denied)},
		field{"overrides", r.list(r.override)},
		field{"checks", r.list(r.check)},
		field{"context", r.teamContext},
	)(root)
	switch version.Value {
	case policyVersion:
	case "":
		r.lapse(version, "version is missing", `add "version: 1"`)
	default:
		r.lapse(version, fmt.Sprintf("unknown version %q", version.Value), "it is read as version 1")
	}
}

func (r *reader) lapse(node *yaml.Node, message, fix string) {
	r.Lapses = append(r.Lapses, &Problem{r.Path, node.Line, message, fix})
}

func (r *reader) override(node *yaml.Node) {
	var floor policy.Floor
	r.fields(
		field{"id", func(id *yaml.Node) {
			if r.is(id, yaml.ScalarNode) {
				floor.Name = r.name(checkName, id)
			}
		}},
		field{"challenge", func(challenge *yaml.Node) {
			if strings.EqualFold(challenge.Value, "deny") {
				r.failf(challenge, `unknown challenge %q: use Math, Enter or Yes, or list the id under "deny"`, challenge.Value)
				return
			}
			r.choice(&floor.Challenge)(challenge)
		}},
		field{"on_branches", r.texts((*[]string)(&floor.OnBranches))},
	)(node)
	if floor.Name != "" {
		r.Settings.Team.Overrides = append(r.Settings.Team.Overrides, floor)
	} else if node.Kind == yaml.MappingNode {
		r.failf(node, "the override has no id")
	}
}

// teamContext adds to the user's context, and takes nothing from it.
func (r *reader) teamContext(node *yaml.Node) {
	var added policy.ContextSettings
	r.context(&added)(node)
	r.teamUsage.contextEntries += len(added.ProtectedBranches) + len(added.ProductionClusters) +
		len(added.ProductionVariables) + len(added.SensitivePaths)
	if r.teamUsage.contextEntries > maxContextEntries {
		r.failf(node, "the context is past the limit of %d entries", maxContextEntries)
		return
	}

	c := &r.Settings.Context
	c.ProtectedBranches = append(c.ProtectedBranches, added.ProtectedBranches...)
	c.ProductionClusters = append(c.ProductionClusters, added.ProductionClusters...)
	c.ProductionVariables = append(c.ProductionVariables, added.ProductionVariables...)
	for _, path := range added.SensitivePaths {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
			path = filepath.Join(filepath.Dir(r.Path), path)
		}
		c.SensitivePaths = append(c.SensitivePaths, path)
	}
	for level, floor := range added.Floors {
		c.Floors[level] = max(c.Floors[level], floor)
	}
}
