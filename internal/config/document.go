package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	// maxFileBytes bounds one file, and all the team policies of a line together.
	maxFileBytes = 256 << 10
	// maxAliasGrowth bounds what aliases add to a file, in bytes of text or in values.
	maxAliasGrowth = 64 << 10
	// maxBisectedBytes bounds the files that are parsed again to locate a syntax error.
	maxBisectedBytes = 16 << 10
)

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// parse returns the root of a file's one document, which is null for an empty file.
func parse(text []byte) (*yaml.Node, *Problem) {
	documents, problem := decode(text)
	if problem != nil {
		problem.Line = cmp.Or(firstBadLine(text, problem.Message), problem.Line)
		problem.Message += likelyCause(text, problem.Line)
		return nil, problem
	}
	documents = slices.DeleteFunc(documents, func(document *yaml.Node) bool { return isNull(document.Content[0]) })
	if len(documents) == 0 {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	}
	if len(documents) > 1 {
		return nil, &Problem{Line: documents[1].Line, Message: `a second document starts here: remove the "---"`}
	}
	root, budget := documents[0].Content[0], maxAliasGrowth
	if alias := findOverBudget(root, &budget, false); alias != nil {
		return nil, &Problem{Line: alias.Line, Message: fmt.Sprintf("aliases expand past the limit of %d KiB", maxAliasGrowth>>10)}
	}
	return root, nil
}

func decode(text []byte) ([]*yaml.Node, *Problem) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			// The YAML library puts the line only in its text.
			line, message := 0, strings.TrimPrefix(err.Error(), "yaml: ")
			if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
				_, message, _ = strings.Cut(message, ": ")
			}
			return nil, &Problem{Line: line, Message: "not valid YAML: " + message}
		}
		documents = append(documents, document)
	}
}

// firstBadLine bisects for the first line that causes the syntax error, or
// returns 0. The library's own line is often that of the enclosing block, or missing.
func firstBadLine(text []byte, message string) int {
	if len(text) > maxBisectedBytes {
		return 0
	}
	lines := slices.Collect(bytes.Lines(text))
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		_, problem := decode(slices.Concat(lines[:last+1]...))
		return problem != nil && problem.Message == message
	})
}

// likelyCause names a common paste error in a line. Most are invisible in an editor.
// The line is not quoted, since a policy may be a link to a file of secrets.
func likelyCause(text []byte, number int) string {
	lines := strings.Split(string(text), "\n")
	if number < 1 || number > len(lines) {
		return ""
	}
	switch line := strings.TrimLeft(lines[number-1], " "); {
	case strings.HasPrefix(line, "\t"):
		return " (indent with spaces, not tabs)"
	case strings.HasPrefix(line, "```"):
		return " (remove the Markdown fence)"
	case !utf8.ValidString(line):
		return " (save the file as UTF-8)"
	case strings.Contains("\n"+string(text), "\n<<<<<<< "):
		return " (the file has the markers of a merge conflict)"
	case strings.Contains(line, `"`) && strings.Contains(line, `\`):
		return " (put text that has a backslash in single quotes)"
	case bytes.Contains(text, []byte("\u00a0")):
		return " (the file has a no-break space)"
	}
	return ""
}

// findOverBudget returns the alias at which expanding the document would run past
// the budget. The budget also stops the recursion on an alias that contains itself.
func findOverBudget(node *yaml.Node, budget *int, aliased bool) *yaml.Node {
	if aliased {
		if *budget -= 1 + len(node.Value); *budget < 0 {
			return node
		}
	}
	if node.Kind == yaml.AliasNode && findOverBudget(node.Alias, budget, true) != nil {
		return node
	}
	for _, child := range node.Content {
		if alias := findOverBudget(child, budget, aliased); alias != nil {
			return alias
		}
	}
	return nil
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func isMapping(node *yaml.Node) bool { return node.Kind == yaml.MappingNode }

// resolve follows an alias.
func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// valueOf returns what a mapping has under a key, or nil.
func valueOf(node *yaml.Node, key string) *yaml.Node {
	if node.Kind != yaml.MappingNode {
		return nil
	}
	for _, p := range pairsOf(node) {
		if strings.EqualFold(p.key.Value, key) {
			return p.value
		}
	}
	return nil
}

// pair is one entry of a mapping, with its aliases followed.
type pair struct{ key, value *yaml.Node }

func isMerge(key *yaml.Node) bool { return key.ShortTag() == "!!merge" }

// pairsOf returns the entries of a mapping, with those that "<<" merges in. Its own keys
// win, and then the earlier source. A source that is no mapping stays, under its "<<".
func pairsOf(node *yaml.Node) []pair {
	var pairs, merged []pair
	for entry := range slices.Chunk(node.Content, 2) {
		key, value := resolve(entry[0]), resolve(entry[1])
		sources := []*yaml.Node{value}
		if isMerge(key) && value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		for _, source := range sources {
			if source = resolve(source); isMerge(key) && source.Kind == yaml.MappingNode {
				merged = append(merged, pairsOf(source)...)
			} else {
				pairs = append(pairs, pair{key, source})
			}
		}
	}
	if merged == nil {
		return pairs
	}
	taken := map[string]bool{}
	for _, p := range pairs {
		taken[strings.ToLower(p.key.Value)] = true
	}
	for _, p := range merged {
		if name := strings.ToLower(p.key.Value); !taken[name] {
			taken[name], pairs = true, append(pairs, p)
		}
	}
	return pairs
}

// textOf returns a single value without the line break that ends a "|" or ">" block.
func textOf(node *yaml.Node) string {
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		return strings.TrimSpace(node.Value)
	}
	return node.Value
}
