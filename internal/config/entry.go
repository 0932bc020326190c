package config

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// entry is the innermost key on the way to a setting that has, or will get, lines of its own.
type entry struct {
	// lines are the whole file, each with its newline.
	lines      []string
	key, value *yaml.Node
	// lines[start:end] hold the entry. They are empty for a key that is not set.
	start, end int
	indent     string
	// rest is the way on from there, through mappings that are missing or written as "{a: 1}".
	rest Key
}

func findEntry(text string, key Key) (*entry, error) {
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
	return findIn(lines, len(lines), root, key)
}

// findIn looks in a mapping whose lines stop before end.
func findIn(lines []string, end int, root *yaml.Node, path Key) (*entry, error) {
	key := path[0]
	e := &entry{
		lines: lines, start: end, end: end, rest: path[1:],
		key: &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value: &yaml.Node{Kind: yaml.ScalarNode},
	}
	for pair := range slices.Chunk(root.Content, 2) {
		line := pair[0].Line - 1
		e.indent = strings.Repeat(" ", pair[0].Column-1)
		switch {
		case strings.EqualFold(pair[0].Value, key) && e.key.Line > 0:
			return nil, setTwice(key, pair[0].Line, e.key.Line)
		case strings.EqualFold(pair[0].Value, key):
			e.key, e.value, e.start, e.end = pair[0], pair[1], line, end
		case line > e.start:
			e.end = min(e.end, line)
		}
	}
	if e.key.Line == 0 && valueOf(root, key) != nil {
		return nil, errors.New(key + ` comes from a "<<" merge, which a new entry would hide`)
	}
	e.end = e.trimEnd(e.start, e.end)
	if len(e.rest) > 0 && e.value.Kind == yaml.MappingNode && e.value.Style != yaml.FlowStyle {
		return findIn(lines, e.end, e.value, e.rest)
	}
	return e, nil
}

// findInFlow first gives each key of a file such as "{a: 1, b: 2}" a line of its own.
func findInFlow(text string, root *yaml.Node, key Key) (*entry, error) {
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

// target returns the value of the setting itself, or nil if it is not set.
func (e *entry) target() *yaml.Node {
	if e.key.Line == 0 {
		return nil
	}
	value := resolve(e.value)
	for _, name := range e.rest {
		if value = valueOf(value, name); value == nil {
			break
		}
	}
	return value
}

// put gives the setting a value, or with nil removes it. The comments among the old value's lines stay.
func (e *entry) put(value *yaml.Node) error {
	if value == nil && e.target() == nil {
		return nil
	}
	if len(e.rest) > 0 {
		return e.replace(with(e.value, e.rest, value))
	}
	comments := slices.DeleteFunc(slices.Clone(e.lines[e.start:e.end]), func(line string) bool { return !strings.HasPrefix(strings.TrimSpace(line), "#") })
	e.lines = slices.Replace(e.lines, e.start, e.end, comments...)
	e.start += len(comments)
	if e.end = e.start; value == nil {
		return nil
	}
	return e.replace(value)
}

// with returns a copy of a mapping that has a value under a key, or with nil lacks the key.
func with(mapping *yaml.Node, key Key, value *yaml.Node) *yaml.Node {
	changed := &yaml.Node{Kind: yaml.MappingNode}
	if old := resolve(mapping); old.Kind == yaml.MappingNode {
		changed.Style, changed.Content = old.Style, slices.Clone(old.Content)
	}
	at := 0
	for at < len(changed.Content) && !strings.EqualFold(changed.Content[at].Value, key[0]) {
		at += 2
	}
	if at == len(changed.Content) {
		changed.Content = append(changed.Content, textNode(key[0]), new(yaml.Node))
	}
	if len(key) > 1 {
		value = with(changed.Content[at+1], key[1:], value)
	}
	if changed.Content[at+1] = value; value == nil {
		changed.Content = slices.Delete(changed.Content, at, at+2)
	}
	return changed
}

// textNode returns a value that reads back as the same text, and takes one line.
func textNode(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func (e *entry) add(item *yaml.Node, isSame func(*yaml.Node) bool) error {
	list, err := e.list()
	if err != nil || slices.ContainsFunc(list.Content, isSame) {
		return err
	}
	if !e.isBlockList() {
		list.Content = append(list.Content, item)
		return e.replace(list)
	}
	text, err := encode(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{item}})
	last := e.lines[e.dashOf(list.Content[len(list.Content)-1])]
	e.splice(e.end, e.end, last[:len(last)-len(strings.TrimLeft(last, " "))], text)
	return err
}

func (e *entry) remove(isSame func(*yaml.Node) bool) error {
	list, err := e.list()
	if err != nil || !slices.ContainsFunc(list.Content, isSame) {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(list.Content), isSame)
	if !e.isBlockList() {
		list.Content = kept
		return e.replace(list)
	}
	end := e.end
	for _, item := range slices.Backward(list.Content) {
		start := e.dashOf(item)
		if isSame(item) {
			e.splice(start, e.trimEnd(start, end), "", "")
		}
		end = start
	}
	if len(kept) > 0 {
		return nil
	}
	e.end = e.start + 1 // The comments among the items stay.
	return e.replace(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle})
}

// dashOf returns the line on which an item of a block list starts. Its value may start on a later one.
func (e *entry) dashOf(item *yaml.Node) int {
	line := item.Line - 1
	for line > e.start && !strings.HasPrefix(strings.TrimSpace(e.lines[line]), "-") {
		line--
	}
	return line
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
	if value.Kind != yaml.ScalarNode && value.Style != yaml.FlowStyle {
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
