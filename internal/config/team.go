package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/paths"
)

// PolicyName is the name of a team policy file. It is read under its other spelling too.
const (
	PolicyName      = ".shellfirm.yaml"
	otherPolicyName = ".shellfirm.yml"
)

// PoliciesIn returns the paths of the policies in one folder. If it has both spellings, both apply.
func PoliciesIn(dir string) []string { return existing(dir, PolicyName, otherPolicyName) }

const (
	policyVersion = "1"
	// maxContextEntries bounds what policies add to the context, which is
	// compared with every operand of a matched line.
	maxContextEntries = 200
)

// usage is how much of the limits on reading and matching some files have taken.
type usage struct {
	bytes, contextEntries, preciousPaths, regexCost, ruleBytes int
}

// Reaching returns the configuration with the policies of some more directories added.
func (c Config) Reaching(resolver *paths.Resolver, dirs ...string) Config {
	found := slices.DeleteFunc(c.policyPaths(resolver, dirs...), func(path string) bool { return slices.Contains(c.Files, File{PolicyFile, path}) })
	if len(found) > 0 {
		c = c.clone()
	}
	for _, path := range found {
		c.load(File{PolicyFile, path})
	}
	return c
}

// clone returns a copy to which a policy can be added without changing the original.
func (c Config) clone() Config {
	c.Custom, c.Regexes, c.Checks = slices.Clip(c.Custom), slices.Clip(c.Regexes), slices.Clip(c.Checks)
	c.Files, c.Errors, c.StrictWarnings = slices.Clip(c.Files), slices.Clip(c.Errors), slices.Clip(c.StrictWarnings)
	c.sources, c.nameUses = slices.Clip(c.sources), slices.Clip(c.nameUses)
	c.deadChecks, c.Settings.Faults = slices.Clip(c.deadChecks), slices.Clip(c.Settings.Faults)
	c.Settings.Precious = slices.Clip(c.Settings.Precious)
	team := &c.Settings.Team
	c.Bans, team.Bans, team.Overrides = slices.Clip(c.Bans), slices.Clip(team.Bans), slices.Clip(team.Overrides)
	c.Settings.Origins = maps.Clone(c.Settings.Origins)
	return c
}

func (r *reader) policy(root *yaml.Node) {
	version := &yaml.Node{}
	r.fields(
		field{"version", r.required(r.oneOf(func(node *yaml.Node) { version = node }, policyVersion)), "The version of this format."},
		field{"deny", r.list(r.ban), "Checks that are refused with no challenge. Each is an id, or a mapping with an id."},
		field{"overrides", r.list(r.override), "Harder challenges for particular checks. An override does not bring back a check that a person has switched off."},
		field{keyPrecious, r.list(r.precious), "Files, folders and globs with no other copy, guarded as .env is. Each starts at the policy's folder. ** stands for any folders, and a glob with no slash applies at any depth."},
		field{"checks", r.checks, "Checks for the project's own tools. They hide no other check. Agents are refused by severity; list an id under deny to refuse it always."},
		field{"context", r.teamContext, "Adds to each person's context settings. A relative sensitive path starts at the policy's folder."},
	)(root)
	switch version.Value {
	case policyVersion:
	case "":
		r.strictWarning(version, "version is missing", `add "version: 1"`)
	default:
		r.strictWarning(version, fmt.Sprintf("unknown version %q", version.Value), "it is read as version 1")
	}
}

func (r *reader) strictWarning(node *yaml.Node, message, fix string) {
	r.StrictWarnings = append(r.StrictWarnings, &Problem{r.Path, node.Line, message, fix})
}

func (r *reader) override(node *yaml.Node) {
	var floor policy.Floor
	r.fields(
		field{"id", r.required(r.scalar(func(id *yaml.Node) { floor.Name = r.name(checkName, id) })), "The id of the check."},
		field{"challenge", r.required(func(challenge *yaml.Node) {
			if strings.EqualFold(challenge.Value, "deny") {
				r.failf(challenge, `unknown challenge %q: use Math, Enter or Yes, or list the id under "deny"`, challenge.Value)
				return
			}
			r.choice(&floor.Challenge)(challenge)
		}), "The weakest challenge for the check."},
		field{"on_branches", r.texts((*[]string)(&floor.OnBranches)), "Limits the override to these branches, as for a ban. A final * stands for any ending."},
	)(node)
	if floor.Name != "" {
		if challenge := valueOf(node, "challenge"); challenge == nil || isNull(challenge) {
			r.deadCheck(node, "the override of "+floor.Name+" has no challenge", `add "challenge: Yes"`)
		}
		r.Settings.Team.Overrides = append(r.Settings.Team.Overrides, floor)
	} else if node.Kind == yaml.MappingNode {
		r.failf(node, "the override has no id")
	}
}

// teamContext adds to the user's context. It never removes an entry or lowers a challenge.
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
	c.ProtectedBranches = slices.Concat(c.ProtectedBranches, added.ProtectedBranches)
	c.ProductionClusters = slices.Concat(c.ProductionClusters, added.ProductionClusters)
	c.ProductionVariables = slices.Concat(c.ProductionVariables, added.ProductionVariables)
	for i, path := range added.SensitivePaths {
		if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
			added.SensitivePaths[i] = filepath.Join(filepath.Dir(r.Path), path)
		}
	}
	c.SensitivePaths = slices.Concat(c.SensitivePaths, added.SensitivePaths)
	for level, floor := range added.Floors {
		c.Floors[level] = max(c.Floors[level], floor)
	}
}

// policyPaths lists the policies from the root down to each of dirs that Load has not looked for, once
// each. It follows links, so that a link into a repository cannot bypass that repository's policy.
// Outer files come first, so that a nested one cannot use up the limits that they share.
func (c Config) policyPaths(resolver *paths.Resolver, dirs ...string) []string {
	var found []string
	visited := map[string]bool{} // A glob can name very many folders that share their parents.
	var visit func(dir string)
	visit = func(dir string) {
		if visited[dir] || c.searched != "" && paths.Within(c.searched, dir) {
			return
		}
		visited[dir] = true
		visit(filepath.Dir(dir))
		found = append(found, PoliciesIn(dir)...)
	}
	for _, dir := range dirs {
		if filepath.IsAbs(dir) {
			visit(resolver.Locate(dir + "/").Path)
		}
	}
	return found
}
