package config

import (
	"encoding"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// reader turns one file's YAML into values. It notes each problem and reads on,
// so that one bad value does not discard the others.
type reader struct {
	*Config
	File
	// prefix is the path of the mapping that is being read, such as "agent.".
	prefix string
	// mayHaveChecks is false once the text is known to hold no custom check.
	mayHaveChecks bool
	// shapes is nil unless [ShapeOf] is reading recorders.
	shapes map[*yaml.Node]*Shape
}

// read reads one node.
type read func(*yaml.Node)

// field is a key that a mapping may have.
type field struct {
	key  string
	read read
	// doc is what an editor shows for the key.
	doc string
}

// document reads the root of a file.
func (r *reader) document(root *yaml.Node) {
	switch r.Kind {
	case SettingsFile:
		r.settings(root)
	case ChecksFile:
		r.checks(root)
	case PolicyFile:
		r.policy(root)
	}
}

func (r *reader) failf(node *yaml.Node, format string, args ...any) {
	r.fail(&Problem{Line: node.Line, Message: fmt.Sprintf(format, args...)})
}

func (r *reader) fail(problem *Problem) {
	problem.Path, problem.Fix = r.Path, r.Kind.fix()
	r.Errors = append(r.Errors, problem)
	r.addFault(problem)
}

// ok reports whether err is nil, and otherwise records it as a mistake in node.
func (r *reader) ok(node *yaml.Node, err error) bool {
	if err != nil {
		r.failf(node, "%v", err)
	}
	return err == nil
}

// is reports whether a node is of the wanted kind. Any other kind is recorded
// as a mistake, except null, which counts as unset.
func (r *reader) is(node *yaml.Node, kind yaml.Kind) bool {
	r.note(node, func(s *Shape) { r.become(node, s, kind) })
	if node.Kind != kind && !isNull(node) {
		r.fail(wrongKind(node, kind))
	}
	return node.Kind == kind && !isNull(node)
}

func wrongKind(node *yaml.Node, wanted yaml.Kind) *Problem {
	return &Problem{Line: node.Line, Message: fmt.Sprintf("expected %s, but found %s", describe(wanted), describe(node.Kind))}
}

func setTwice(key string, line, firstLine int) *Problem {
	return &Problem{Line: line, Message: fmt.Sprintf("%s is set twice, first on line %d", key, firstLine)}
}

func describe(kind yaml.Kind) string {
	switch kind {
	case yaml.MappingNode:
		return `"key: value"`
	case yaml.SequenceNode:
		return "a list such as [a, b]"
	default:
		return "a single value"
	}
}

// entries reads a mapping whose keys are free.
func (r *reader) entries(each func(key, value *yaml.Node)) read {
	return func(node *yaml.Node) {
		if !r.is(node, yaml.MappingNode) {
			return
		}
		lines := map[string]int{}
		for _, p := range pairsOf(node) {
			key := p.key
			if isMerge(key) {
				r.failf(key, `"<<" takes a mapping or a list of them, such as *defaults`)
				continue
			}
			if first, repeated := lines[key.Value]; repeated {
				r.fail(setTwice(key.Value, key.Line, first))
			}
			lines[key.Value] = key.Line
			each(key, p.value)
		}
	}
}

// fields reads a mapping whose keys are known, in any letter case.
func (r *reader) fields(fields ...field) read {
	entries := r.entries(func(key, value *yaml.Node) {
		i := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.key, key.Value) })
		if i >= 0 {
			r.field(fields[i], key, value)
			return
		}
		known := make([]string, len(fields))
		for i, f := range fields {
			known[i] = f.key
		}
		r.nameUses = append(r.nameUses, nameUse{keyName, key.Value, r.File, r.prefix, key.Line, known, value})
	})
	return func(node *yaml.Node) {
		r.note(node, func(s *Shape) {
			for _, f := range fields {
				s.Keys = append(s.Keys, KeyShape{f.key, f.doc, new(Shape)})
			}
		})
		entries(node)
	}
}

func (r *reader) field(f field, key, value *yaml.Node) {
	outer := r.prefix
	if r.Kind != ChecksFile {
		r.sources = append(r.sources, source{outer + f.key, r.Path, key.Line})
	}
	r.prefix += f.key + "."
	f.read(value)
	r.prefix = outer
}

func (r *reader) list(each read) read {
	return func(node *yaml.Node) {
		if !r.is(node, yaml.SequenceNode) {
			return
		}
		for _, item := range node.Content {
			if item = resolve(item); !isNull(item) {
				each(item)
			}
		}
	}
}

// scalar reads a single value.
func (r *reader) scalar(use read) read {
	return func(node *yaml.Node) {
		if r.is(node, yaml.ScalarNode) {
			use(node)
		}
	}
}

func (r *reader) text(into *string) read {
	return r.scalar(func(node *yaml.Node) { *into = textOf(node) })
}

// texts reads a list that replaces the default one.
func (r *reader) texts(into *[]string) read {
	return func(node *yaml.Node) {
		if len(*into) > 0 {
			r.note(node, func(s *Shape) { s.Default = *into })
		}
		if node.Kind == yaml.SequenceNode {
			*into = nil
		}
		r.list(func(item *yaml.Node) {
			if r.is(item, yaml.ScalarNode) && item.Value != "" {
				*into = append(*into, textOf(item))
			}
		})(node)
	}
}

// names adds check ids or group names to a list.
func (r *reader) names(kind nameKind, into *[]string) read {
	return r.list(r.scalar(func(item *yaml.Node) { *into = append(*into, r.name(kind, item)) }))
}

// name returns a check id or a group name, and notes it for [Config.Warnings].
func (r *reader) name(kind nameKind, node *yaml.Node) string {
	r.note(node, func(s *Shape) { s.Names = string(kind) })
	name := strings.TrimSpace(node.Value)
	r.nameUses = append(r.nameUses, nameUse{kind: kind, name: name, File: r.File, prefix: r.prefix, line: node.Line})
	return name
}

// choice reads one of a fixed set of words.
func (r *reader) choice(into encoding.TextUnmarshaler) read {
	return r.scalar(func(node *yaml.Node) {
		r.note(node, func(s *Shape) { s.describeChoice(into) })
		r.ok(node, into.UnmarshalText([]byte(strings.TrimSpace(node.Value))))
	})
}

func (r *reader) boolean(into *bool) read {
	return r.scalar(func(node *yaml.Node) {
		r.note(node, func(s *Shape) { s.IsBoolean, s.Default = true, *into })
		switch word := strings.TrimSpace(node.Value); strings.ToLower(word) {
		case "true", "yes", "on":
			*into = true
		case "false", "no", "off":
			*into = false
		default:
			r.failf(node, "unknown value %q: use true or false", word)
		}
	})
}

// nameKind is what a nameUse names.
type nameKind string

const (
	keyName   nameKind = "key"
	checkName nameKind = "check id"
	groupName nameKind = "group"
)

// nameUse is a name in a file that may be a typo. Checking it is too slow for every
// line, so that is left to [Config.Warnings] and [Config.DeadBans].
type nameUse struct {
	kind nameKind
	name string
	File
	// prefix is the path of the keys above it.
	prefix string
	line   int
	// known lists the valid keys at the place of an unknown one, and value is what it holds.
	known []string
	value *yaml.Node
}
