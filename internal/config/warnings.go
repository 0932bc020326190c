package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/rule"
)

// maxWarnings bounds the search for near names, which is slow.
const maxWarnings = 100

// Group is a group of rules. It is on when any of them is active.
type Group struct {
	Name          string
	Active, Total int
}

// Rules returns the built-in rules and then the custom ones, active or not. It
// reads the whole catalogue, which checking a line never does.
func (c Config) Rules() []*rule.Rule {
	rules := slices.Clone(rule.Builtin())
	for _, check := range c.Checks {
		rules = append(rules, check.Rule)
	}
	return rules
}

// Groups returns every group, sorted by name.
func (c Config) Groups() []Group {
	groups := map[string]Group{}
	for _, r := range c.Rules() {
		group := groups[r.Group]
		group.Name = r.Group
		group.Total++
		if c.Settings.Active(r) {
			group.Active++
		}
		groups[r.Group] = group
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b Group) int { return cmp.Compare(a.Name, b.Name) })
}

// Names are the known check ids, or the known groups.
type Names struct {
	kind nameKind
	// All is sorted.
	All []string
}

// IDs returns the ids of all rules.
func (c Config) IDs() Names { return c.known(checkName, func(r *rule.Rule) string { return r.ID }) }

// GroupNames returns the names of all groups.
func (c Config) GroupNames() Names {
	return c.known(groupName, func(r *rule.Rule) string { return r.Group })
}

func (c Config) known(kind nameKind, name func(*rule.Rule) string) Names {
	var all []string
	for _, r := range c.Rules() {
		all = append(all, name(r))
	}
	slices.Sort(all)
	return Names{kind, slices.Compact(all)}
}

// Find returns a name in its proper letter case, or a problem that offers the nearest one.
func (n Names) Find(name string) (string, *Problem) {
	if i := slices.IndexFunc(n.All, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return n.All[i], nil
	}
	problem := &Problem{Message: fmt.Sprintf("unknown %s %q", n.kind, name)}
	switch near := nearest(name, n.All); {
	case name == "<<":
		problem.Fix = "YAML's merge key is not applied: write the keys out"
	case near != "":
		problem.Fix = fmt.Sprintf("did you mean %q?", near)
	case n.kind == checkName:
		problem.Fix = `"shellfirm check --list --all" shows the ids`
	default:
		problem.Fix = "use one of " + strings.Join(n.All, ", ")
	}
	return "", problem
}

// Warnings returns what is probably a mistake but stops nothing: the [Config.StrictWarnings],
// unknown keys, ids and groups, and settings that a deny list overrules.
func (c Config) Warnings() []*Problem {
	warnings := slices.Clone(c.StrictWarnings)
	names := map[nameKind]Names{checkName: c.IDs(), groupName: c.GroupNames()}
	for _, m := range c.nameUses {
		if len(warnings) >= maxWarnings {
			break
		}
		names[keyName] = Names{keyName, m.known}
		if _, problem := names[m.kind].Find(m.name); problem != nil {
			problem.Path, problem.Line = m.path, m.line
			warnings = append(warnings, problem)
		}
	}
	return slices.Concat(warnings, c.ignoredButDenied(), c.builtinIDClashes())
}

func (c Config) ignoredButDenied() []*Problem {
	var warnings []*Problem
	at := slices.IndexFunc(c.sources, func(s source) bool { return s.key == KeyIgnored })
	for _, id := range c.Settings.Ignored {
		if at >= 0 && c.Settings.Denies(id) {
			warnings = append(warnings, &Problem{
				Path: c.sources[at].path, Line: c.sources[at].line,
				Message: id + " is ignored, but a deny list has it, and wins",
				Fix:     `run "shellfirm config ignore --remove ` + id + `"`,
			})
		}
	}
	return warnings
}

func (c Config) builtinIDClashes() []*Problem {
	builtin := Config{}.IDs()
	var warnings []*Problem
	for _, check := range c.Checks {
		if slices.Contains(builtin.All, check.Rule.ID) {
			warnings = append(warnings, &Problem{
				check.Path, check.Line, check.Rule.ID + " is a built-in id: both checks apply", "give yours an id of its own",
			})
		}
	}
	return warnings
}
