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
func (c Config) IDs() Names {
	all := rule.BuiltinIDs()
	for _, check := range c.Checks {
		all = append(all, check.Rule.ID)
	}
	slices.Sort(all)
	return Names{checkName, slices.Compact(all)}
}

// GroupNames returns the names of all groups.
func (c Config) GroupNames() Names {
	var all []string
	for _, r := range c.Rules() {
		all = append(all, r.Group)
	}
	slices.Sort(all)
	return Names{groupName, slices.Compact(all)}
}

// Find returns a name in its proper letter case, or a problem that offers the nearest one.
func (n Names) Find(name string) (string, *Problem) {
	if i := slices.IndexFunc(n.All, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return n.All[i], nil
	}
	problem := &Problem{Message: fmt.Sprintf("unknown %s %q", n.kind, name)}
	switch near := nearest(name, n.All); {
	case strings.ContainsAny(name, curlyQuotes):
		problem.Fix = "remove the curly quotes"
	case n.kind == keyName && isInclude(name) && slices.Contains(n.All, KeyEnabledGroups):
		problem.Fix = fmt.Sprintf("list groups under %q, and put custom checks in the checks folder", KeyEnabledGroups)
	case n.kind == keyName && isInclude(name):
		problem.Fix = "no file can include another: copy its content here, or put a policy in a folder above"
	case near != "":
		problem.Fix = fmt.Sprintf("did you mean %q?", near)
	case n.kind == checkName:
		problem.Fix = `"shellfirm check --list --all" shows the ids`
	default:
		problem.Fix = "use one of " + strings.Join(n.All, ", ")
	}
	return "", problem
}

// Warnings returns what is probably a mistake but leaves the files readable: the [Config.StrictWarnings],
// the [Config.DeadBans], other unknown keys, ids and groups, and settings that something else overrules.
func (c Config) Warnings() []*Problem {
	warnings := slices.Concat(c.StrictWarnings, c.deadChecks)
	names := map[nameKind]Names{checkName: c.IDs(), groupName: c.GroupNames()}
	for _, m := range c.nameUses {
		if len(warnings) >= maxWarnings {
			break
		}
		names[keyName] = Names{keyName, m.known}
		if _, problem := names[m.kind].Find(m.name); problem != nil {
			problem.Path, problem.Line = m.Path, m.line
			warnings = append(warnings, problem)
		}
	}
	return append(warnings, c.conflicts()...)
}

// conflicts finds the ignored checks that are also denied, the custom checks that have a built-in id,
// and a second file of settings.
func (c Config) conflicts() (warnings []*Problem) {
	if len(c.Files) > 1 && c.Files[1].Kind == SettingsFile {
		warnings = append(warnings, &Problem{c.Files[0].Path, 0, SettingsName + " is there too: both apply, and its values win", "keep one of them"})
	}
	at := slices.IndexFunc(c.sources, func(s source) bool { return s.key == KeyIgnored })
	for _, id := range c.Settings.Ignored {
		if at >= 0 && c.Settings.Denies(id) {
			message, fix := id+" is ignored, but a deny list has it, and wins", `run "shellfirm config ignore --remove `+id+`"`
			warnings = append(warnings, &Problem{c.sources[at].path, c.sources[at].line, message, fix})
		}
	}
	builtin := Config{}.IDs()
	for _, check := range c.Checks {
		if id := check.Rule.ID; slices.Contains(builtin.All, id) {
			warnings = append(warnings, &Problem{check.Path, check.Line, id + " is a built-in id: both checks apply", "give yours an id of its own"})
		}
	}
	return warnings
}

const (
	// maxNameBytes is longer than any name that a person mistypes.
	maxNameBytes = 100
	// minPartBytes is the shortest substring that counts as a match. Shorter ones match by chance.
	minPartBytes = 3
)

// nearest returns the known name that name is most likely a typo of, or "".
func nearest(name string, known []string) string {
	name = strings.ToLower(strings.Trim(name, curlyQuotes))
	if name == "" || len(name) > maxNameBytes {
		return ""
	}
	limit := (len(name) + 1) / 3
	best, bestDistance := "", limit+1
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		if len(lower) > maxNameBytes {
			continue
		}
		d := distance(name, lower)
		if len(name) >= minPartBytes && strings.Contains(lower, name) { // A part was left out: "force_push", "deny".
			d = min(d, 2, limit)
		}
		if d < bestDistance {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// distance is the number of edits that turn a into b. An edit inserts, deletes or
// changes one byte, or swaps two adjacent ones.
func distance(a, b string) int {
	var rows [3][maxNameBytes + 1]int
	for i := range len(a) + 1 {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		for j := range len(b) + 1 {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = above[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(twoAbove[j-2], above[j], row[j-1])
			default:
				row[j] = 1 + min(above[j-1], above[j], row[j-1])
			}
		}
	}
	return rows[len(a)%3][len(b)]
}
