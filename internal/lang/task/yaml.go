package task

import (
	"iter"

	"go.yaml.in/yaml/v3"
)

// node is a YAML value with its aliases resolved. The zero value is an absent one.
type node struct{ yaml *yaml.Node }

func parseYAML(text string) node {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return node{}
	}
	return newNode(document.Content[0])
}

func newNode(n *yaml.Node) node {
	if n.Alias != nil {
		n = n.Alias
	}
	return node{n}
}

func (n node) is(kind yaml.Kind) bool { return n.yaml != nil && n.yaml.Kind == kind }

func (n node) exists() bool { return n.yaml != nil }

// text returns the value of a scalar, and otherwise "".
func (n node) text() string {
	if !n.is(yaml.ScalarNode) || n.yaml.Tag == "!!null" {
		return ""
	}
	return n.yaml.Value
}

// line returns where a scalar's text starts, which for a block is after its "|" or ">".
func (n node) line() int {
	if n.yaml.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		return n.yaml.Line + 1
	}
	return n.yaml.Line
}

// items returns the elements of a list. Any other value is a list of itself.
func (n node) items() []node {
	if !n.exists() {
		return nil
	}
	if !n.is(yaml.SequenceNode) {
		return []node{n}
	}
	items := make([]node, len(n.yaml.Content))
	for i, item := range n.yaml.Content {
		items[i] = newNode(item)
	}
	return items
}

// members yields the entries of a map in order, after those that "<<" merges into it.
func (n node) members() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		var maps []node
		for i := 0; n.is(yaml.MappingNode) && i+1 < len(n.yaml.Content); i += 2 {
			if n.yaml.Content[i].Value == "<<" {
				maps = append(maps, newNode(n.yaml.Content[i+1]).items()...)
			}
		}
		const maxMerged = 8
		for _, m := range append(maps[:min(len(maps), maxMerged)], n) {
			for i := 0; m.is(yaml.MappingNode) && i+1 < len(m.yaml.Content); i += 2 {
				if key := m.yaml.Content[i].Value; key != "<<" && !yield(key, newNode(m.yaml.Content[i+1])) {
					return
				}
			}
		}
	}
}

func (n node) get(key string) (found node) {
	for name, value := range n.members() {
		if name == key {
			found = value
		}
	}
	return found
}

// short returns a scalar itself, and of a map the key that the scalar is short for.
func (n node) short(key string) node {
	if n.is(yaml.MappingNode) {
		return n.get(key)
	}
	return n
}

func (n node) contains(text string) bool {
	for _, item := range n.items() {
		if item.text() == text {
			return true
		}
	}
	return false
}
