package effect

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
)

// Scratch follows a line to tell a cleanup from a loss. Four kinds of place hold
// nothing of value: a path from mktemp, an absent path given in full under a
// temporary folder, a folder that the line made and filled only with copies, and
// a file that it created. None does once the line may have moved data into it.
type Scratch struct {
	host host.Host
	// places holds the absent paths that the line makes.
	places map[string]*place
	// created holds the absent files that it writes.
	created map[string]bool
	// vacated holds the paths that it moves a file away from, each with the branch that does so.
	vacated map[string]*shell.Branch
	// filled, linked and touched hold the paths that data may be moved to, that
	// become symbolic links, and that other programs are pointed at.
	filled, linked, touched pathSet
	// filledAnywhere is set by a move to an unknown place.
	filledAnywhere bool
}

type place struct {
	temporary, folder bool
}

// NewScratch returns the record for one line.
func NewScratch(h host.Host) *Scratch {
	return &Scratch{
		host: h, places: map[string]*place{}, created: map[string]bool{}, vacated: map[string]*shell.Branch{},
		filled: pathSet{}, linked: pathSet{}, touched: pathSet{},
	}
}

// WillExist reports whether the line has made a folder by now.
func (s *Scratch) WillExist(dir string) bool {
	made, ok := s.places[dir]
	return ok && made.folder
}

// Record notes what a peeled command makes and moves. For mktemp it returns the
// output: a name that stands for the one that will be chosen. So it does for the
// realpath of that name.
func (s *Scratch) Record(cmd *shell.Command, ops []Op) (shell.Word, bool) {
	if cmd.Elsewhere != "" {
		return shell.Word{}, false
	}
	s.noteCreated(cmd, ops)
	switch program := gnuName(cmd.Program()); program {
	case "mktemp":
		return s.mktemp(cmd)
	case "realpath", "readlink":
		if args := parse(cmd, ""); len(args.Operands) == 1 && args.Only("-f") && args.Has("-f") == (program == "readlink") {
			file := cmd.Path(args.Operands[0])
			return shell.Literal(file + "\n"), s.places[file] != nil && s.places[file].temporary
		}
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

func (s *Scratch) noteCreated(cmd *shell.Command, ops []Op) {
	backup := ""
	if gnuName(cmd.Program()) == "sed" {
		suffix, _ := inPlaceArgs(cmd).Value("-i", "--in-place")
		backup = suffix.Text
	}
	for _, op := range ops {
		file := op.Path
		switch {
		case file == "":
			continue
		case op.Act == Edit && backup != "":
			file += backup
		case op.Act != Overwrite && op.Act != Replace && op.Act != Empty && cmd.Program() != "touch":
			continue
		}
		if absent(file) && !isVital(file) {
			s.created[filepath.Clean(file)] = true
		}
	}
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
	links := t.args.Has("--symbolic-link") || t.args.Has("-s", "--symbolic") && (t.program == "ln" || t.program == "cp")
	moves := t.program == "mv" || t.program == "ln" || t.args.Has("--remove-source-files")
	for _, source := range t.sources {
		from, to := t.cmd.Path(source), t.cmd.Path(t.landing(source))
		if to == "" {
			to = t.cmd.Path(t.destination)
		}
		if info, err := os.Stat(from); err == nil && info.IsDir() {
			s.makeFolder(to)
		}
		switch {
		case links && t.program == "ln" && to != "":
			s.linked.add(to)
		case (moves || links) && (!s.isScratch(from, true) || s.linked.reaches(from)):
			s.fill(to)
		}
	}
}

// unknownProgram notes a program that may put anything in the folders that it is given.
func (s *Scratch) unknownProgram(cmd *shell.Command) {
	if cmd.Program() == "git" && hasArg(cmd, "clone") {
		s.cloned(cmd)
	}
	moves := movesOrMounts(cmd)
	onlyCopies := cmd.Program() == "tar" || cmd.Program() == "zip"
	if !moves && (onlyCopies || len(s.places) == 0) {
		return
	}
	s.touched.add(cmd.Dir)
	for _, arg := range cmd.Args() {
		if _, value, ok := arg.Cut("="); ok {
			arg = value
		}
		if moves {
			s.fill(cmd.Path(arg))
		}
		s.touched.add(cmd.Path(arg))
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

// MovedAnywhere notes a move to a place that is not known.
func (s *Scratch) MovedAnywhere() { s.fill("") }

// cloned notes the folder of a git clone, whose last word is that or the repository.
func (s *Scratch) cloned(cmd *shell.Command) {
	last := cmd.Words[len(cmd.Words)-1]
	if strings.Contains(last.Text, ":") {
		last = shell.Literal(strings.TrimSuffix(filepath.Base(last.Text), ".git"))
	}
	s.makeFolder(cmd.Path(last))
	s.touched.add(cmd.Path(last))
}

func (s *Scratch) fill(file string) {
	s.filledAnywhere = s.filledAnywhere || file == ""
	s.filled.add(file)
}
