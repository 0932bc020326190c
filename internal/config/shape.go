package config

import (
	"encoding"
	"fmt"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// Shape is what the reader accepts at one place in a file. The JSON Schemas are made from it.
type Shape struct {
	// Kind is zero where anything is accepted, and where the shape is one of Or.
	Kind yaml.Kind
	Or   []*Shape
	// Keys are those of a mapping. If they are free, Key is their shape instead.
	Keys []KeyShape
	Key  *Shape
	// Item is the shape of a list's items, or of the values of free keys.
	Item *Shape

	// Choices, if any, are the only values. Names says what the single values here and below name, such as "check id".
	Choices []string
	Names   string

	IsBoolean, IsRequired, IsUnused bool
	// Default is a value that JSON can hold, or nil.
	Default any
}

// KeyShape is a key of a mapping.
type KeyShape struct {
	Name, Doc string
	*Shape
}

// ShapeOf describes a kind of file. So that no second list of keys can drift from the reader, it
// has the reader read a recorder: a node that takes whatever form the reader asks for, and records it.
func ShapeOf(kind Kind) *Shape {
	r := &reader{Config: &Config{Settings: policy.Defaults()}, File: File{Kind: kind}, shapes: map[*yaml.Node]*Shape{}}
	root := new(Shape)
	r.document(r.recorder(root))
	return root
}

func (r *reader) recorder(shape *Shape) *yaml.Node {
	node := textNode("")
	r.shapes[node] = shape
	return node
}

// note changes the shape of a recorder, and does nothing to a node of a real file.
func (r *reader) note(node *yaml.Node, change func(*Shape)) (isRecorder bool) {
	shape := r.shapes[node]
	if shape != nil {
		change(shape)
	}
	return shape != nil
}

// become gives a recorder a kind, and further recorders for its parts.
func (r *reader) become(node *yaml.Node, shape *Shape, kind yaml.Kind) {
	node.Kind, node.Content, shape.Kind = kind, nil, kind
	for _, key := range shape.Keys {
		node.Content = append(node.Content, textNode(key.Name), r.recorder(key.Shape))
	}
	if kind == yaml.MappingNode && shape.Keys == nil {
		shape.Key = &Shape{Kind: yaml.ScalarNode}
		node.Content = append(node.Content, r.recorder(shape.Key))
	}
	if kind != yaml.ScalarNode && shape.Keys == nil {
		shape.Item = new(Shape)
		node.Content = append(node.Content, r.recorder(shape.Item))
	}
}

// either reads a value that has two forms: with first if isFirst holds for it, and otherwise with second.
func (r *reader) either(isFirst func(*yaml.Node) bool, first, second read) read {
	return func(node *yaml.Node) {
		switch shape := r.shapes[node]; {
		case shape != nil:
			shape.Or = []*Shape{new(Shape), new(Shape)}
			first(r.recorder(shape.Or[0]))
			second(r.recorder(shape.Or[1]))
		case isFirst(node):
			first(node)
		default:
			second(node)
		}
	}
}

// later keeps a node for a read that has to wait for the keys beside it. A recorder is read at once.
func (r *reader) later(into **yaml.Node, eventually read) read {
	return func(node *yaml.Node) {
		if !r.note(node, func(*Shape) { eventually(node) }) {
			*into = node
		}
	}
}

// described adds to a shape what the reader enforces by other means.
func (r *reader) described(inner read, change func(*Shape)) read {
	if r.shapes == nil {
		return inner
	}
	return func(node *yaml.Node) {
		inner(node)
		r.note(node, change)
	}
}

func (r *reader) required(inner read) read {
	return r.described(inner, func(s *Shape) { s.IsRequired = true })
}

func (r *reader) oneOf(inner read, choices ...string) read {
	return r.described(inner, func(s *Shape) { s.Kind, s.Choices = yaml.ScalarNode, choices })
}

// describeChoice records the words that a value can be, and the one that it has so far.
func (s *Shape) describeChoice(value encoding.TextUnmarshaler) {
	switch value := value.(type) {
	case *policy.Challenge:
		s.Choices = wordsFor(policy.Enter, policy.Yes)
	case *rule.Severity:
		s.Choices = wordsFor(rule.Info, rule.Critical)
	case *Threshold:
		s.Choices = wordsFor(0, Threshold(rule.Critical))
	case *size:
		s.Default = printable.Size(int64(*value))
	}
	if word, ok := value.(fmt.Stringer); ok && word.String() != "" {
		s.Default = word.String()
	}
}

func wordsFor[T interface {
	~int
	fmt.Stringer
}](first, last T) (words []string) {
	for value := first; value <= last; value++ {
		words = append(words, value.String())
	}
	return words
}
