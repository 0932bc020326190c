package effect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
)

// Holds reports whether an operation, at this point on the line, touches only scratch.
func (s *Scratch) Holds(op Op) bool {
	if find, ok := op.finder(); ok {
		lister := op.Target.Feed().From
		return len(find.Roots) > 0 && !slices.ContainsFunc(find.Roots, func(root shell.Word) bool {
			return !s.Holds(Op{Target: root, Path: lister.Path(root), Command: lister}) || s.linked.reaches(lister.Path(root))
		})
	}
	file := op.Path
	if file == "" {
		file = numberedPath(op)
	}
	if at := strings.IndexAny(file, "*?["); op.Target.Glob != "" && at >= 0 {
		if file = filepath.Dir(file[:at+1]); s.linked.reaches(file) { // The pattern matches nothing now, but may by then.
			return false
		}
	}
	if op.Act == Remove || op.Act == Truncate {
		if file := filepath.Clean(file); s.created[file] && s.neverFilled(file) {
			return true
		}
	}
	// A cd into a temporary folder spells the path out as well as the operand could.
	entered := op.Command.Dir != s.host.Dir && !s.inTempFolder(s.host.Dir)
	return s.isScratch(file, filepath.IsAbs(op.Target.Text) || entered)
}

// numberedPath returns a path that stands for a target such as /tmp/job-$$, whose
// unknown parts are numbers or ids, if nothing on disk could be it. Otherwise it is "".
func numberedPath(op Op) string {
	gaps := op.Target.Gaps()
	if len(gaps) == 0 || strings.Contains(op.Target.Text, "..") || slices.ContainsFunc(gaps, func(gap *shell.Gap) bool { return !isSerial(gap) }) {
		return ""
	}
	known, _, _ := strings.Cut(op.Target.Text, gaps[0].Source)
	start := op.Command.Path(shell.Literal(known))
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

func isSerial(gap *shell.Gap) bool {
	if gap.From == nil {
		return slices.Contains([]string{"$$", "$RANDOM", "$BASHPID", "$PPID"}, gap.Source)
	}
	from := argv.Peel(gap.From)
	// The blanks of a plain date would cut an unquoted word in two.
	formatted := len(from.Args()) == 1 && strings.HasPrefix(from.Args()[0].Text, "+") && !strings.ContainsAny(from.Args()[0].Text, " /")
	return from.Program() == "seq" || from.Program() == "uuidgen" || from.Program() == "date" && formatted
}

func (s *Scratch) isScratch(file string, givenInFull bool) bool {
	scratch := givenInFull && s.inTempFolder(filepath.Clean(file))
	if file == "" || !scratch && len(s.places) == 0 || !absent(file) {
		return false
	}
	file = filepath.Clean(file)
	for dir := file; !scratch && absent(dir); dir = filepath.Dir(dir) {
		made := s.places[dir]
		scratch = made != nil && (made.temporary || !s.touched.reaches(dir))
	}
	return scratch && s.neverFilled(file)
}

// neverFilled reports whether a clean path is absent, and the line brings no data to it.
func (s *Scratch) neverFilled(file string) bool {
	if s.filledAnywhere || s.filled.reaches(file) || !absent(file) {
		return false
	}
	for dir := file; absent(dir); dir = filepath.Dir(dir) {
		if s.filled[dir] || s.linked[dir] {
			return false
		}
	}
	return true
}

func (s *Scratch) inTempFolder(file string) bool {
	roots := []string{s.tempDir(), "/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/tmp", "/private/var/folders"}
	home := s.host.Home()
	return slices.ContainsFunc(roots, func(root string) bool {
		if root == "/" || file == root || !Within(file, root) {
			return false
		}
		// A home folder that was put in a temporary folder is still a home.
		return home == root || !Within(home, root) || !Within(file, home)
	})
}

// absent is false of a path that cannot be looked at.
func absent(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}
