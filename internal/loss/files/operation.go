package files

import (
	"context"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/perm"
	"shellfirm/internal/sys/walk"
)

// usualUmask stands in for the shell's own in a mode such as "+w".
const usualUmask = 0o022

// operation is one act of one step, with its operands resolved.
type operation struct {
	tally *loss.Tally
	entry *loss.Entry
	here  origin

	starts []start
	// refused holds the real paths of folders that the program will not touch.
	refused []string
	// partial is set when something else is touched too, and we cannot tell what.
	partial       bool
	entersFolders bool

	// reach belongs to the operand that is being added.
	reach *reach
	// removed holds the trees that the command has removed so far. A later operand that
	// leads through one is gone by its turn, as "link/" is in "rm -r link link/".
	removed map[string]bool
	// placed holds the paths of the entry's places, and lastGlob spares naming a glob for each of its matches.
	placed   map[string]bool
	lastGlob string
}

// start is an operand, or a start point of a search.
type start struct {
	path  string
	reach *reach
	// source is the path of what is copied or moved here, or "".
	source string
	// search is nil for an operand. Otherwise spelled is how find prints path.
	search  *search
	spelled string
}

// reach is how one command spreads from the paths that it is given.
type reach struct {
	effect.Reach
	// changes tells which files the command makes a difference to. Nil is all.
	changes func(walk.Stat) bool
}

func (r *reach) excludes(entry *walk.Entry) bool {
	for pattern := range strings.SplitSeq(r.Excluded, "\x00") {
		name, onlyFolders := strings.CutSuffix(pattern, "/")
		if fits, _ := path.Match(name, entry.Name); fits && (!onlyFolders || entry.Type.IsDir()) { // No pattern is malformed.
			return true
		}
	}
	return false
}

// operations returns what a step does to the files that are there now.
func operations(ctx context.Context, tally *loss.Tally, here origin, step *effect.Step) []*operation {
	if step.Command.Elsewhere != "" {
		return nil
	}
	var all []*operation
	for _, file := range step.Files {
		if !file.Destroys() {
			continue
		}
		at := slices.IndexFunc(all, func(o *operation) bool { return o.entry.Act == file.Act })
		if at < 0 {
			entry := &loss.Entry{Step: step, Act: file.Act, Files: &loss.FileDetails{}}
			at, all = len(all), append(all, &operation{tally: tally, entry: entry, here: here, removed: map[string]bool{}, placed: map[string]bool{}})
		}
		if ctx.Err() != nil {
			all[at].partial = true
		} else {
			all[at].add(file)
		}
	}
	return all
}

func (o *operation) add(file effect.File) {
	if o.reach == nil || o.reach.Reach != file.Reach {
		o.reach = &reach{file.Reach, changeTest(file)}
	}
	o.entersFolders = o.entersFolders || file.Reach.Tree
	if file.Reach.Maybe {
		o.entry.Unknown |= loss.MayBeLess
	}
	if file.Collides {
		o.entry.Unknown |= loss.Uncounted
	}
	if file.Reach.Filtered {
		o.entry.Unknown |= loss.Outdated
	}
	for _, origin := range file.MovedIn {
		o.starts = append(o.starts, start{path: origin, reach: o.reach})
	}
	switch {
	case file.Act.Writes() && slices.ContainsFunc([]string{"/dev", "/proc", "/sys"}, func(dir string) bool { return paths.Within(file.Real, dir) }) &&
		!paths.Within(file.Real, "/dev/shm"):
		o.partial = true // What a write to the kernel does cannot be counted in files.
	case file.Path != "":
		o.addOperand(file)
	case file.Target.Feed() == nil || !o.addFeed(file):
		o.partial = true
	}
}

func (o *operation) addOperand(file effect.File) {
	word, at := file.Target, o.tally.Paths.Locate(file.Path)
	switch {
	case at.Err != nil:
		o.addUnreachable(file.Path, word.Text, at.Err)
		return
	case o.reach.RefusesDots && endsInDots(word.Text):
		if !slices.Contains(o.refused, at.Path) {
			o.refused, o.entry.Files.Refused = append(o.refused, at.Path), append(o.entry.Files.Refused, o.here.name(at.Path, at.Path))
		}
		return
	case o.removed[at.Path] || slices.ContainsFunc(at.Via, func(dir string) bool { return o.removed[dir] }):
		return
	case file.Act == effect.RemoveTree && !o.reach.OneFileSystem && !strings.HasSuffix(file.Path, "/"):
		o.removed[at.Path] = true
	}
	if file.Act == effect.RemoveTree || file.Act == effect.Clear {
		o.tally.Removes(at.Path)
	}
	kind := kindAt(at.Path)
	if word.Glob == "" || word.Glob == word.Text {
		o.addPlace(at.Path, word.Text, kind)
	} else {
		o.addGlob(file.Command, word.Glob)
	}
	if kind == loss.Absent || o.reach.Keeps {
		return
	}
	s := start{path: at.Path, reach: o.reach}
	if o.reach.Named.Follows() {
		s.path = o.tally.Paths.Follow(at.Path).Path
	}
	if file.Transfer != 0 && file.Transfer != effect.Symlink {
		if s.source = file.Source; s.source == "" && o.reach.Tree && kind == loss.Folder {
			o.partial = true // Any file in the folder may be overwritten.
			return
		}
	}
	o.starts = append(o.starts, s)
}

// addUnreachable records a path that leads nowhere, or where we may not look.
func (o *operation) addUnreachable(file, typed string, cause error) {
	o.partial = o.partial || cause != nil && !walk.Absent(cause)
	o.addPlace(path.Clean(file), typed, loss.Absent)
}

func (o *operation) addGlob(command *shell.Command, glob string) {
	if key := command.Dir + "\x00" + glob; key != o.lastGlob {
		o.lastGlob = key
		o.addPlace(path.Clean(command.Path(shell.Literal(glob))), glob, loss.Selection)
	}
}

func (o *operation) addPlace(file, typed string, kind loss.PlaceKind) {
	if details := o.entry.Files; !o.placed[file] {
		o.placed[file] = true
		details.Places = append(details.Places, loss.Place{Name: o.here.name(file, typed), Path: file, Kind: kind})
	}
}

func (o *operation) placePaths() (all []string) {
	for _, place := range o.entry.Files.Places {
		all = append(all, place.Path)
	}
	return all
}

// mayBeForeign reports whether a place is missing and lies in no repository. The
// line may then be meant for another machine, where it is not missing.
func (o *operation) mayBeForeign() bool {
	return slices.ContainsFunc(o.entry.Files.Places, func(place loss.Place) bool {
		if place.Kind != loss.Absent {
			return false
		}
		dir := path.Dir(place.Path)
		for kindAt(dir) == loss.Absent {
			dir = path.Dir(dir)
		}
		_, found := o.tally.Git.Find(dir)
		return !found
	})
}

func kindAt(file string) loss.PlaceKind {
	switch stat, err := walk.Lstat(file); {
	case walk.Absent(err):
		return loss.Absent
	case stat.Type.IsDir():
		return loss.Folder
	}
	return loss.File
}

// endsInDots reports whether the last name of a path is "." or "..".
func endsInDots(file string) bool {
	name := path.Base(file)
	return file != "" && (name == "." || name == "..")
}

// changeTest returns which files a new mode or owner makes a difference to, or nil if that cannot
// be told: the name may come from a directory service, and "user:" stands for the login group.
func changeTest(file effect.File) func(walk.Stat) bool {
	setting := file.Reach.Setting
	if setting == "" {
		return nil
	}
	if file.Act == effect.Chmod || file.Act == effect.ChmodTree {
		if mode, ok := perm.ParseMode(setting, usualUmask); ok {
			return func(s walk.Stat) bool { return mode(s.Perm, s.Type.IsDir()) != s.Perm }
		}
		return nil
	}
	user, group, hasGroup := strings.Cut(setting, ":")
	uid, userKnown := perm.UserID(user)
	gid, groupKnown := perm.GroupID(group)
	if user != "" && !userKnown || hasGroup && !groupKnown {
		return nil
	}
	return func(s walk.Stat) bool { return user != "" && s.UID != uid || hasGroup && s.GID != gid }
}
