package trace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

// scratch is the part of the overlay that tells a cleanup from a loss. Five kinds of place hold nothing of value:
//
//   - a path from mktemp;
//   - an absent path under a temporary folder, given in full;
//   - a folder that the line made and filled only with copies;
//   - a file that the line created;
//   - a repository or a worktree that the line made in a new folder.
//
// A place is no longer scratch once the line may have moved data into it.
type scratch struct {
	// made holds the absent folders and temporary names that the line makes, and created the absent files that it writes.
	made    map[string]place
	created map[string]bool
	// repositories holds the absent folders in which a step makes a repository or a worktree.
	repositories map[string]*effect.Step
	// filled, linked and used hold the paths that data may be moved to, that
	// become symbolic links, and that opaque programs are pointed at.
	filled, linked, used pathLog
	// filledAnywhere is set by a move to an unknown place.
	filledAnywhere bool
}

type place struct {
	temporary, folder bool
	// unsure is the command that makes it, if that may well fail, as a clone may.
	unsure *shell.Command
}

func (s *scratch) madeFolder(dir string) bool { return s.made[dir].folder }

// willExist is [shell.Options.WillExist]. After `git clone …; cd app`, the line may well go on where it was.
// A script is taken at its word, since only its known losses are reported.
func (s *scratch) willExist(dir string, cd *shell.Command) bool {
	made := s.made[dir]
	return made.folder && (made.unsure == nil || cd.Requires(made.unsure) || cd.Source.Followed())
}

// fill records that data may be moved to a path, which is "" if unknown.
func (s *scratch) fill(file string) {
	s.filledAnywhere = s.filledAnywhere || file == ""
	s.filled.add(file, &effect.Step{})
}

// makeFolder records a new folder, and the new ones above it.
func (s *scratch) makeFolder(dir string, unsure *shell.Command) {
	for dir = filepath.Clean(dir); filepath.IsAbs(dir) && s.made[dir] == (place{}) && absent(dir); dir = filepath.Dir(dir) {
		s.made[dir] = place{folder: true, unsure: unsure}
	}
}

func (o *overlay) recordScratch(step *effect.Step) {
	for _, folder := range step.Folders {
		if step.Opaque || !o.mayAddTo(presentAbove(folder)) {
			o.makeFolder(folder, step.Command)
		} else {
			o.makeFolder(folder, nil)
		}
		if step.Opaque {
			o.used.add(folder, step)
		}
	}
	for _, file := range step.Files {
		creates := file.Act.Writes() && file.Act != effect.Truncate && (file.Act != effect.Edit || step.Command.Program() == "touch")
		if creates && file.Path != "" && absent(file.Path) && !paths.Vital(file.Path) {
			o.created[filepath.Clean(file.Path)] = true
		}
		if file.Transfer == 0 {
			continue
		}
		to := cmp.Or(file.Path, file.Folder)
		if info, err := os.Stat(file.Source); err == nil && info.IsDir() {
			o.makeFolder(to, nil)
		}
		switch {
		case file.Transfer == effect.Symlink && to != "":
			o.linked.add(to, step)
		case file.Transfer != effect.Copy && (!o.isScratch(file.Source, true) || o.linked.reaches(filepath.Clean(file.Source), nil)):
			o.fill(to)
		}
	}
	if step.Opaque {
		o.recordOpaque(step)
	}
}

// recordOpaque records a program that may put anything in the folders that it is given.
func (o *overlay) recordOpaque(step *effect.Step) {
	cmd := step.Command
	moves := slices.Contains([]string{"mount", "bindfs", "sshfs", "rename", "mmv"}, cmd.Program()) ||
		slices.ContainsFunc(cmd.Args(), func(arg shell.Word) bool {
			return slices.Contains([]string{"mv", "move", "moveto", "--move", "mount", "--remove-files"}, arg.Text)
		}) || cmd.Program() == "zip" && !step.OnlyCopies
	if !moves && (step.OnlyCopies || len(o.made) == 0) {
		return
	}
	o.used.add(cmd.Dir, step)
	for _, arg := range cmd.Args() {
		if _, value, ok := arg.Cut("="); ok {
			arg = value
		}
		if moves {
			o.fill(cmd.Path(arg))
		}
		o.used.add(cmd.Path(arg), step)
	}
}

// temporaryName returns what mktemp prints: a name that stands for the one that
// will be chosen. It does the same for the realpath of that name.
func (o *overlay) temporaryName(step *effect.Step) (shell.Word, bool) {
	cmd, args := step.Command, step.Args
	switch program := cmd.Program(); {
	case cmd.Elsewhere != "":
	case program == "mktemp":
		return o.mktemp(step)
	case (program == "realpath" || program == "readlink") && len(args.Operands) == 1 && args.Only("-f") && args.Has("-f") == (program == "readlink"):
		file := cmd.Path(args.Operands[0])
		return shell.Literal(file + "\n"), o.made[file].temporary
	}
	return shell.Word{}, false
}

func (o *overlay) mktemp(step *effect.Step) (shell.Word, bool) {
	args := step.Args
	name, inTemp := shell.Literal("tmp."), true
	if len(args.Operands) > 0 {
		name, inTemp = args.Operands[0], args.Has("-t", "-p", "--tmpdir")
	}
	if inTemp {
		dir, given := args.Value("-p", "--tmpdir")
		if !given {
			dir = shell.Literal(o.view.Host.TempDir())
		}
		name = shell.Join([]shell.Word{dir, name}, "/")
	}
	file := cmp.Or(step.Command.Path(name), o.view.Host.TempDir()+"/tmp.") // Wherever it is, it is new.
	file = filepath.Clean(fmt.Sprintf("%sXXXXXX%d", strings.TrimRight(file, "X"), len(o.made)))
	// Where mktemp fails it prints nothing, and "$dir/"* is the root.
	if !absent(file) || !o.IsDir(filepath.Dir(file)) {
		return shell.Word{}, false
	}
	o.made[file] = place{temporary: true, folder: args.Has("-d", "--directory")}
	return shell.Literal(file + "\n"), true
}

// touchesOnlyScratch reports whether an operation, at this point on the line, touches only scratch.
func (o *overlay) touchesOnlyScratch(file effect.File) bool {
	if search, from, ok := file.Finder(); ok {
		return !slices.ContainsFunc(search.Roots, func(root shell.Word) bool {
			return !o.touchesOnlyScratch(effect.File{Target: root, Path: from.Path(root), Command: from}) || o.linked.reaches(filepath.Clean(from.Path(root)), nil)
		})
	}
	name := file.Path
	if name == "" {
		name = numberedPath(file)
	}
	if at := strings.IndexAny(name, "*?["); file.Target.Glob != "" && at >= 0 {
		if name = filepath.Dir(name[:at+1]); o.linked.reaches(name, nil) { // The pattern matches nothing now, but may by then.
			return false
		}
	}
	if clean := filepath.Clean(name); (file.Act == effect.Remove || file.Act == effect.Truncate) && o.created[clean] && o.neverFilled(clean) {
		return true
	}
	// A cd into a temporary folder spells the path out as well as the operand could.
	entered := file.Command.Dir != o.view.Host.Dir && !o.view.Host.InTempDir(o.view.Host.Dir)
	return o.isScratch(name, filepath.IsAbs(file.Target.Text) || entered)
}

// isScratchRepository reports whether a git command discards only from a repository that the line has made, or removes such a worktree.
func (o *overlay) isScratchRepository(step *effect.Step) bool {
	g, cmd, dir := step.Git, step.Command, step.Command.Dir
	removesWorktree := g.Verb == effect.GitRemoveWorktree && len(g.Args.Operands) == 1
	if len(o.repositories) == 0 || g.Discards == 0 && !removesWorktree || cmd.Unordered || o.redirectsGit(cmd) {
		return false
	}
	if removesWorktree {
		dir = cmd.Path(g.Args.Operands[0])
	}
	dir = filepath.Clean(dir)
	maker := o.repositories[dir]
	// A worktree shares its refs and stashes with a repository that is there now.
	if maker == nil || (maker.Git.Verb == "worktree add") != removesWorktree || !o.neverFilled(dir) || o.linked.reaches(dir, nil) {
		return false
	}
	if cmd.Requires(maker.Command) {
		return true
	}
	// If that step has failed, git may find another worktree whose path ends with the operand, or a repository around the folder.
	if removesWorktree {
		name := g.Args.Operands[0].Text
		return filepath.IsAbs(name) || strings.HasPrefix(name, "../")
	}
	_, isInside := o.view.Git.Find(presentAbove(dir))
	return !isInside
}

// redirectsGit reports whether a variable may point a git command at another repository than that of its folder.
func (o *overlay) redirectsGit(cmd *shell.Command) bool {
	for name := range cmd.Env.All() {
		if git.Redirects(name) {
			return true
		}
	}
	return git.IsRedirected(o.view.Host.Env)
}

// numberedPath returns a path that stands for a target such as /tmp/job-$$, whose
// unknown parts are numbers or ids, if nothing on disk could be it. Otherwise it is "".
func numberedPath(file effect.File) string {
	gaps := file.Target.Gaps()
	if len(gaps) == 0 || strings.Contains(file.Target.Text, "..") || slices.ContainsFunc(gaps, func(gap *shell.Gap) bool { return !effect.IsSerial(gap) }) {
		return ""
	}
	known, _, _ := strings.Cut(file.Target.Text, gaps[0].Source)
	start := file.Command.Path(shell.Literal(known))
	if start == "" || strings.ContainsAny(start, `*?[\`) {
		return ""
	}
	if present, _ := filepath.Glob(start + "*"); len(present) > 0 {
		return ""
	}
	// In a folder that is absent now it may be any name, or none.
	if dir, _ := filepath.Split(start); absent(dir) {
		return dir
	} else if dir == start {
		return ""
	}
	return start
}

func (o *overlay) isScratch(file string, givenInFull bool) bool {
	scratch := givenInFull && o.view.Host.InTempDir(filepath.Clean(file))
	if file == "" || !scratch && len(o.made) == 0 || !absent(file) {
		return false
	}
	file = filepath.Clean(file)
	for dir := file; !scratch && absent(dir); dir = filepath.Dir(dir) {
		scratch = o.made[dir].temporary || o.made[dir].folder && !o.used.reaches(dir, nil)
	}
	return scratch && o.neverFilled(file)
}

// neverFilled reports whether a clean path is absent, and the line brings no data to it.
func (s *scratch) neverFilled(file string) bool {
	if s.filledAnywhere || s.filled.reaches(file, nil) || !absent(file) {
		return false
	}
	for dir := file; absent(dir); dir = filepath.Dir(dir) {
		if s.filled.has(dir, nil) || s.linked.has(dir, nil) {
			return false
		}
	}
	return true
}
