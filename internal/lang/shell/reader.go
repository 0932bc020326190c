// Package shell turns a command line into the simple commands that it may run,
// each with its expanded words, directory, redirections and standard input.
//
// A [Reader] follows the line as a shell would, through variables, loops,
// functions, substitutions and cd, but runs nothing: it only lists folders, for
// globs, and looks at where cd would land. Both sides of every branch are read,
// except in the files that the line runs (follow.go, conditions.go).
// What cannot be known is a [Gap] in a [Word], never an empty string.
//
// The package knows the shell's own builtins and no other program. It does not
// relate one condition to another, so it also reads values that cannot occur
// together. An array that is filled by index or by key is unknown.
package shell

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// Options describes the shell that would run a line.
type Options struct {
	Dialect Dialect
	Aliases map[string]string
	Session Session
	// Dir is the absolute working directory, or empty if it is unknown.
	Dir       string
	LookupEnv func(name string) (string, bool)
	Paths     *paths.Resolver
	// Host is passed on to each command.
	Host *host.Host
	// AssumeEmpty reads the line as it runs on a bad day: variables that are not
	// visibly set are unset, and substitutions print nothing.
	AssumeEmpty bool

	// Visit receives each command in order, and returns what it prints if
	// that can be known, in which case it is taken to succeed. It may call [Reader.ReadScript].
	Visit func(*Command) (output Word, known bool)
	// Source calls read with the file of a "source" command, and reports whether it has.
	Source func(cmd *Command, name Word, read func(text, file string)) bool
	// ReadAll reads every branch of a file's script, and every function that it does not call.
	ReadAll bool
	// WillExist reports whether an earlier command will have made a folder that is absent now, when a cd runs.
	WillExist func(dir string, cd *Command) bool
}

// Reader reads one line, and the scripts that its commands hand to other shells.
type Reader struct {
	options Options
	ctx     context.Context
	*process

	gaps     gapTable
	folders  folderCache
	work     work
	assumed  []string
	parseErr error
	err      error

	// computed holds the values of zsh's own expansions, each under its source text.
	computed       map[string]binding
	readUnexported bool

	// followed and followedTime are what the files that the line runs have cost so far.
	followed               work
	followedTime           time.Duration
	following, followEnded bool
	// mayHaveMoreVariables is set once a file that could not be read may have set some, and hasAsked once a script has read input.
	mayHaveMoreVariables, hasAsked bool
}

// NewReader returns a reader for one line. It gives up when ctx ends.
func NewReader(ctx context.Context, options Options) *Reader {
	shell := newProcess(options.Dialect, options.Dir)
	shell.inherited = func(name string) (Word, bool) {
		value, ok := options.LookupEnv(name)
		return Literal(value), ok
	}
	shell.aliases, shell.session = options.Aliases, options.Session
	for name, on := range options.Session.Options {
		shell.setOption(name, on)
	}
	return &Reader{
		options: options, ctx: ctx, process: shell, work: work{start: time.Now()}, computed: map[string]binding{},
		gaps: gapTable{markers: map[*Gap]string{}, unset: map[string]string{}}, folders: folderCache{entries: map[string][]fs.DirEntry{}},
	}
}

// Read visits the commands of line. An error means that some were not visited.
func (r *Reader) Read(line string) error {
	if len(line) > MaxLineBytes {
		return &LimitError{"bytes", MaxLineBytes}
	}
	line = strings.TrimPrefix(line, "\ufeff") // A command may have come from a file.
	if r.dialect == ZshNoComments {
		r.dialect, line = Zsh, r.escapeComments(line)
	}
	if r.expandsHistory(line) {
		line = r.markHistory(line)
	}
	r.script(line, frame{})
	return r.err
}

// Err returns what [Reader.Read] did, or what a later script has run into.
func (r *Reader) Err() error { return r.err }

// ParseError says why some text had to be split into words instead of being
// parsed, or returns nil.
func (r *Reader) ParseError() error { return r.parseErr }

// Assumed lists what [Options.AssumeEmpty] took to be empty, as it was written.
func (r *Reader) Assumed() []string { return r.assumed }

// Script is text that a command hands to a new shell.
type Script struct {
	Text    Word
	Dialect Dialect
	// Flags are the words that the shell is started with, which may set options.
	Flags []Word
	// Name is $0, if it is known, and Args are $1 and on.
	Name Word
	Args []Word
	// Source is where the text starts, if it is that of a file.
	Source Source
	// Shell is the command that the new shell takes its directory,
	// environment, place and input from.
	Shell *Command
	// OtherUser is set when the new shell does not inherit the caller's environment.
	OtherUser bool
}

// ReadScript visits the commands of a script, while its carrier is being visited.
func (r *Reader) ReadScript(script Script) {
	parent, cmd := r.process, script.Shell
	child := newProcess(script.Dialect, cmd.Dir)
	child.env, child.elsewhere, child.via = cmd.Env, cmd.Elsewhere, cmd.Via
	child.takeOptions(script.Flags)
	isolated := script.OtherUser || cmd.Elsewhere != ""
	if !isolated {
		child.parent = parent
	}
	child.inherited = func(name string) (Word, bool) {
		if value, ok := cmd.Env.Lookup(name); ok {
			return value, true
		}
		switch {
		case name == "HOME" && cmd.Elsewhere != "":
			return Literal("~"), true
		case isolated:
			return Unknown(Gap{Source: "$" + name}), name == "HOME" // It is set, but to what?
		}
		return parent.inherited(name)
	}

	r.process = child
	r.setArguments(script.Args)
	f := frame{
		stdin: cmd.Stdin, unordered: cmd.Unordered, supposed: cmd.Supposed, within: cmd.Branch, required: cmd.required,
		position: position{Source: cmd.Source}, doubtful: cmd.Doubtful, readsAll: r.options.ReadAll,
	}
	if script.Source.Followed() {
		f.position = position{script.Source, script.Source.Line}
	}
	if script.Name.Text != "" {
		r.bind(key{name: "0"}, r.item(script.Name))
		r.bind(key{name: bashSource}, r.list([]Word{script.Name}))
	}
	r.script(r.gaps.encode(script.Text), f)
	r.process = parent
}

// script reads all that one shell process does, which ends with its traps.
func (r *Reader) script(text string, f frame) {
	r.evaluate(text, f)
	for len(r.uncalled) > 0 {
		decl := r.uncalled[0]
		r.uncalled = r.uncalled[1:]
		start := r.mark()
		r.callFunction(binding{body: decl.Body, position: f.position}, r.newCommand([]Word{Literal(Compound), Unknown(Gap{Source: "$1"})}, nil, f), f.branch())
		r.undo(start)
	}
	r.runTraps(0, f)
}

// evaluate reads text in the current shell.
func (r *Reader) evaluate(text string, f frame) result {
	if !r.spend(0, len(text)) {
		return result{}
	}
	return r.readText(r.translate(text), f)
}

// translate turns text in the current dialect into one that the parser knows.
func (r *Reader) translate(text string) string {
	if r.dialect == Fish {
		return fishToBash(text, r.session.Variables)
	}
	return text
}

func (r *Reader) assume(source string) {
	if !slices.Contains(r.assumed, source) && len(r.assumed) < MaxDepth {
		r.assumed = append(r.assumed, source)
	}
}

// Dialect is the shell language that a line is written in.
type Dialect string

// The dialects. The zero value reads as Bash, which covers POSIX sh.
const (
	Bash Dialect = "bash"
	Zsh  Dialect = "zsh"
	Fish Dialect = "fish"
	// ZshNoComments is zsh at a prompt without interactive_comments, where "#" is a word.
	ZshNoComments Dialect = "zsh-no-comments"
)

// ParseDialect returns the dialect of that name.
func ParseDialect(name string) (Dialect, error) {
	switch dialect := Dialect(name); dialect {
	case Bash, Zsh, ZshNoComments, Fish:
		return dialect, nil
	}
	return "", fmt.Errorf("unknown dialect %q: use %s, %s, %s or %s", name, Bash, Zsh, ZshNoComments, Fish)
}
