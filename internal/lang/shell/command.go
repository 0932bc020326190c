package shell

import (
	"iter"
	"path"
	"strings"

	"shellfirm/internal/sys/host"
)

// Constructs that are not programs are reported under names that no program has.
const (
	// Compound carries the redirections of a block, a loop or a function call.
	Compound = "{…}"
	// ForkBomb is a function that starts copies of itself and does not wait for them.
	ForkBomb = "(fork-bomb)"
)

// MaxPath is the length of the longest path that a system call accepts.
const MaxPath = 4096

// Command is one simple command that the line may run.
type Command struct {
	// Words starts with the program. It is empty for a bare redirection.
	Words []Word
	// Env is what the line itself adds to the command's environment.
	Env *Env
	// Dir is the absolute directory that the command runs in, or empty if it
	// cannot be known.
	Dir string
	// Host is the machine that the line is typed on. Nil is taken for Linux.
	Host *host.Host
	// Elsewhere names the program that carries the command off this machine's
	// file system, such as "ssh" or "docker". Dir is then empty.
	Elsewhere string
	// Via lists the wrappers that were looked through, outermost first.
	Via []string

	Stdin  Input
	Writes []Redirect
	// Stdout is the path of the file that the output goes to, if that is known. The
	// redirection may be that of a block around the command.
	Stdout string

	// Unordered is set when a command later on the line may run before this
	// one or beside it: in a loop, a pipeline, a trap or the background.
	Unordered bool
	// Vacant lists paths that hold no file whenever the command runs, because a
	// test guards it: `[ -f .env ] || cp .env.example .env`.
	Vacant []string
	// Supposed is set when this is one of several readings of a command, each
	// with other values for the variables that a branch or a default may set.
	Supposed bool
	// Branch is the part of the line that runs whenever this command does.
	Branch *Branch
	// Success is what later commands may require. It is nil when the shell does not see
	// this command's own status, as of one that another program runs.
	Success  *Success
	required *Success

	// Source is where it stands in a file that the line runs.
	Source Source
	// Doubtful is set there when it depends on a value that cannot be known.
	Doubtful bool
}

// Branch is a part of a line that may not run. Nil is the line itself.
type Branch struct {
	outer *Branch
	// isAlternative marks a branch that runs in place of earlier commands, such as an "else".
	isAlternative bool
}

// Follows reports whether b can run after the commands of earlier have succeeded.
func (b *Branch) Follows(earlier *Branch) bool {
	for ; b != nil && !b.Contains(earlier); b = b.outer {
		if b.isAlternative {
			return false
		}
	}
	return true
}

// Contains reports whether inner is b or lies inside it.
func (b *Branch) Contains(inner *Branch) bool {
	for inner != b && inner != nil {
		inner = inner.outer
	}
	return inner == b
}

// Input is what a command reads. The zero value is the terminal.
type Input struct {
	// Text is the content, when the line spells it out: a heredoc, a
	// here-string or a pipe from echo.
	Text *Word
	// From is the command before the pipe.
	From *Command
	// File is the operand of "<".
	File *Word
}

// Redirect is output sent to a file.
type Redirect struct {
	Target Word
	Append bool
}

// Program returns the name of the program without its folder, or "" if the
// command has none. A Mac finds "RM" as "rm", so there it is in lower case.
func (c *Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	name := c.Words[0].Text
	if c.OnMac() {
		name = strings.ToLower(name)
	}
	return name[strings.LastIndexByte(name, '/')+1:]
}

// Args returns the words after the program.
func (c *Command) Args() []Word {
	return c.Words[min(1, len(c.Words)):]
}

// Path returns the absolute path that a word names on this machine, or "" if
// that cannot be known. It is not cleaned, since "link/" and "link/.." mean
// something else to the kernel than they do as text.
func (c *Command) Path(word Word) string {
	switch {
	case c.Elsewhere != "" || !word.Known() || word.Text == "" || len(word.Text) > MaxPath:
		return ""
	case path.IsAbs(word.Text):
		return word.Text
	case c.Dir == "" || len(c.Dir) > MaxPath:
		return ""
	}
	return strings.TrimSuffix(c.Dir, "/") + "/" + word.Text
}

// Pipeline yields the command and then those that are piped into it, nearest
// first. A nil command has none.
func (c *Command) Pipeline() iter.Seq[*Command] {
	return func(yield func(*Command) bool) {
		for at := c; at != nil && yield(at); {
			at = at.Stdin.From
		}
	}
}

// String returns the words with a space between them, unquoted.
func (c *Command) String() string { return strings.Join(Texts(c.Words), " ") }

// Env is an immutable list of environment variables, newest first, so that
// the commands of a line can share it. Nil is the empty list.
type Env struct {
	name  string
	value Word
	older *Env
}

// With returns the list with one more variable.
func (e *Env) With(name string, value Word) *Env { return &Env{name, value, e} }

// Lookup returns the newest value of a variable.
func (e *Env) Lookup(name string) (Word, bool) {
	for key, value := range e.All() {
		if key == name {
			return value, true
		}
	}
	return Word{}, false
}

// All yields every assignment, newest first.
func (e *Env) All() iter.Seq2[string, Word] {
	return func(yield func(string, Word) bool) {
		for at := e; at != nil && yield(at.name, at.value); {
			at = at.older
		}
	}
}
