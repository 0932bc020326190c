// Package programs says what each program does, in one file for each tool. A
// file registers the tool's names, its grammar, and a function that turns its
// arguments into effects.
//
// Of many other tools only one thing matters, such as the file that they write
// or the folder that they empty. Each of those is a row in a table of forms.
//
// A program that is not here is opaque, unless it is known only to read.
package programs

import (
	"context"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/disk"
)

// Disk is the machine as the earlier steps of a line leave it.
type Disk interface {
	IsDir(path string) bool
	// Text returns what a small file holds, or "".
	Text(path string) string
	Selected() effect.Selection
	// Fetched reports whether a fetch has brought commits that no later step took in.
	Fetched() bool
}

// program is one tool.
type program struct {
	// names and valued, the flags that take a value, are separated by blanks.
	names, valued string
	// parse replaces the usual grammar, which is that of the GNU utilities.
	parse func(*shell.Command) argv.Args
	// describe may be nil for an opaque tool that is here only for its grammar.
	describe func(call)
}

// call is a step that is being described.
type call struct {
	*effect.Step
	ctx  context.Context
	view disk.View
	disk Disk
	// name is the program as it was registered.
	name string
}

var registered []program

func register(programs ...program) { registered = append(registered, programs...) }

// lookup also knows "docker.exe", and the "g" that Homebrew puts before the GNU utilities.
func lookup(name string) (program, string, bool) {
	if name = argv.Tool(name); hasField("grm gmv gcp gln gdd gtar gsed gshred gtruncate gchmod gchown gfind", name) {
		name = name[1:]
	}
	at := slices.IndexFunc(registered, func(p program) bool { return hasField(p.names, name) })
	if at < 0 {
		return program{}, name, false
	}
	return registered[at], name, true
}

func hasField(fields, name string) bool {
	return strings.Contains(fields, name) && slices.Contains(strings.Fields(fields), name)
}

// Describe returns the step for a peeled command.
func Describe(ctx context.Context, cmd *shell.Command, view disk.View, d Disk) *effect.Step {
	p, name, known := lookup(cmd.Program())
	c := call{&effect.Step{Command: cmd}, ctx, view, d, name}
	if p.parse != nil {
		c.Args = p.parse(cmd)
	} else {
		c.Args = argv.Grammar{Valued: strings.Fields(p.valued), Abbreviated: known}.For(cmd).Parse(cmd.Args())
	}
	switch {
	case p.describe == nil:
		c.Opaque = !argv.OnlyReads(cmd)
	case !c.Args.Has("--help", "--version"), c.name == "shellfirm" && !c.surelyHas("--help"):
		c.Opaque = !installed(cmd.Words[0].Text)
		p.describe(c)
	}
	c.describeRunner()
	c.describeForms()
	c.redirections()
	c.deriveOutputs()
	return c.Step
}

// installed reports whether a program's word names the usual tool. "./rm" could be anything.
func installed(word string) bool {
	return !strings.Contains(word, "/") || hasField("/bin /usr/bin /usr/local/bin /opt/homebrew/bin", path.Dir(word))
}

// The usual ways to write a file.
var (
	inPlace   = effect.Reach{InPlace: true, Named: effect.TouchTarget}
	appending = effect.Reach{InPlace: true, Named: effect.TouchTarget, Keeps: true}
)

// add records an act on some operands, and returns the new effects.
func (c call) add(act effect.Act, reach effect.Reach, targets ...shell.Word) []effect.File {
	start := len(c.Files)
	c.Files = c.appendFiles(c.Files, act, reach, targets)
	return c.Files[start:]
}

// mayChange records operands that may be changed in a way that is not worked out.
func (c call) mayChange(act effect.Act, targets ...shell.Word) {
	c.MayChange = c.appendFiles(c.MayChange, act, effect.Reach{}, targets)
}

func (c call) appendFiles(files []effect.File, act effect.Act, reach effect.Reach, targets []shell.Word) []effect.File {
	files = slices.Grow(files, len(targets))
	for _, target := range targets {
		if target.Is("") || target.Known() && len(target.Text) > shell.MaxPath {
			continue // No system call accepts it.
		}
		file := effect.File{Act: act, Reach: reach, Target: target, Path: c.Command.Path(target), Command: c.Command}
		switch {
		case file.Path == "":
		case reach.Named.Follows() && !strings.HasPrefix(file.Path, "/dev/"): // /dev/stdout would lead to our own output.
			file.Real = c.view.Paths.Follow(file.Path).Path
		default:
			file.Real = c.view.Paths.Locate(file.Path).Path
		}
		files = append(files, file)
	}
	return files
}

// operandsAfter returns the operands that follow the first n.
func (c call) operandsAfter(n int) []shell.Word {
	return c.Args.Operands[min(n, len(c.Args.Operands)):]
}
