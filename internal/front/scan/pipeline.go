package scan

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/lang/shell"
)

// readGitHub returns the "run" steps of a workflow or a composite action.
func readGitHub(_ file, text string) ([]script, place, error) {
	var scripts []script
	err := eachDocument(text, func(root *yaml.Node) {
		jobs := []*yaml.Node{valueAt(root, "runs")}
		for i, job := range valueAt(root, "jobs").Content {
			if i%2 == 1 {
				jobs = append(jobs, job)
			}
		}
		seen := map[*yaml.Node]bool{}
		for _, job := range jobs {
			steps := valueAt(job, "steps")
			if seen[steps] {
				continue
			}
			seen[steps] = true
			for _, step := range steps.Content {
				if run := valueAt(step, "run"); run.Value != "" && !seen[run] && runsInShell(root, job, step) {
					seen[run], scripts = true, append(scripts, scriptOf(run, "${{", "}}"))
				}
			}
		}
	})
	return scripts, onRunner, err
}

// runsInShell reports whether a step is for a POSIX shell, or may be.
func runsInShell(root, job, step *yaml.Node) bool {
	for _, named := range []*yaml.Node{valueAt(step, "shell"), valueAt(job, "defaults", "run", "shell"), valueAt(root, "defaults", "run", "shell")} {
		if words := strings.Fields(named.Value); len(words) > 0 {
			return !slices.Contains([]string{"python", "python3", "node", "perl", "ruby", "Rscript", "pwsh", "powershell", "cmd"}, path.Base(words[0]))
		}
	}
	return !strings.HasPrefix(valueAt(job, "runs-on").Value, "windows")
}

// readGitLab returns each command of the scripts of a pipeline's jobs and templates.
func readGitLab(_ file, text string) ([]script, place, error) {
	var scripts []script
	seen := map[*yaml.Node]bool{} // Aliases can name a node very many times.
	var add func(node *yaml.Node)
	add = func(node *yaml.Node) {
		if node = valueAt(node); seen[node] || node.Tag == "!reference" {
			return
		}
		if seen[node] = true; node.Kind == yaml.ScalarNode {
			scripts = append(scripts, scriptOf(node, "$[[", "]]"))
		} else if node.Kind == yaml.SequenceNode {
			for _, item := range node.Content {
				add(item)
			}
		}
	}
	err := eachDocument(text, func(root *yaml.Node) {
		for _, job := range append([]*yaml.Node{root}, root.Content...) {
			for _, key := range []string{"before_script", "script", "after_script"} {
				add(valueAt(job, key))
			}
			add(valueAt(job, "hooks", "pre_get_sources_script"))
		}
	})
	return scripts, onRunner, err
}

func eachDocument(text string, visit func(root *yaml.Node)) error {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for _, root := range document.Content {
			visit(root)
		}
	}
}

// valueAt follows keys and aliases. It returns an empty node if there is no such value.
func valueAt(node *yaml.Node, keys ...string) *yaml.Node {
	if node.Alias != nil {
		node = node.Alias
	}
	if len(keys) == 0 {
		return node
	}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == keys[0] {
			return valueAt(node.Content[i+1], keys[1:]...)
		}
	}
	return &yaml.Node{}
}

// scriptOf returns a scalar as a script, with a gap for each expression that the pipeline fills in.
func scriptOf(node *yaml.Node, opens, closes string) script {
	var parts []shell.Word
	rest := node.Value
	for {
		before, inside, _ := strings.Cut(rest, opens)
		expression, after, found := strings.Cut(inside, closes)
		if !found {
			break
		}
		source := opens + " " + strings.Join(strings.Fields(expression), " ") + " " + closes
		lineBreaks := strings.Repeat("\\\n", strings.Count(expression, "\n"))
		parts, rest = append(parts, shell.Literal(before), shell.Unknown(shell.Gap{Source: source}), shell.Literal(lineBreaks)), after
	}
	s := script{text: shell.Join(append(parts, shell.Literal(rest)), ""), line: node.Line, folded: node.Style&yaml.LiteralStyle == 0}
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		s.line++
	}
	return s
}
