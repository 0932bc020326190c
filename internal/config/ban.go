package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/printable"
)

// maxMessageLength bounds a ban's message, in characters. It goes into banners, logs and an agent's context.
const maxMessageLength = 500

// Ban is a team's ban, and where it was written.
type Ban struct {
	policy.Ban
	Source
}

// ban reads an item of a deny list: an id, or a mapping.
func (r *reader) ban(node *yaml.Node) {
	ban := Ban{Source: Source{Path: r.Path, Line: node.Line}}
	ban.Place = fmt.Sprintf("%s:%d", r.Path, node.Line)
	id, mistakes := r.scalar(func(node *yaml.Node) { ban.ID = r.name(checkName, node) }), len(r.Errors)
	r.either(isMapping, r.fields(
		field{"id", r.required(id), "The id of the check that is refused."},
		field{"message", r.message(&ban.Message), "Why, and what to do instead. People and agents see it. Up to 500 characters."},
		field{"on_branches", r.banBranches(&ban.OnBranches), "Limits the ban to these branches: the current one, one that the line switches to, or one that it pushes to. A final * stands for any ending."},
		field{"match", r.examples(&ban.Examples, true), `Command lines that the ban must refuse. "shellfirm policy test" tries them, and never runs them.`},
		field{"no_match", r.examples(&ban.Examples, false), "Command lines that the ban must not refuse."},
	), id)(node)
	switch {
	case ban.ID == "" && node.Kind == yaml.MappingNode:
		r.failf(node, "the ban has no id")
	case ban.ID != "":
		if len(r.Errors) > mistakes { // What is left of the limit may be narrower than what was meant.
			ban.OnBranches = nil
		}
		r.Settings.Team.Bans, r.Bans = append(r.Settings.Team.Bans, ban.Ban), append(r.Bans, ban)
	}
}

// message reads a stranger's text as one printable line.
func (r *reader) message(into *string) read {
	return r.scalar(func(node *yaml.Node) {
		text := strings.Join(strings.Fields(node.Value), " ")
		if utf8.RuneCountInString(text) > maxMessageLength {
			r.strictWarning(node, fmt.Sprintf("the message is past the limit of %d characters", maxMessageLength), "shorten it; until then its middle is left out")
		}
		*into = printable.Short(text, maxMessageLength)
	})
}

// banBranches reads the limit of a ban. One that cannot mean what it says is dropped, so that the ban holds everywhere.
func (r *reader) banBranches(into *policy.Branches) read {
	const meanwhile = "; until then the ban holds on every branch"
	return func(node *yaml.Node) {
		r.texts((*[]string)(into))(node)
		if at := slices.IndexFunc(*into, fitsNoBranch); at >= 0 {
			r.deadCheck(node, fmt.Sprintf("no branch can be named %q", (*into)[at]), `list plain names, each with at most a final "*"`+meanwhile)
			*into = nil
		} else if len(*into) == 0 && (node.Kind == yaml.SequenceNode || isNull(node)) {
			r.deadCheck(node, "on_branches is empty", "list the branches, or remove the key"+meanwhile)
		}
	}
}

// fitsNoBranch reports whether a pattern has what git allows in no name, or what only a slip would put there.
func fitsNoBranch(pattern string) bool {
	return strings.ContainsAny(strings.TrimSuffix(pattern, "*"), "*?[\\^~:, \t\n\u00a0"+curlyQuotes) ||
		strings.HasPrefix(pattern, "refs/") || strings.HasPrefix(pattern, "!") || strings.HasSuffix(pattern, "/")
}
