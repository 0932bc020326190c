package trace

import (
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
)

// vacancy is a path that a command moves a file away from.
type vacancy struct {
	mover *shell.Command
	// mayFail is set unless this user may write to the folders at both ends.
	mayFail bool
}

// holdsFor reports whether the file has gone whenever a later command runs.
func (v vacancy) holdsFor(cmd *shell.Command) bool {
	return cmd.Requires(v.mover) || !v.mayFail && cmd.RunsAfter(v.mover)
}

// vacate follows the files that the line moves aside, and marks the writes that
// take their place: `mv .env .env.old && cp .env.example .env` overwrites nothing.
func (o *overlay) vacate(step *effect.Step) {
	surelyMoves := !slices.ContainsFunc(step.Files, o.mayNotLand)
	mayFail := surelyMoves && slices.ContainsFunc(step.Files, o.mayBeDenied)
	for i := range step.Files {
		file := &step.Files[i]
		v, vacated := o.vacated[file.Real]
		delete(o.vacated, file.Real)
		if file.Act == effect.MoveAway && surelyMoves && file.Real != "" {
			o.vacated[file.Real] = vacancy{step.Command, mayFail}
		}
		// A test for a file says nothing of a folder.
		file.Vacant = vacated && v.holdsFor(step.Command) || o.putsBack(*file) || !file.Reach.Tree && slices.Contains(step.Command.Vacant, file.Path)
	}
	o.noteBackups(step)
}

// putsBack reports whether a file gets back what it holds now, from a backup that the line has made of it:
// `cp .env .env.old; …; mv .env.old .env`. If the backup was never made, there is nothing to put there.
func (o *overlay) putsBack(file effect.File) bool {
	if len(o.backups) == 0 || file.Transfer != effect.Copy && file.Transfer != effect.Move || file.Source == "" {
		return false
	}
	return file.Real != "" && o.backups[path.Clean(file.Source)] == file.Real && !o.mayBeFilled(file.Real)
}

// noteBackups records the new copies that a step makes of regular files, and forgets those that it may change.
func (o *overlay) noteBackups(step *effect.Step) {
	if step.Opaque && len(o.backups) > 0 {
		for _, arg := range step.Command.Args() {
			delete(o.backups, path.Clean(step.Command.Path(arg)))
		}
	}
	for _, file := range step.Files {
		if file.Path == "" || file.Reach.Tree && file.Act.Writes() {
			clear(o.backups)
			continue
		}
		delete(o.backups, path.Clean(file.Path))
		if file.Transfer != effect.Copy && file.Transfer != effect.Move || file.Act != effect.Replace || o.written.has(file.Real, nil) {
			continue
		}
		if info, err := os.Lstat(file.Source); err == nil && info.Mode().IsRegular() && absent(file.Path) {
			if source := o.view.Paths.Locate(file.Source).Path; !o.written.covers(source, nil) && !o.checkedOut.covers(source, nil) {
				o.backups[path.Clean(file.Path)] = source
			}
		}
	}
}

// mayNotLand reports whether a move may leave its source: it spares what is at
// the destination, or the folder there is missing.
func (o *overlay) mayNotLand(file effect.File) bool {
	switch {
	case file.Transfer != effect.Move:
		return false
	case file.Reach.Keeps || file.Reach.Maybe:
		return true
	case file.Path == "":
		return strings.Contains(file.Target.Text, "/")
	}
	return !o.IsDir(path.Dir(file.Path))
}

// mayBeDenied reports whether one end of a move is in a folder that this user may not change, or in an unknown one.
func (o *overlay) mayBeDenied(file effect.File) bool {
	if file.Act != effect.MoveAway && file.Transfer != effect.Move {
		return false
	}
	dir := file.Command.Dir // An unknown name without a slash is taken to be there.
	if file.Path != "" {
		dir = path.Dir(path.Clean(file.Path))
	}
	return !o.mayAddTo(dir)
}

// mayAddTo reports whether this user may add names to a folder, which the line may have made.
func (o *overlay) mayAddTo(dir string) bool {
	for o.madeFolder(dir) {
		dir = path.Dir(dir)
	}
	return unix.Access(dir+"/", unix.W_OK|unix.X_OK) == nil && dir != ""
}
