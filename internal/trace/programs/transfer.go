package programs

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
)

func init() {
	const valued = "-t --target-directory -S --suffix"
	register(
		program{names: "mv", valued: valued, describe: mv},
		program{names: "cp", valued: valued, describe: cp},
		program{names: "ln link", valued: valued, describe: ln},
		program{names: "install", valued: valued + " -m --mode -o --owner -g --group", describe: install},
		program{names: "mkdir", valued: "-m --mode", describe: mkdir},
	)
}

// maxListed bounds the files of an ls that are followed to their destination.
const maxListed = 10_000

// transfer is a command that puts its sources at a destination.
type transfer struct {
	call
	how   effect.Transfer
	reach effect.Reach

	sources []shell.Word
	// destination is a folder to put the sources in when intoFolder is set.
	destination shell.Word
	intoFolder  bool
	// nameOf returns the name that a source gets in that folder.
	nameOf func(source string) string
	// remote is set when the destination is "host:path".
	remote bool
}

// transfer reads "SOURCE… DESTINATION".
func (c call) transfer(how effect.Transfer, operands []shell.Word) transfer {
	t := transfer{call: c, how: how, nameOf: path.Base}
	if last := len(operands) - 1; last > 0 {
		t.sources, t.destination = operands[:last], operands[last]
		t.intoFolder = last > 1 || strings.HasSuffix(t.destination.Text, "/") || c.disk.IsDir(c.Command.Path(t.destination))
	}
	return t
}

// coreTransfer also reads the flags that mv, cp, ln and install share.
func (c call) coreTransfer(how effect.Transfer) transfer {
	t := c.transfer(how, c.Args.Operands)
	if folder, ok := c.Args.Value("-t", "--target-directory"); ok {
		t.sources, t.destination, t.intoFolder = c.Args.Operands, folder, true
	} else if c.Args.Has("-T", "--no-target-directory") {
		t.intoFolder = false
	}
	t.reach.Keeps = c.Args.Has("-b", "--backup", "--no-clobber") || c.name != "ln" && c.Args.Has("-n")
	t.reach.Maybe = c.Args.Has("-i", "--interactive", "-u", "--update")
	return t
}

// landing returns where a source ends up.
func (t transfer) landing(source shell.Word) shell.Word {
	if !t.intoFolder || len(t.destination.Text) > shell.MaxPath {
		return t.destination
	}
	if source.Known() {
		source = shell.Literal(t.nameOf(source.Text))
	}
	folder := t.destination.Slice(0, len(strings.TrimRight(t.destination.Text, "/")))
	return shell.Join([]shell.Word{folder, source}, "/")
}

// record adds the effects on the sources that move, and on each place where a source lands.
func (t transfer) record() {
	if t.how == effect.Move {
		t.add(effect.MoveAway, effect.Reach{Maybe: t.reach.Keeps || t.reach.Maybe}, t.sources...)
	}
	if t.remote {
		t.recordUploads()
		return
	}
	for _, source := range slices.Concat(t.sources, t.listed()) {
		act := effect.Replace
		if t.reach.Keeps {
			act = effect.Edit
		} else if source.Is(os.DevNull) && t.reach.InPlace {
			act = effect.Empty
		}
		if landed := t.add(act, t.reach, t.landing(source)); len(landed) > 0 {
			landed[0].Transfer, landed[0].Source = t.how, t.Command.Path(source)
			landed[0].Collides = act == effect.Replace && t.collides(source)
			if t.intoFolder && !source.Known() {
				landed[0].Folder = t.Command.Path(t.destination)
			}
		}
	}
}

// listed returns the files that an ls supplies for a folder, which tells what they replace there.
// Their unknown word stays among the sources, since the listing may be another by then.
func (t transfer) listed() (names []shell.Word) {
	for _, source := range t.sources {
		if files, _ := (effect.File{Target: source, Command: t.Command}).Listing(); t.intoFolder && len(files) <= maxListed {
			names = append(names, files...)
		}
	}
	return names
}

// collides reports whether a source stands for several files that land at one name.
func (t transfer) collides(source shell.Word) bool {
	if source.Known() || !source.Many() || !t.Command.Unordered || t.Command.Path(t.destination) == "" {
		return false
	}
	// As in "find … -exec mv {} archive \;": there is no such folder, or it gets one name twice.
	return !t.intoFolder || t.how == effect.Move && t.findsNameTwice(source)
}

func mv(c call) {
	t := c.coreTransfer(effect.Move)
	if t.destination.Is(os.DevNull) {
		c.add(effect.Discard, effect.Reach{}, t.sources...)
		return
	}
	t.record()
}

func cp(c call) {
	t := c.coreTransfer(effect.Copy)
	t.reach.Tree = c.Args.Has("-r", "-R", "--recursive", "-a", "--archive")
	switch {
	case c.Args.Has("-l", "--link", "-s", "--symbolic-link"):
		t.how, t.reach.Maybe = effect.HardLink, true
		c.mayChange(effect.Edit, t.sources...)
	case !c.Args.Has("--remove-destination"):
		t.reach.InPlace, t.reach.Named, t.reach.Met = true, effect.TouchTarget, effect.TouchTarget
	}
	if t.reach.Tree && c.Command.Program() == "cp" && c.Command.IsBSD() {
		t.nameOf = func(source string) string {
			_, name := path.Split(source)
			return cmp.Or(name, ".") // To BSD cp, "src/" is what the folder holds.
		}
	}
	c.Opaque = c.Opaque || c.Args.Has("--parents")
	t.record()
}

func ln(c call) {
	t := c.coreTransfer(effect.HardLink)
	if c.Args.Has("-s", "--symbolic") {
		t.how = effect.Symlink
	}
	if _, err := os.Readlink(c.Command.Path(t.destination)); err == nil && len(c.Args.Operands) == 2 && c.Args.Has("-n", "-h", "--no-dereference") {
		t.intoFolder = false
	}
	t.reach.Keeps = t.reach.Keeps || !c.Args.Has("-f", "--force")
	// GNU ln refuses to put a link in place of its own source. Those of BSD and BusyBox do it.
	t.reach.Maybe = t.reach.Maybe || slices.ContainsFunc(t.sources, func(source shell.Word) bool {
		return source.Known() && isSameFile(c.Command.Path(source), c.Command.Path(t.landing(source)))
	})
	c.Opaque = c.Opaque || len(t.sources) == 0   // A lone operand is linked into the working folder.
	c.mayChange(effect.Edit, c.Args.Operands...) // The next command could write through the new name.
	t.record()
}

// isSameFile reports whether a source is, or is a link to, the very file at a destination.
func isSameFile(source, destination string) bool {
	from, _ := os.Stat(source) // A missing file is the same as none.
	onto, _ := os.Lstat(destination)
	return os.SameFile(from, onto)
}

func install(c call) {
	if c.Args.Has("-d", "--directory") {
		mkdir(c)
	} else {
		c.coreTransfer(effect.Copy).record()
	}
}

func mkdir(c call) {
	for _, folder := range c.Args.Operands {
		c.Folders = append(c.Folders, c.Command.Path(folder))
	}
}
