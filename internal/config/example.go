package config

import "go.yaml.in/yaml/v3"

// Source is where a check or a ban was written, and the examples that it gives there.
type Source struct {
	Path     string
	Line     int
	Examples []Example
}

// Example is a command line that a check or a ban must match, or must not.
type Example struct {
	Command string
	// Branch, if set, is taken to be the current one.
	Branch  string
	Matches bool
	Line    int
}

// examples adds the items of a "match" or a "no_match" list.
func (r *reader) examples(into *[]Example, matches bool) read {
	return r.list(func(node *yaml.Node) {
		example := Example{Matches: matches, Line: node.Line}
		r.either(isMapping, r.fields(
			field{"command", r.required(r.text(&example.Command)), "The command line."},
			field{"branch", r.text(&example.Branch), "The branch to take as the current one."},
		), r.text(&example.Command))(node)
		if example.Command != "" {
			*into = append(*into, example)
		} else if node.Kind == yaml.MappingNode {
			r.failf(node, `the example has no command: put a line that has ": " in quotes`)
		}
	})
}
