package config

import (
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
)

// exceptions adds the valid items of a list. Only the user's own settings have the key.
func (r *reader) exceptions(into *[]policy.Exception) read {
	return r.list(func(item *yaml.Node) {
		var check, onPath, project string
		before := len(r.nameUses)
		r.fields(
			field{"check", r.described(r.text(&check), func(s *Shape) { s.IsRequired, s.Names = true, string(checkName) }), "The id of the check that passes."},
			field{"path", r.text(&onPath), "A file or folder, and all below it. It starts with / or ~/."},
			field{"project", r.text(&project), "In place of path: all below a folder, and git commands in its repository."},
		)(item)
		switch place := onPath + project; {
		case !isMapping(item):
		case check == "" || (onPath == "") == (project == "") || len(r.nameUses) > before:
			r.failf(item, `an exception has a "check", either a "path" or a "project", and nothing else`)
		case !path.IsAbs(place) && !strings.HasPrefix(place, "~/"):
			r.failf(item, `the place of an exception starts with "/" or "~/", unlike %q`, place)
		default:
			*into = append(*into, policy.Exception{Check: r.name(checkName, valueOf(item, "check")), Place: place, IsProject: project != ""})
		}
	})
}

// AddException puts an exception on the list, unless it is there.
func AddException(x policy.Exception) Change {
	item := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle, Content: []*yaml.Node{
		textNode("check"), textNode(x.Check), textNode(placeKey(x)), textNode(x.Place),
	}}
	return Change{Key{keyExceptions}, func(e *entry) error { return e.add(item, isException(x)) }}
}

// RemoveException takes an exception off the list.
func RemoveException(x policy.Exception) Change {
	return Change{Key{keyExceptions}, func(e *entry) error { return e.remove(isException(x)) }}
}

func placeKey(x policy.Exception) string {
	if x.IsProject {
		return "project"
	}
	return "path"
}

func isException(x policy.Exception) func(*yaml.Node) bool {
	return func(item *yaml.Node) bool {
		check, place := valueOf(resolve(item), "check"), valueOf(resolve(item), placeKey(x))
		return check != nil && place != nil && strings.EqualFold(strings.TrimSpace(check.Value), x.Check) && textOf(place) == x.Place
	}
}
