// Package effect says what a command does to files: which it removes, empties,
// overwrites or moves, whatever program or redirection does it.
//
// Rules about files are written against these operations, so "overwrites a
// precious file" is one rule and not one for each of cp, mv, tee, tar and ">".
package effect

import (
	"strings"

	"shellfirm/internal/lang/shell"
)

// Act is a kind of operation.
type Act string

// The acts, as rules name them.
const (
	Remove       Act = "remove"        // rm, unlink, find -delete: a folder's contents are not touched
	RemoveTree   Act = "remove-tree"   // rm -r
	RemoveFolder Act = "remove-folder" // rmdir: only if it is empty
	Discard      Act = "discard"       // mv FILE /dev/null
	Shred        Act = "shred"         // shred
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

// Op is one operation on one operand.
type Op struct {
	Act Act
	// Target is the operand. When its Feed is a find command, the targets are
	// what that command prints: -delete and -exec are rewritten to -print0.
	Target shell.Word
	// Path is where Target is on this machine, uncleaned, or "" if unknown.
	Path string
	// Command is the command that does it, with its wrappers peeled off.
	Command *shell.Command
}

// Valid reports whether a is one of the acts.
func (a Act) Valid() bool {
	switch a {
	case Remove, RemoveTree, RemoveFolder, Discard, Shred, Empty, Truncate, Overwrite, Replace,
		Edit, MoveAway, Chmod, ChmodTree, Chown, ChownTree:
		return true
	}
	return false
}

// Removes reports whether the act takes a file away for good.
func (a Act) Removes() bool {
	return a == Remove || a == RemoveTree || a == RemoveFolder || a == Discard || a == Shred
}

// Within reports whether path is folder or lies below it. It compares text, so
// both must be clean, apart from a final slash on folder.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, "/"))
	return ok && (rest == "" || rest[0] == '/')
}
