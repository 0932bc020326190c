// Package makefile reads a GNU Makefile and lists the shell text that make would run.
//
// It runs nothing. What only a run can tell, such as $(shell …), is a gap, and
// both sides of a conditional that depends on a gap are read. A variable that
// nothing sets is empty, as it is for make, unless a file that could set it is
// missing. Past the limits of a [partial.Budget] the list ends early.
package makefile

import (
	"path/filepath"
	"strings"

	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

// Options describes one run of make. Its strings may hold the gaps of package partial.
type Options struct {
	// Dir is the absolute directory that make works in.
	Dir string
	// Files are the makefiles. Without any, make's own names are tried.
	Files       []string
	IncludeDirs []string
	Goals       []string
	// Assignments are the NAME=value arguments.
	Assignments []string
	// DryRun, Always and EnvOverrides are -n, -B and -e.
	DryRun, Always, EnvOverrides bool

	// Env is the list that exported variables are added to.
	Env       *shell.Env
	LookupEnv func(name string) (string, bool)
	// Text returns the content of a file, or "".
	Text func(path string) string
}

// Command is text that make hands to one shell.
type Command struct {
	File      string
	Line      int
	Text      shell.Word
	Env       *shell.Env
	MayNotRun bool
}

type reader struct {
	Options
	budget partial.Budget

	variables map[string]variable
	exports   []string
	exportAll bool
	// incomplete is set once text that could define anything has gone unread.
	incomplete bool
	reading    map[string]bool

	rules    []*rule
	targets  map[string]*target
	patterns []*rule
	// scoped holds the variables of target patterns.
	scoped []patternAssignment

	// at is the line being read, and certainty says whether make reads it too.
	at        sourceLine
	certainty certainty
	// listing is set when every recipe is wanted, whatever the environment.
	listing, inCondition bool
	// stopped is set by an $(error …) that is surely reached.
	stopped bool

	sharedEnv *shell.Env
	commands  []Command
}

// Run returns the commands that make would run for the goals, in order.
func Run(options Options) []Command {
	r := &reader{Options: options}
	r.load()
	goals := r.Goals
	if len(goals) == 0 {
		goals = strings.Fields(r.value(".DEFAULT_GOAL"))
	}
	for _, goal := range goals {
		r.build(targetName(goal), false)
	}
	return r.commands
}

// All returns the commands of every rule in a file, without those of the files that it includes.
// A variable that the files do not set is a gap.
func All(file string, text func(path string) string) []Command {
	r := &reader{listing: true, Options: Options{
		Dir: filepath.Dir(file), Files: []string{file}, Text: text,
		LookupEnv: func(string) (string, bool) { return "", false },
	}}
	r.load()
	for _, rule := range r.rules {
		if len(rule.recipe) > 0 && rule.recipe[0].file == file {
			name := rule.targets[0]
			restore := r.enterScope(name)
			stem := partial.Gap("$*")
			r.runRecipe(rule, strings.Replace(name, "%", stem, 1), stem, rule.prerequisitesFor(stem), rule.uncertain)
			restore()
		}
	}
	return r.commands
}

func (r *reader) load() {
	r.variables, r.targets, r.reading = map[string]variable{}, map[string]*target{}, map[string]bool{}
	for _, text := range r.Assignments {
		if a, ok := parseAssignment(text); ok {
			a.origin, a.export = fromCommandLine, true
			r.assign(a)
		}
	}
	for _, file := range r.Files {
		r.readFile(file)
	}
	if len(r.Files) == 0 {
		_ = r.readFile("GNUmakefile") || r.readFile("makefile") || r.readFile("Makefile")
	}
}

func (r *reader) path(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(r.Dir, name)
}

// readFile reports whether the file has any text.
func (r *reader) readFile(name string) bool {
	file := r.path(name)
	if r.reading[file] {
		return true
	}
	if !partial.Known(name) {
		return false
	}
	text := r.Text(file)
	if text == "" {
		return false
	}
	list := strings.TrimSpace(r.variables["MAKEFILE_LIST"].text + " " + name)
	r.variables["MAKEFILE_LIST"] = variable{text: list, simple: true, origin: fromFile}
	r.reading[file] = true
	r.parse(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), sourceLine{file: file}, 1)
	delete(r.reading, file)
	return true
}

func (r *reader) include(names string, optional bool) {
	for name := range strings.FieldsSeq(r.expand(names)) {
		files := []string{name}
		if strings.ContainsAny(name, "*?[") {
			if matches, ok := r.wildcard(name); ok {
				files = matches
			}
		}
		for _, file := range files {
			found := r.readFile(file)
			for _, dir := range r.IncludeDirs {
				found = found || r.readFile(filepath.Join(dir, file))
			}
			// Make may generate a missing file, and a file that is there may be too large to read.
			if !found && (!optional || !partial.Known(file) || r.exists(file)) {
				r.incomplete = true
			}
		}
	}
}
