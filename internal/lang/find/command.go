package find

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// Command is a find command, read far enough to tell its actions from its tests.
type Command struct {
	// Roots are the start points, or "." when none is given.
	Roots []shell.Word

	cmd *shell.Command
	// options stand before the roots, and expression after them.
	options    []string
	expression []shell.Word
	actions    []span
	// bsd is set for the find of macOS.
	bsd bool
}

// span is an action with its arguments, as a range of the expression.
type span struct{ from, to int }

// maxActions bounds the work, since each action gets a copy of the command.
const maxActions = 16

// Read reads cmd if it is a find command.
func Read(cmd *shell.Command) (Command, bool) {
	if program := cmd.Program(); program != "find" && program != "gfind" {
		return Command{}, false
	}
	c, args := Command{cmd: cmd, bsd: cmd.Program() == "find" && cmd.IsBSD()}, cmd.Args()
	for length := 1; length > 0 && len(args) > 0; args = args[min(length, len(args)):] {
		length = c.readOption(args)
	}
	for ; len(args) > 0 && !startsExpression(args[0]); args = args[1:] {
		c.Roots = append(c.Roots, args[0])
	}
	if len(c.Roots) == 0 {
		c.Roots = shell.Literals(".")
	}
	c.expression, c.actions = args, actions(args)
	return c, true
}

// readOption reads a leading option, and returns how many words it takes up, or 0 if there is none.
func (c *Command) readOption(args []shell.Word) int {
	switch name := args[0].Text; {
	case name == "-D": // It takes a list of debug options.
		c.options = append(c.options, name)
		return 2
	case name == "--", strings.HasPrefix(name, "-O"):
		c.options = append(c.options, name)
		return 1
	}
	return c.readSwitches(args)
}

func startsExpression(word shell.Word) bool {
	return len(word.Text) > 1 && word.Text[0] == '-' || word.Is("(") || word.Is("!")
}

// actions locates the actions of an expression. One that asks for help has none.
func actions(expression []shell.Word) []span {
	var found []span
	for at := 0; at < len(expression); {
		if expression[at].Is("--help") || expression[at].Is("-help") {
			return nil
		}
		length, acts := primary(expression[at:])
		if acts {
			found = append(found, span{at, at + length})
		}
		at += length
	}
	return found
}

// primary returns how many words the first test or action takes up, and whether it is an action.
func primary(words []shell.Word) (length int, acts bool) {
	switch words[0].Text {
	case "-exec", "-execdir", "-ok", "-okdir":
		for i := 1; i < len(words); i++ {
			if words[i].Is(";") || words[i].Is("+") && words[i-1].Is("{}") {
				return i + 1, true
			}
		}
		return len(words), true
	case "-delete", "-print", "-print0", "-ls":
		return 1, true
	case "-printf", "-fprint", "-fprint0", "-fls":
		return min(2, len(words)), true
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-regex", "-iregex", "-lname", "-ilname",
		"-newer", "-user", "-group", "-samefile":
		return min(2, len(words)), false
	}
	return 1, false
}

func (c Command) deletes(action span) bool { return c.expression[action.from].Is("-delete") }

func (c Command) runsCommand(action span) bool {
	return slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, c.expression[action.from].Text)
}

// Deleted returns a word for the files of each -delete.
func (c Command) Deleted() []shell.Word {
	var words []shell.Word
	for _, action := range c.actions {
		if c.deletes(action) && len(words) < maxActions {
			words = append(words, c.reaching(action))
		}
	}
	return words
}

// Exec is an action that runs a command.
type Exec struct {
	// Template is the command, in which "{}" stands for Files.
	Template []shell.Word
	Files    shell.Word
	// InFolder is set when the command runs in the folder of each file.
	InFolder bool
}

// Execs returns each -exec, -execdir, -ok and -okdir.
func (c Command) Execs() []Exec {
	var execs []Exec
	for _, action := range c.actions {
		name, template := c.expression[action.from].Text, c.expression[action.from+1:action.to]
		if !c.runsCommand(action) || len(template) == 0 {
			continue
		}
		if last := template[len(template)-1]; last.Is(";") || last.Is("+") {
			template = template[:len(template)-1]
		}
		files := shell.Unknown(shell.Gap{Source: "{}", Split: shell.AtNUL})
		if len(execs) < maxActions {
			files = c.reaching(action)
		}
		execs = append(execs, Exec{template, files, strings.HasSuffix(name, "dir")})
	}
	return execs
}

// reaching returns a word for the files that reach one action. Its feed is
// the same find, rewritten so that it prints those files and nothing else.
func (c Command) reaching(chosen span) shell.Word {
	words := slices.Clone(c.cmd.Words[:len(c.cmd.Words)-len(c.expression)])
	if slices.ContainsFunc(c.actions, c.deletes) {
		words = append(words, shell.Literal("-depth")) // -delete implies it.
	}
	at := 0
	for _, action := range c.actions {
		words = append(words, c.expression[at:action.from]...)
		switch at = action.to; {
		case action == chosen:
			words = append(words, shell.Literal("-print0"))
		case c.runsCommand(action) && action.from < chosen.from: // It is a test too.
			words = append(words, c.expression[action.from:action.to]...)
		default:
			words = append(words, shell.Literal("-true"))
		}
	}
	lister := *c.cmd
	lister.Words = slices.Concat(words, c.expression[at:])
	return shell.Unknown(shell.Gap{Source: "{}", From: &lister, Split: shell.AtNUL})
}

// NamePatterns returns the names that find asks for, and whether it asks for
// nothing else that could leave a file out.
func (c Command) NamePatterns() (patterns []string, understood bool) {
	tests := shell.Texts(c.expression)
	understood = true
	for i := 0; i < len(tests); i++ {
		switch test, hasValue := tests[i], i+1 < len(tests); {
		case test == "!", test == "-not", test == "-prune":
			return nil, false
		case hasValue && (test == "-name" || test == "-iname"):
			i++
			patterns = append(patterns, tests[i])
		case hasValue && test == "-type" && tests[i+1] == "f":
			i++
		case !slices.Contains([]string{"-print", "-print0", "-depth", "-o", "(", ")"}, test):
			understood = false
		}
	}
	return patterns, understood
}

// RefusesToDelete reports whether a find with -delete would stop with an error,
// as GNU's does when -delete would silently switch -prune off.
func (c Command) RefusesToDelete() bool {
	has := func(name string) bool {
		return slices.ContainsFunc(c.expression, func(word shell.Word) bool { return word.Is(name) })
	}
	return !c.bsd && has("-prune") && !has("-depth") && !has("-d") && !slices.Contains(c.options, "-d")
}
