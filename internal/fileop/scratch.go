package fileop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/argv"
	"shellfirm/internal/host"
	"shellfirm/internal/shell"
)

// Scratch follows a line to tell a cleanup from a loss. Three kinds of place
// hold nothing of value: a path from mktemp, an absent path given in full under
// a temporary folder, and a folder that the line made and filled only with
// copies. None does once the line may have moved data into it.
type Scratch struct {
	host host.Host
	// places holds the absent paths that the line makes.
	places map[string]*place
	// filled and touched hold the paths that data may be moved to, and that other
	// programs are pointed at. Each path's ancestors are there too, as false.
	filled, touched map[string]bool
	// filledAnywhere is set by a move to an unknown place.
	filledAnywhere bool
}

type place struct {
	temporary, folder bool
}

// NewScratch returns the record for one line.
func NewScratch(h host.Host) *Scratch {
	return &Scratch{host: h, places: map[string]*place{}, filled: map[string]bool{}, touched: map[string]bool{}}
}

// WillExist reports whether the line has made a folder by now.
func (s *Scratch) WillExist(dir string) bool {
	made, ok := s.places[dir]
	return ok && made.folder
}

// Record notes what a peeled command makes and moves. For mktemp it returns the
// output: a name that stands for the one that will be chosen.
func (s *Scratch) Record(cmd *shell.Command) (shell.Word, bool) {
	if cmd.Elsewhere != "" {
		return shell.Word{}, false
	}
	switch program := gnuName(cmd.Program()); program {
	case "mktemp":
		return s.mktemp(cmd)
	case "mkdir":
		for _, dir := range parse(cmd, "-m --mode").Operands {
			s.makeFolder(cmd.Path(dir))
		}
	case "mv", "ln", "cp", "rsync", "install":
		s.transfer(readTransfer(cmd, program))
	case "touch", "rm", "rmdir", "chmod", "tee", "unzip":
	default:
		if !argv.OnlyReads(cmd) {
			s.unknownProgram(cmd)
		}
	}
	return shell.Word{}, false
}

func (s *Scratch) mktemp(cmd *shell.Command) (shell.Word, bool) {
	args := parse(cmd, "-p --suffix")
	name, inTemp := shell.Literal("tmp."), true
	if len(args.Operands) > 0 {
		name, inTemp = args.Operands[0], args.Has("-t", "-p", "--tmpdir")
	}
	if inTemp {
		dir, given := args.Value("-p", "--tmpdir")
		if !given {
			dir = shell.Literal(s.tempDir())
		}
		name = shell.Join([]shell.Word{dir, name}, "/")
	}
	file := cmd.Path(name)
	if file == "" { // Wherever it is, it is new.
		file = s.tempDir() + "/tmp."
	}
	file = filepath.Clean(fmt.Sprintf("%sXXXXXX%d", strings.TrimRight(file, "X"), len(s.places)))
	// Where mktemp fails it prints nothing, and "$dir/"* is the root.
	if parent := filepath.Dir(file); !absent(file) || absent(parent) && !s.WillExist(parent) {
		return shell.Word{}, false
	}
	s.places[file] = &place{temporary: true, folder: args.Has("-d", "--directory")}
	return shell.Literal(file + "\n"), true
}

func (s *Scratch) tempDir() string {
	if dir := s.host.Getenv("TMPDIR"); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return "/tmp"
}

// makeFolder notes a new folder, and the new ones above it.
func (s *Scratch) makeFolder(dir string) {
	for dir = filepath.Clean(dir); filepath.IsAbs(dir) && s.places[dir] == nil && absent(dir); dir = filepath.Dir(dir) {
		s.places[dir] = &place{folder: true}
	}
}

func (s *Scratch) transfer(t transfer) {
	// A link counts as a move, because "rm -r link/" goes through it.
	moves := t.program == "mv" || t.program == "ln" || t.args.Has("--remove-source-files", "--symbolic-link") ||
		t.program == "cp" && t.args.Has("-s")
	for _, source := range t.sources {
		from, to := t.cmd.Path(source), t.cmd.Path(t.landing(source))
		if to == "" {
			to = t.cmd.Path(t.destination)
		}
		if info, err := os.Stat(from); err == nil && info.IsDir() {
			s.makeFolder(to)
		}
		if moves && !s.isScratch(from, true) {
			s.fill(to)
		}
	}
}

// unknownProgram notes a program that may put anything in the folders that it is given.
func (s *Scratch) unknownProgram(cmd *shell.Command) {
	if slices.ContainsFunc(argv.Codes(cmd), mayMoveFiles) {
		s.fill("")
	}
	if cmd.Program() == "git" && hasArg(cmd, "clone") {
		s.cloned(cmd)
	}
	moves := movesOrMounts(cmd)
	onlyCopies := cmd.Program() == "tar" || cmd.Program() == "zip"
	if !moves && (onlyCopies || len(s.places) == 0) {
		return
	}
	mark(s.touched, cmd.Dir)
	for _, arg := range cmd.Args() {
		if _, value, ok := arg.Cut("="); ok {
			arg = value
		}
		if moves {
			s.fill(cmd.Path(arg))
		}
		mark(s.touched, cmd.Path(arg))
	}
}

func movesOrMounts(cmd *shell.Command) bool {
	return slices.Contains([]string{"mount", "bindfs", "sshfs", "rename", "mmv"}, cmd.Program()) ||
		hasArg(cmd, "mv", "move", "moveto", "--move", "mount", "--remove-files") ||
		cmd.Program() == "zip" && hasArg(cmd, "-m")
}

func hasArg(cmd *shell.Command, texts ...string) bool {
	return slices.ContainsFunc(cmd.Args(), func(arg shell.Word) bool { return slices.Contains(texts, arg.Text) })
}

// mayMoveFiles errs towards yes, which costs only a cleanup's pass.
func mayMoveFiles(code argv.Code) bool {
	return slices.ContainsFunc([]string{".move", ".mv", "rename", "os.replace"}, func(call string) bool {
		return strings.Contains(code.Text.Text, call)
	})
}

// cloned notes the folder of a git clone, whose last word is that or the repository.
func (s *Scratch) cloned(cmd *shell.Command) {
	last := cmd.Words[len(cmd.Words)-1]
	if strings.Contains(last.Text, ":") {
		last = shell.Literal(strings.TrimSuffix(filepath.Base(last.Text), ".git"))
	}
	s.makeFolder(cmd.Path(last))
	mark(s.touched, cmd.Path(last))
}

func (s *Scratch) fill(file string) {
	s.filledAnywhere = s.filledAnywhere || file == ""
	mark(s.filled, file)
}

func mark(paths map[string]bool, file string) {
	if file == "" {
		return
	}
	file = filepath.Clean(file)
	paths[file] = true
	for dir := filepath.Dir(file); dir != "/"; dir = filepath.Dir(dir) {
		if _, seen := paths[dir]; seen {
			return
		}
		paths[dir] = false
	}
}

// Holds reports whether an operation, at this point on the line, touches only scratch.
func (s *Scratch) Holds(op Op) bool {
	if find, ok := op.finder(); ok {
		lister := op.Target.Feed().From
		return len(find.Roots) > 0 && !slices.ContainsFunc(find.Roots, func(root shell.Word) bool {
			return !s.Holds(Op{Target: root, Path: lister.Path(root), Command: lister})
		})
	}
	file := op.Path
	if at := strings.IndexAny(file, "*?["); op.Target.Glob != "" && at >= 0 {
		file = filepath.Dir(file[:at+1]) // The pattern matches nothing now, but may by then.
	}
	// A cd into a temporary folder spells the path out as well as the operand could.
	entered := op.Command.Dir != s.host.Dir && !s.inTempFolder(s.host.Dir)
	return s.isScratch(file, filepath.IsAbs(op.Target.Text) || entered)
}

func (s *Scratch) isScratch(file string, givenInFull bool) bool {
	scratch := givenInFull && s.inTempFolder(filepath.Clean(file))
	if file == "" || s.filledAnywhere || !scratch && len(s.places) == 0 || !absent(file) {
		return false
	}
	file = filepath.Clean(file)
	if _, filledBelow := s.filled[file]; filledBelow {
		return false
	}
	for dir := file; absent(dir); dir = filepath.Dir(dir) {
		if s.filled[dir] {
			return false
		}
		if made := s.places[dir]; made != nil {
			_, touched := s.touched[dir]
			scratch = scratch || made.temporary || !touched
		}
	}
	return scratch && absent(file)
}

func (s *Scratch) inTempFolder(file string) bool {
	roots := []string{s.tempDir(), "/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders"}
	home := s.host.Home()
	return slices.ContainsFunc(roots, func(root string) bool {
		// A home folder that was put in a temporary folder is still a home.
		inHome := home != root && Within(home, root) && Within(file, home)
		return root != "/" && file != root && Within(file, root) && !inHome
	})
}

func absent(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}
