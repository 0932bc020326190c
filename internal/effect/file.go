package effect

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/paths"
)

// Act is a kind of operation on a file, whatever program or redirection does it.
// So "overwrites a precious file" is one rule, and not one each for cp, mv, tee and ">".
type Act string

// The acts, as rules name them.
const (
	Remove       Act = "remove"        // rm, unlink, find -delete: a folder's contents are not touched
	RemoveTree   Act = "remove-tree"   // rm -r
	RemoveFolder Act = "remove-folder" // rmdir: only if it is empty
	Clear        Act = "clear"         // a tool that empties the folder that it is given
	Discard      Act = "discard"       // mv FILE /dev/null
	Shred        Act = "shred"         // shred, srm, wipe, scrub
	Empty        Act = "empty"         // a ">" with nothing to write
	Truncate     Act = "truncate"      // truncate, to a smaller size
	Overwrite    Act = "overwrite"     // a ">" with something to write
	Replace      Act = "replace"       // the destination of cp, mv, tee, tar, dd and the like
	Edit         Act = "edit"          // >>, sed -i, touch, an editor
	MoveAway     Act = "move-away"     // the source of mv
	Chmod        Act = "chmod"
	ChmodTree    Act = "chmod-tree"
	Chown        Act = "chown"
	ChownTree    Act = "chown-tree"
)

// Valid reports whether a is one of the acts.
func (a Act) Valid() bool { return a.Removes() || a.Writes() || a.SetsPermissions() || a == MoveAway }

// Removes reports whether the act takes a file away for good.
func (a Act) Removes() bool {
	return a == Remove || a == RemoveTree || a == RemoveFolder || a == Clear || a == Discard || a == Shred
}

// Writes reports whether the act gives a file other content.
func (a Act) Writes() bool {
	return a == Empty || a == Truncate || a == Overwrite || a == Replace || a == Edit
}

// SetsPermissions reports whether the act changes a mode or an owner.
func (a Act) SetsPermissions() bool {
	return a == Chmod || a == ChmodTree || a == Chown || a == ChownTree
}

// File is one operation on one operand.
type File struct {
	Act   Act
	Reach Reach
	// Target is the operand. When its Feed is a find command, the targets are
	// what that command prints: -delete and -exec are rewritten to -print0.
	Target shell.Word
	// Path is where Target is on this machine, uncleaned, and Real is that with
	// the links followed that the act follows. Both are "" if unknown.
	Path, Real string
	// Command is the command that does it.
	Command *shell.Command

	// Transfer is set when the target gets what is at Source, which is "" if unknown.
	Transfer Transfer
	Source   string
	// Text is all that the target gets, when the line spells it out.
	Text *string
	// Folder is the path of the folder that the target lies in, when only that is known.
	Folder string

	// Listed is set when the settings or a team policy list the target as precious.
	Listed bool
	// Scratch is set when the target holds nothing but what the line itself put there.
	Scratch bool
	// Vacant is set when there will be no file at the target by then, or it gets back what it holds now.
	Vacant bool
	// Collides is set when the target gets several files in turn, of which only the last stays.
	Collides bool
	// MovedIn holds the present paths of what earlier steps move to the target or below it.
	MovedIn []string
}

// Reach is how a program carries out an act.
type Reach struct {
	// Tree takes in all that is inside a folder, and OneFileSystem stops at mount points.
	Tree, OneFileSystem bool
	// RefusesDots leaves an operand alone that ends in "." or "..".
	RefusesDots bool
	// InPlace writes into a file, and so under all its names.
	InPlace bool
	// Wipes is set when a removal overwrites what it removes, as "srm -r" does.
	Wipes bool
	// Keeps leaves what the file holds, as an append does. Maybe is set when it may.
	Keeps, Maybe bool
	// Syncs passes over a file of its source's size and time. Mirrors also removes what the source lacks.
	Syncs, Mirrors bool
	// Filtered is set when patterns that are not worked out spare some of what a mirror would remove.
	Filtered bool
	// Excluded holds patterns for the names that are passed over, each ended by a NUL. One that ends in "/" is for folders.
	Excluded string
	// Named is for a link that is an operand, and Met for one inside a tree.
	Named, Met OnLink
	// Setting is the new mode, or the new "user:group". It is "" if unknown.
	Setting string
}

// OnLink is what a program does on reaching a symbolic link.
type OnLink uint8

// What can happen to a link. The last two follow it.
const (
	TouchLink OnLink = iota
	PassOver
	TouchTarget
	// EnterTarget treats the target as an operand, so a folder's tree goes too.
	EnterTarget
)

// Follows reports whether the link's target is reached.
func (o OnLink) Follows() bool { return o > PassOver }

// Transfer is how content comes to a target.
type Transfer uint8

// The transfers.
const (
	Copy Transfer = iota + 1
	Move
	HardLink
	Symlink
)

// Destroys reports whether the operation may cost something that is on the disk now.
func (f File) Destroys() bool {
	return !f.Scratch && !f.Vacant && f.Act != MoveAway && (!f.Act.Writes() || !f.Reach.Keeps && !paths.IsStream(f.Real))
}

// Shreds reports whether the operation is meant to leave no copy of the content.
func (f File) Shreds() bool { return f.Act == Shred || f.Reach.Wipes }

// Finder returns the find command that supplies the target, if one does, and where it runs.
func (f File) Finder() (find.Command, *shell.Command, bool) {
	feed := f.Target.Feed()
	if feed == nil {
		return find.Command{}, nil, false
	}
	from := argv.Peel(feed.From)
	search, ok := find.Read(from)
	return search, from, ok
}

// IsSerial reports whether a gap can only be a number, a time or an id.
func IsSerial(gap *shell.Gap) bool {
	if gap.From == nil {
		return slices.Contains([]string{"$$", "$RANDOM", "$BASHPID", "$PPID"}, gap.Source)
	}
	from := argv.Peel(gap.From)
	// The blanks of a plain date would cut an unquoted word in two.
	formatted := len(from.Args()) == 1 && strings.HasPrefix(from.Args()[0].Text, "+") && !strings.ContainsAny(from.Args()[0].Text, " /")
	return from.Program() == "seq" || from.Program() == "uuidgen" || from.Program() == "date" && formatted
}
