package inline

import (
	"slices"
	"strings"
)

// value is what is known of an expression. The zero value is unknown.
type value struct {
	// name is the chain that leads to the value, without arguments and with
	// imports resolved: "shutil.rmtree", "User.objects.all".
	name string
	// parts make up a string or a path.
	parts []part
	// items are the members of a list or an object, when it is written out.
	items []value
	// literal is the bracket that a written-out list or object opens with.
	literal string
	// each is set for a loop variable, which stands for each of the items in turn.
	each bool
	// function is set for one that the program defines.
	function *function
	// key is the name that the value has in an object or a call.
	key string
	// source is the expression as it was written.
	source string
}

// part is a run of a string.
type part struct {
	text string
	form form
}

type form uint8

const (
	plain    form = iota
	expanded      // text is shell syntax for something that the shell knows too: "$HOME"
	computed      // only the running program knows
)

// computedWord stands for a computed part in text that is read again, as shell or as SQL.
const computedWord = "${computed}"

// unknownFolder is shell text for a folder that is not the current one, even when unknown words are read as empty.
const unknownFolder = `"${computed:?}"`

// listedWord stands, in shell text, for each of many computed names.
const listedWord = "$(cat)"

// temporaryPath stands for a file or a folder that the program has just made for itself.
const temporaryPath = "$(mktemp -d)"

func plainValue(s string) value    { return value{parts: []part{{s, plain}}} }
func expandedValue(s string) value { return value{parts: []part{{s, expanded}}} }

// asParts returns the value as a string: one computed part if it is none.
func (v value) asParts() []part {
	if v.parts == nil {
		return []part{{computedWord, computed}}
	}
	return v.parts
}

func (v value) has(f form) bool {
	return slices.ContainsFunc(v.asParts(), func(p part) bool { return p.form == f })
}

func (v value) isTemporary() bool {
	return len(v.parts) > 0 && v.parts[0] == part{temporaryPath, expanded}
}

// String returns the text of a string, as a shell or a database would be given it.
func (v value) String() string {
	var s strings.Builder
	for _, p := range v.asParts() {
		s.WriteString(p.text)
	}
	return s.String()
}

// shellWord returns one word of shell syntax that has the value.
func (v value) shellWord() string {
	if v.has(computed) {
		return `"` + computedWord + `"`
	}
	var s strings.Builder
	for _, p := range v.parts {
		if p.form != expanded {
			for _, special := range []string{`\`, `"`, "$", "`"} {
				p.text = strings.ReplaceAll(p.text, special, `\`+special)
			}
		}
		s.WriteString(p.text)
	}
	return `"` + s.String() + `"`
}

// codeWord is like shellWord, but keeps the text around computed parts, which may be code.
func (v value) codeWord() string { return plainValue(v.String()).shellWord() }

// option returns the item with this key, or with it in an object among the items.
func (v value) option(key string) value {
	for _, item := range v.items {
		if item.key == key {
			return item
		}
		if item.literal != "" {
			if i := slices.IndexFunc(item.items, func(inner value) bool { return inner.key == key }); i >= 0 {
				return item.items[i]
			}
		}
	}
	return value{}
}

// enabled reports whether an option is given and not plainly false.
func (v value) enabled(key string) bool {
	option := v.option(key)
	return option.key != "" && !isAnyOf(option.name, "false", "0")
}

// member returns the value of a variable that loops over v.
func (v value) member() value {
	return value{items: v.items, literal: v.literal, each: v.literal != ""}
}

// first returns the first argument or member, if there is one.
func (v value) first() value {
	if len(v.items) > 0 {
		return v.items[0]
	}
	return value{}
}

// rest returns the arguments or members after the first.
func (v value) rest() value { return value{items: v.items[min(1, len(v.items)):]} }

// positional returns the arguments that are not options, with lists spread out.
func (v value) positional() []value {
	var values []value
	for _, item := range v.items {
		switch {
		case item.key != "", item.literal == "{":
		case item.literal != "":
			values = append(values, item.items...)
		default:
			values = append(values, item)
		}
	}
	return values
}

// shared returns the value in a form that can be appended to without changing the original.
func (v value) shared() value {
	v.parts, v.items = slices.Clip(v.parts), slices.Clip(v.items)
	return v
}

// size is about how many bytes it takes to use the value.
func (v value) size() int {
	n := 0
	for _, p := range v.parts {
		n += overhead + len(p.text)
	}
	for _, item := range v.items {
		n += overhead + item.size()
	}
	return n
}

// concatenate appends to a string or to a list.
func concatenate(left, right value) value {
	switch {
	case left.literal == "" || left.each:
		return value{parts: append(left.asParts(), right.asParts()...)}
	case right.literal == "":
		return value{literal: left.literal, items: append(left.items, value{source: "…"})}
	}
	return value{literal: left.literal, items: append(left.items, right.items...)}
}

// joinPath appends a component to a path, as the path libraries do. Some of
// them start afresh at an absolute component.
func joinPath(parts []part, component value, restarts bool) []part {
	next := component.asParts()
	if parts == nil || restarts && (next[0].form == expanded || strings.HasPrefix(next[0].text, "/")) {
		return slices.Clone(next)
	}
	return append(append(parts, part{"/", plain}), next...)
}

// expandUser resolves a leading "~".
func expandUser(v value) value {
	first := v.asParts()[0]
	if first.form != plain || first.text != "~" && !strings.HasPrefix(first.text, "~/") {
		return value{parts: v.parts}
	}
	return value{parts: slices.Concat([]part{{"${HOME}", expanded}, {first.text[1:], plain}}, v.parts[1:])}
}

// variable returns the value of the environment variable that v names.
func variable(v value) value {
	if name := v.String(); name != "" && name == leadingName(name) {
		return expandedValue("${" + name + "}")
	}
	return value{}
}

// A cutter splits text around its first placeholder, and says whether that takes the next value.
type cutter func(text string) (before, after string, inTurn, found bool)

// cutBraces finds "{}" and "{name}".
func cutBraces(text string) (before, after string, inTurn, found bool) {
	before, after, _ = strings.Cut(text, "{")
	name, after, found := strings.Cut(after, "}")
	return before, after, name == "", found
}

// cutPercent finds "%s" and "%d".
func cutPercent(text string) (before, after string, inTurn, found bool) {
	before, after, _ = strings.Cut(text, "%")
	return before, after[min(1, len(after)):], strings.HasPrefix(after, "s") || strings.HasPrefix(after, "d"), after != ""
}

// fill puts values in the places that a template marks.
func fill(template value, cut cutter, values []value) value {
	var parts []part
	for _, p := range template.asParts() {
		for p.form == plain {
			before, after, inTurn, found := cut(p.text)
			if !found {
				break
			}
			var next value
			if inTurn && len(values) > 0 {
				next, values = values[0], values[1:]
			}
			parts, p.text = append(append(parts, part{before, plain}), next.asParts()...), after
		}
		parts = append(parts, p)
	}
	return value{parts: parts}
}
