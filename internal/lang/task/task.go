// Package task lists the shell text that a task runner would run: the scripts
// of package.json, and the recipes of a Makefile, a justfile or a Taskfile.
//
// Files are read as text and nothing is run, so a value that needs a command is
// a gap. A runner that a recipe starts is not followed: it is a command like any
// other, which the caller may ask about in turn. A file that cannot be read has
// no recipes, and past the limits of a [partial.Budget] the list ends early.
package task

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

// Recipe is shell text that a task runner will run, in a shell of its own.
type Recipe struct {
	// File is an absolute path, and Line is that of the text's first line.
	File string
	Line int
	// Text has the runner's own variables expanded. What cannot be known is a gap.
	Text shell.Word
	// Dir is empty if it is unknown.
	Dir string
	// Env is the command's Env plus what the runner exports.
	Env *shell.Env
	// Args are $1 and on.
	Args []shell.Word
	// MayNotRun is set under a conditional that cannot be decided, and for a target that may be up to date.
	MayNotRun bool
}

// Disk is the files and the environment that a runner would see.
type Disk interface {
	// Text returns "" for a file that is absent, irregular or too large.
	Text(path string) string
	LookupEnv(name string) (string, bool)
}

// Recipes returns what a peeled command runs, in order. It is nil for any other program.
func Recipes(cmd *shell.Command, disk Disk) []Recipe {
	if cmd.Elsewhere != "" {
		return nil
	}
	var read func(*run)
	switch argv.Tool(cmd.Program()) {
	case "make", "gmake", "gnumake":
		read = (*run).make
	case "npm", "pnpm", "yarn", "bun":
		read = (*run).packageManager
	case "run-s", "run-p", "npm-run-all", "npm-run-all2":
		read = (*run).runAll
	case "just":
		read = (*run).just
	case "task", "go-task":
		read = (*run).taskfile
	default:
		return nil
	}
	r := &run{cmd: cmd, disk: disk}
	read(r)
	return r.recipes
}

// All returns every recipe of one task file, or false if the name is no task file's.
// Parameters and variables that the file does not set are gaps.
func All(file string, disk Disk) ([]Recipe, bool) {
	r := &run{cmd: &shell.Command{Dir: filepath.Dir(file)}, disk: disk, listing: true}
	name := strings.ToLower(filepath.Base(file))
	switch extension := filepath.Ext(name); {
	case name == "package.json":
		r.allScripts(file)
	case isMakefile(name):
		r.allMake(file)
	case name == "justfile", extension == ".justfile", extension == ".just":
		r.allJust(file)
	case strings.HasPrefix(name, "taskfile.") && (extension == ".yml" || extension == ".yaml"):
		r.allTasks(file)
	default:
		return nil, false
	}
	// An included file is scanned under its own name.
	return slices.DeleteFunc(r.recipes, func(recipe Recipe) bool { return recipe.File != file }), true
}

// run is one reading. Its strings may hold the gaps of package partial.
type run struct {
	cmd  *shell.Command
	disk Disk
	// listing is set when every recipe is wanted, whatever the environment.
	listing bool
	budget  partial.Budget
	recipes []Recipe
}

func (r *run) add(recipe Recipe, text string) {
	if strings.TrimSpace(text) != "" && r.budget.SpendCommand(text) {
		recipe.Text = partial.Decode(text)
		r.recipes = append(r.recipes, recipe)
	}
}

func (r *run) text(file string) string {
	if file == "" || !r.budget.Spend(0) {
		return ""
	}
	text := r.disk.Text(file)
	r.budget.Spend(len(text))
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}

func (r *run) lookupEnv(name string) (string, bool) {
	if word, ok := r.cmd.Env.Lookup(name); ok {
		return partial.Encode(word), true
	}
	if r.listing || slices.Contains(r.cmd.Via, argv.EmptyEnv) {
		return "", false
	}
	if name == "PWD" && r.cmd.Dir != "" {
		return r.cmd.Dir, true
	}
	return r.disk.LookupEnv(name)
}

// nearest returns the first file with one of the names, in dir or above it, and its text.
func (r *run) nearest(dir string, names ...string) (file, text string) {
	for dir := range upwards(dir) {
		if file, text = r.first(dir, names...); text != "" {
			break
		}
	}
	return file, text
}

func (r *run) first(dir string, names ...string) (file, text string) {
	for _, name := range names {
		if text := r.text(resolve(dir, name)); text != "" {
			return resolve(dir, name), text
		}
	}
	return "", ""
}

// dirFrom returns the command's directory after the flags that change it.
func (r *run) dirFrom(args argv.Args, flags ...string) string {
	dir := r.cmd.Dir
	for _, word := range args.Values(flags...) {
		dir = resolve(dir, partial.Encode(word))
	}
	return dir
}

func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir != "" && yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// resolve returns the absolute path of a name in dir, or "" if that is unknown.
func resolve(dir, name string) string {
	switch {
	case !partial.Known(name) || len(name) > shell.MaxPath:
		return ""
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	case dir == "":
		return ""
	}
	return filepath.Join(dir, name)
}

// encode returns the text of each word.
func encode(words []shell.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = partial.Encode(word)
	}
	return texts
}

const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// isShell reports whether a command line, such as "/usr/bin/env bash -e", starts a shell.
func isShell(command string) bool {
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, filepath.Base(word))
	})
}

// system returns "linux", or a runner's name for macOS.
func (r *run) system(mac string) string {
	if r.cmd.OnMac() {
		return mac
	}
	return "linux"
}

// withDotenv adds the variables of a .env file that are not set yet. A value that needs expanding is a gap.
func (r *run) withDotenv(env *shell.Env, file string) *shell.Env {
	for line := range strings.Lines(r.text(file)) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if _, isSet := r.lookupEnv(name); !ok || isSet || strings.HasPrefix(name, "#") {
			continue
		}
		if value != "" && (value[0] == '"' || value[0] == '\'') {
			value, _, ok = strings.Cut(value[1:], value[:1])
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		if !ok || strings.ContainsAny(value, `$\`) {
			value = partial.Gap("$" + name)
		}
		env = env.With(name, partial.Decode(value))
	}
	return env
}
