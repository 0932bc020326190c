package config

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// entry is one top-level key, with its place in the file.
type entry struct {
	// lines are the whole file, each with its newline.
	lines      []string
	key, value *yaml.Node
	// lines[start:end] hold the entry. They are empty for a key that is not set.
	start, end int
	indent     string
}

func findEntry(text, key string) (*entry, error) {
	root, problem := parse([]byte(text))
	switch {
	case problem != nil:
		return nil, problem
	case root.Kind != yaml.MappingNode && !isNull(root):
		return nil, wrongKind(root, yaml.MappingNode)
	case root.Style == yaml.FlowStyle:
		return findInFlow(text, root, key)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	lines := slices.Collect(strings.Lines(text))
	e := &entry{
		lines: lines, start: len(lines), end: len(lines),
		key: &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value: &yaml.Node{Kind: yaml.ScalarNode},
	}
	for pair := range slices.Chunk(root.Content, 2) {
		line := pair[0].Line - 1
		e.indent = strings.Repeat(" ", pair[0].Column-1)
		switch {
		case strings.EqualFold(pair[0].Value, key) && e.key.Line > 0:
			return nil, setTwice(key, pair[0].Line, e.key.Line)
		case strings.EqualFold(pair[0].Value, key):
			e.key, e.value, e.start, e.end = pair[0], pair[1], line, len(lines)
		case line > e.start:
			e.end = min(e.end, line)
		}
	}
	if e.key.Line == 0 && valueOf(root, key) != nil {
		return nil, errors.New(key + ` comes from a "<<" merge, which a new entry would hide`)
	}
	e.end = e.trimEnd(e.start, e.end)
	return e, nil
}

// findInFlow first gives each key of a file such as "{a: 1, b: 2}" a line of its own.
func findInFlow(text string, root *yaml.Node, key string) (*entry, error) {
	heading := strings.Join(slices.Collect(strings.Lines(text))[:root.Line-1], "")
	if len(root.Content) == 0 {
		return findEntry(heading, key)
	}
	root.Style, root.HeadComment = 0, ""
	block, err := encode(root)
	if err != nil {
		return nil, err
	}
	return findEntry(heading+block, key)
}

// trimEnd leaves out the blank lines and comments that end lines[start:end].
func (e *entry) trimEnd(start, end int) int {
	for end > start+1 && isBlankOrComment(e.lines[end-1]) {
		end--
	}
	return end
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' || line == "---" || line == "..."
}

func (e *entry) add(name string) error {
	list, err := e.list()
	if err != nil || slices.ContainsFunc(list.Content, named(name)) {
		return err
	}
	item := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name}
	if !e.isBlockList() {
		list.Content = append(list.Content, item)
		return e.replace(list)
	}
	text, err := encode(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{item}})
	last := e.lines[list.Content[len(list.Content)-1].Line-1]
	e.splice(e.end, e.end, last[:len(last)-len(strings.TrimLeft(last, " "))], text)
	return err
}

func (e *entry) remove(name string) error {
	list, err := e.list()
	if err != nil || !slices.ContainsFunc(list.Content, named(name)) {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(list.Content), named(name))
	if !e.isBlockList() {
		list.Content = kept
		return e.replace(list)
	}
	end := e.end
	for _, item := range slices.Backward(list.Content) {
		if named(name)(item) {
			e.splice(item.Line-1, e.trimEnd(item.Line-1, end), "", "")
		}
		end = item.Line - 1
	}
	if len(kept) > 0 {
		return nil
	}
	e.end = e.start + 1 // The comments among the items stay.
	return e.replace(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle})
}

// list returns a copy of the entry's list.
func (e *entry) list() (*yaml.Node, error) {
	value := resolve(e.value)
	if value.Kind != yaml.SequenceNode && !isNull(value) {
		return nil, wrongKind(value, yaml.SequenceNode)
	}
	return &yaml.Node{Kind: yaml.SequenceNode, Style: value.Style, Content: slices.Clone(value.Content)}, nil
}

func (e *entry) isBlockList() bool {
	return e.value.Kind == yaml.SequenceNode && e.value.Style != yaml.FlowStyle
}

func named(name string) func(*yaml.Node) bool {
	return func(item *yaml.Node) bool { return strings.EqualFold(resolve(item).Value, name) }
}

// replace writes the entry again with another value. The comments above and
// below it are outside its lines, and stay where they are.
func (e *entry) replace(value *yaml.Node) error {
	key := &yaml.Node{Kind: yaml.ScalarNode, Value: e.key.Value}
	value.Anchor, value.HeadComment = e.value.Anchor, e.value.HeadComment
	comment := strings.TrimSpace(e.key.LineComment + " " + e.value.LineComment)
	if value.Kind == yaml.SequenceNode && value.Style != yaml.FlowStyle {
		key.LineComment = comment
	} else {
		value.LineComment = comment
	}
	text, err := encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
	e.splice(e.start, e.end, e.indent, text)
	return err
}

func (e *entry) splice(start, end int, indent, text string) {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, indent+line)
	}
	e.lines = slices.Replace(e.lines, start, end, lines...)
}

func encode(node *yaml.Node) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return text.String(), err
}
