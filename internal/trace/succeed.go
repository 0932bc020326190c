package trace

import (
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/paths"
)

// willSucceed reports whether the next step is one that sets up a folder, and has no reason to fail.
// That tells where the rest of `mkdir s && cd s && make; cd .. && rm -r s` runs.
func (o *overlay) willSucceed(step *effect.Step) bool {
	var mayFail func(effect.File) bool
	switch program, args := step.Command.Program(), step.Args; {
	case step.Opaque || step.Guessed || len(args.Operands) == 0 || step.Command.Unordered: // An earlier turn of a loop may be in the way.
		return false
	case program == "mkdir" && args.Only("-p", "--parents"):
		for i, folder := range step.Folders {
			if slices.Contains(step.Folders[:i], folder) || !o.canMake(folder, args.Has("-p", "--parents")) {
				return false
			}
		}
		mayFail = func(effect.File) bool { return true }
	case program == "rm" && args.Has("-f", "--force") && args.Only("-f", "--force", "-r", "-R", "--recursive"):
		mayFail = func(file effect.File) bool { return !file.Act.Removes() || !o.staysAbsent(file.Path) }
	case program == "touch" && args.Only():
		mayFail = func(file effect.File) bool { return !o.canCreate(file.Path) }
	case program == "cp" && args.Only("-p") && len(args.Operands) > 1:
		mayFail = func(file effect.File) bool { return !o.canCreate(file.Path) || !o.canRead(file.Source) }
	default:
		return false
	}
	return !slices.ContainsFunc(step.Files, func(file effect.File) bool { return !paths.IsStream(file.Real) && mayFail(file) })
}

// staysAbsent reports whether nothing is at a path, and no earlier step can have put anything there.
func (o *overlay) staysAbsent(file string) bool {
	if file == "" || strings.Contains(file, "..") || len(o.opaque) > 0 || !absent(file) {
		return false
	}
	file = path.Clean(file)
	at := o.view.Paths.Locate(file).Path
	return o.made[file] == place{} && !o.written.overlaps(at, nil) && !o.checkedOut.covers(at, nil)
}

// canMake reports whether mkdir will leave a folder at a path.
func (o *overlay) canMake(folder string, withParents bool) bool {
	if folder == "" || strings.Contains(folder, "..") {
		return false
	}
	dir := path.Clean(folder)
	if above := path.Dir(dir); !withParents {
		return o.staysAbsent(dir) && o.mayAddTo(above) && !o.removed.covers(o.view.Paths.Follow(above).Path, nil)
	}
	return !o.written.covers(o.view.Paths.Follow(dir).Path, nil) && (o.IsDir(dir) || absent(dir) && o.mayAddTo(presentAbove(dir)))
}

// canCreate reports whether a path is a new name in a folder that the line has made.
func (o *overlay) canCreate(file string) bool {
	dir := path.Dir(file)
	return o.staysAbsent(file) && o.madeFolder(dir) && o.mayAddTo(dir)
}

// canRead reports whether a path is a regular file that is still there.
func (o *overlay) canRead(file string) bool {
	info, err := os.Stat(file)
	at := o.view.Paths.Follow(file).Path
	return err == nil && info.Mode().IsRegular() && unix.Access(file, unix.R_OK) == nil && !o.removed.covers(at, nil) && !o.checkedOut.covers(at, nil)
}
