package scan

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/lang/task"
	"shellfirm/internal/sys/paths"
)

// document is a file, with the shell text in it.
type document struct {
	text    string
	place   place
	scripts []script
}

// place is where the scripts of a kind of file run.
type place int

const (
	onMachine place = iota
	// onRunner is a pipeline's machine and checkout, which are thrown away.
	onRunner
	inImage
)

// script is text for one shell.
type script struct {
	text    shell.Word
	line    int
	dialect shell.Dialect
	env     *shell.Env
	// folded is set when the lines of the text are not those of the file.
	folded bool
}

// reader finds the scripts in one kind of file.
type reader func(f file, text string) ([]script, place, error)

// read returns nil for a file of no kind that is scanned.
func read(f file) (*document, error) {
	content, err := f.open()
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, cause.Err
	} else if err != nil {
		return nil, err
	}
	defer content.Close()
	reader, text, err := load(f.path, content)
	switch {
	case err != nil || reader == nil:
		return nil, err
	case len(text) > maxFileBytes:
		return nil, fmt.Errorf("the file is past the limit of %d KiB", maxFileBytes>>10)
	}
	doc := &document{text: normalize(text)}
	doc.scripts, doc.place, err = reader(f, doc.text)
	return doc, err
}

// readerFor goes by a file's name and its first line.
func readerFor(path, head string) reader {
	name := strings.ToLower(filepath.Base(path))
	extension := filepath.Ext(name)
	isYAML := extension == ".yml" || extension == ".yaml"
	stem, _, _ := strings.Cut(name, ".")
	_, isTaskFile := task.All(path, project{})
	switch interpreter := interpreterOf(head); {
	case isTaskFile:
		return readTasks
	case isShell(interpreter), interpreter == "" && extension != "" && isShell(extension[1:]):
		return readShell
	case isYAML && (strings.HasSuffix(filepath.Dir(path), "/.github/workflows") || name == "action"+extension):
		return readGitHub
	case isYAML && (strings.HasSuffix(name, "gitlab-ci"+extension) || strings.Contains(path, "/.gitlab/ci/") || strings.Contains(path, "/.gitlab-ci/")):
		return readGitLab
	case extension == ".dockerfile", extension == ".containerfile":
		return readDockerfile
	case strings.HasPrefix(stem, "dockerfile") || strings.HasPrefix(stem, "containerfile"):
		if !slices.Contains(strings.Fields(".md .txt .rst .html .go .py .js .ts .rb .rs .json .yml .yaml .dockerignore"), extension) {
			return readDockerfile
		}
	}
	return nil
}

func isShell(name string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "mksh", "zsh", "fish"}, name)
}

// interpreterOf returns the program that a shebang names, or "".
func interpreterOf(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	if rest, ok := strings.CutPrefix(first, "#!"); ok {
		for word := range strings.FieldsSeq(rest) {
			if name := filepath.Base(word); name != "env" && name != "busybox" && word[0] != '-' && !strings.Contains(word, "=") {
				return name
			}
		}
	}
	return ""
}

func readShell(f file, text string) ([]script, place, error) {
	name := interpreterOf(text)
	if name == "" {
		name = strings.ToLower(strings.TrimPrefix(filepath.Ext(f.path), "."))
	}
	dialect, _ := shell.ParseDialect(name) // Any other shell is read as bash.
	return []script{{text: shell.Literal(text), line: 1, dialect: dialect}}, onMachine, nil
}

func readTasks(f file, text string) ([]script, place, error) {
	if filepath.Ext(f.path) == ".json" {
		if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
			return nil, onMachine, err
		}
	}
	recipes, _ := task.All(f.path, project{f, text})
	scripts := make([]script, len(recipes))
	for i, recipe := range recipes {
		scripts[i] = script{text: recipe.Text, line: max(recipe.Line, 1), env: recipe.Env, folded: filepath.Ext(f.path) == ".json"}
	}
	return scripts, onMachine, nil
}

// project is a [task.Disk] with one file, the files of its project that it includes, and no environment.
type project struct {
	file file
	text string
}

func (p project) Text(path string) string {
	switch {
	case path == p.file.path:
		return p.text
	case p.file.top == "" || !paths.Within(path, p.file.top) || paths.Precious(path): // A .env is this machine's own.
		return ""
	}
	return textOf(path)
}

func (project) LookupEnv(string) (string, bool) { return "", false }
