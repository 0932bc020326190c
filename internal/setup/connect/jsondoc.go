package connect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// hujson keeps the comments and blanks around each value, but can only format
// a whole file, in its own style. The code here places and removes one value
// in the file's style, so that removing what was added restores every byte.

const (
	byteOrderMark = "\ufeff"
	blanks        = " \t\r\n"
)

// node is a value in a document, and what it takes to lay out its children.
type node struct {
	*hujson.Value
	// indent starts the value's line, and step is one more level.
	indent, step, newline string
	// flat is set inside a container that is written on one line.
	flat bool
}

// child is a member of an object or, with no name, an element of an array.
type child = hujson.ObjectMember

// editJSON applies edit to the object that text holds.
func editJSON(text []byte, edit func(root node) error) ([]byte, error) {
	body := bytes.TrimPrefix(text, []byte(byteOrderMark))
	mark := text[:len(text)-len(body)]
	newline := lineEnding(body)
	value, err := hujson.Parse(body)
	if err != nil {
		// A file of blanks and comments stands for an empty object.
		var still error
		if value, still = hujson.Parse(slices.Concat(endLine(body), []byte("{}"+newline))); still != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	if value.Value.Kind() != '{' {
		return nil, errors.New("the file does not hold a JSON object")
	}
	root := node{Value: &value, step: "  ", newline: newline}
	if root.len() > 0 {
		root.step = cmp.Or(root.at(0).indent, root.step)
	}
	before := value.Pack()
	if err := edit(root); err != nil {
		return nil, err
	}
	if after := value.Pack(); !bytes.Equal(before, after) {
		return slices.Concat(mark, after), nil
	}
	return text, nil
}

func lineEnding(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// endLine returns text with its last line ended.
func endLine(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] == '\n' {
		return text
	}
	return slices.Concat(text, []byte(lineEnding(text)))
}

// jsonString quotes text for JSON, which also suits TOML and JavaScript.
func jsonString(text string) string { return string(hujson.String(text)) }

// children returns a copy of the children, and what precedes the closing bracket.
func (n node) children() ([]child, hujson.Extra) {
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		return slices.Clone(v.Members), v.AfterExtra
	case *hujson.Array:
		children := make([]child, len(v.Elements))
		for i, element := range v.Elements {
			children[i].Value = element
		}
		return children, v.AfterExtra
	}
	return nil, nil
}

func (n node) setChildren(children []child, tail hujson.Extra) {
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		v.Members, v.AfterExtra = children, tail
	case *hujson.Array:
		v.Elements, v.AfterExtra = nil, tail
		for _, c := range children {
			v.Elements = append(v.Elements, c.Value)
		}
	}
}

// lead returns the comments and blanks before a child.
func lead(c *child) *hujson.Extra {
	if c.Name.Value != nil {
		return &c.Name.BeforeExtra
	}
	return &c.Value.BeforeExtra
}

func (n node) len() int {
	children, _ := n.children()
	return len(children)
}

// at returns a child of an object or an array.
func (n node) at(i int) node {
	children, tail := n.children()
	n.flat = !bytes.Contains(tail, []byte("\n"))
	before := string(*lead(&children[i]))
	if end := strings.LastIndexByte(before, '\n'); end >= 0 {
		line := before[end+1:]
		n.indent = line[:len(line)-len(strings.TrimLeft(line, blanks))]
	}
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		n.Value = &v.Members[i].Value
	case *hujson.Array:
		n.Value = &v.Elements[i]
	}
	return n
}

// index finds a member. Of two with one name the last counts, as in JavaScript.
func (n node) index(name string) int {
	children, _ := n.children()
	for i, c := range slices.Backward(children) {
		if key, ok := c.Name.Value.(hujson.Literal); ok && key.String() == name {
			return i
		}
	}
	return -1
}

// find follows a path of member names.
func (n node) find(path ...string) (node, bool) {
	for _, name := range path {
		i := n.index(name)
		if i < 0 {
			return node{}, false
		}
		n = n.at(i)
	}
	return n, true
}

// items returns the children of the container at a path of member names.
func (n node) items(path ...string) (items []node) {
	if list, ok := n.find(path...); ok {
		for i := range list.len() {
			items = append(items, list.at(i))
		}
	}
	return items
}

// text returns the string, number or boolean at a path of member names, or "".
func (n node) text(path ...string) string {
	if member, ok := n.find(path...); ok {
		if literal, ok := member.Value.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

// container returns a member that is of the same kind as empty, "{}" or "[]",
// and adds it if it is missing or null.
func (n node) container(name, empty string) (node, error) {
	if member, ok := n.find(name); !ok || member.Value.Value.Kind() == 'n' {
		n.set(name, empty)
	}
	member, _ := n.find(name)
	if member.Value.Value.Kind() != hujson.Kind(empty[0]) {
		return node{}, fmt.Errorf("%q should have the form %c…%c", name, empty[0], empty[1])
	}
	return member, nil
}

// set gives a member a value, written as compact JSON, unless it has it already.
func (n node) set(name, value string) {
	member, ok := n.find(name)
	if !ok {
		n.add(child{Name: hujson.Value{Value: hujson.String(name)}}, value)
		return
	}
	present := member.Clone()
	present.Minimize()
	if present.String() != value {
		member.Value.Value = member.layOut(value)
	}
}

// push adds an element, written as compact JSON, to the end of an array.
func (n node) push(value string) { n.add(child{}, value) }

func (n node) add(c child, value string) {
	children, tail := n.children()
	// A comment before the closing bracket belongs to what is there already.
	comments := strings.TrimRight(string(tail), blanks)
	closing := string(tail[len(comments):])
	place := n
	if last := len(children) - 1; last >= 0 {
		place = n.at(last)
		if children[last].Value.AfterExtra != nil {
			c.Value.AfterExtra = hujson.Extra{} // The file writes trailing commas.
		}
	} else if !n.flat || len(tail) > 0 {
		place.indent, place.flat = n.indent+n.step, false
		closing = n.newline + n.indent
	}
	if !place.flat {
		c.Value.BeforeExtra = hujson.Extra(" ")
		comments += place.newline + place.indent
	}
	*lead(&c) = hujson.Extra(comments)
	c.Value.Value = place.layOut(value)
	n.setChildren(append(children, c), hujson.Extra(closing))
}

// layOut indents compact JSON to stand in the place of n.
func (n node) layOut(compact string) hujson.ValueTrimmed {
	var indented bytes.Buffer
	if !n.flat && json.Indent(&indented, []byte(compact), n.indent, n.step) == nil {
		compact = strings.ReplaceAll(indented.String(), "\n", n.newline)
	}
	return mustParse(compact).Value
}

// mustParse reads JSON that this package wrote.
func mustParse(text string) hujson.Value {
	value, err := hujson.Parse([]byte(text))
	if err != nil {
		panic(err)
	}
	return value
}

// drop removes a child, and keeps the comments before it.
func (n node) drop(i int) {
	children, tail := n.children()
	gone := children[i]
	children = slices.Delete(children, i, i+1)
	next := &tail
	if i < len(children) {
		next = lead(&children[i])
	}
	kept := *lead(&gone)
	if bytes.HasPrefix(bytes.TrimLeft(*next, "\r"), []byte("\n")) || !bytes.Contains(kept, []byte("//")) {
		kept = bytes.TrimRight(kept, blanks)
	}
	*next = slices.Concat(kept, *next)

	switch {
	case len(children) == 0 && len(bytes.Trim(tail, blanks)) == 0:
		tail = nil
	case len(children) > 0 && i == len(children):
		// hujson writes a trailing comma when the last value's AfterExtra is not nil.
		last := &children[i-1].Value
		tail, last.AfterExtra = slices.Concat(last.AfterExtra, tail), nil
		if gone.Value.AfterExtra != nil {
			last.AfterExtra = hujson.Extra{}
		}
	}
	n.setChildren(children, tail)
}

// empty reports whether a container holds nothing, not even a comment.
func (n node) empty() bool {
	children, tail := n.children()
	return len(children) == 0 && len(tail) == 0
}

// prune removes the containers along a path that have become empty.
func (n node) prune(path ...string) {
	if len(path) == 0 {
		return
	}
	i := n.index(path[0])
	n.at(i).prune(path[1:]...)
	if n.at(i).empty() {
		n.drop(i)
	}
}
