package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"go.yaml.in/yaml/v3"
)

const (
	// maxFileBytes bounds one file, and all the team policies of a directory together.
	maxFileBytes = 256 << 10
	// maxAliasGrowth bounds what aliases add to a file, in bytes of text or in values.
	maxAliasGrowth = 64 << 10
)

// exists reports whether there is anything at path, even a broken link.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// readFile returns the content of a regular file. It never opens a pipe or a
// device, and reads no more than the stated size, so that it cannot be made to wait.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("the file is past the limit of %d KiB", maxFileBytes>>10)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, info.Size()))
	return text, withoutPath(err)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// parse returns the root of a file's one document, which is null for an empty file.
func parse(text []byte) (*yaml.Node, *Problem) {
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			budget := maxAliasGrowth
			if alias := overspender(root, &budget, false); alias != nil {
				return nil, &Problem{Line: alias.Line, Message: fmt.Sprintf("aliases expand past the limit of %d KiB", maxAliasGrowth>>10)}
			}
			return root, nil
		case err != nil:
			return nil, syntaxProblem(err)
		case isNull(document.Content[0]):
		case !isNull(root):
			return nil, &Problem{Line: document.Line, Message: `a second document starts here: remove the "---"`}
		default:
			root = document.Content[0]
		}
	}
}

// overspender returns the alias at which expanding the document would run past
// the budget. The budget also ends an alias that holds itself.
func overspender(node *yaml.Node, budget *int, aliased bool) *yaml.Node {
	if aliased {
		if *budget -= 1 + len(node.Value); *budget < 0 {
			return node
		}
	}
	if node.Kind == yaml.AliasNode && overspender(node.Alias, budget, true) != nil {
		return node
	}
	for _, child := range node.Content {
		if alias := overspender(child, budget, aliased); alias != nil {
			return alias
		}
	}
	return nil
}

// syntaxProblem recovers the line that the YAML library puts only in its text.
func syntaxProblem(err error) *Problem {
	problem := &Problem{}
	message := bytes.TrimPrefix([]byte(err.Error()), []byte("yaml: "))
	if _, err := fmt.Sscanf(string(message), "line %d:", &problem.Line); err == nil {
		_, message, _ = bytes.Cut(message, []byte(": "))
	}
	problem.Message = "not valid YAML: " + string(message)
	return problem
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// resolve follows an alias.
func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
