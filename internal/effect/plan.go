// Package effect describes what a line will do, as data. Package trace makes a
// [Plan]; rules, measuring and self-protection all read it, and none of them
// works out again what a program does.
package effect

import (
	"slices"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
)

// Plan is all that a line may run, in order.
type Plan struct {
	Steps []*Step
	// ParseError is set when some text could only be split into words.
	ParseError error
	// CutShort is set when a limit kept some of the files that the line runs from being read.
	CutShort bool
	// Assumed lists what was taken to be empty, in a plan that was made that way.
	Assumed []string
	// Unexported is set when words may hold the value of a variable that the shell does not export.
	Unexported bool
}

// Step is one command and its effects.
type Step struct {
	// Command has had its wrappers peeled off.
	Command *shell.Command
	// Args is read with the program's own grammar, or with the default one.
	Args argv.Args
	// Carrier is the step that runs this one, as "ssh" and "sh -c" do, or nil.
	Carrier *Step

	// Files is what it does to files, by itself and by its redirections.
	Files []File
	// MayChange names further files that it may change, in ways that are not
	// worked out. Only self-protection reads them.
	MayChange []File
	// Derived holds the files that it makes of others, apart from plain copies.
	Derived []Derived
	// Folders are the paths of the folders that it makes.
	Folders []string
	// Git is set for a git command that changes a repository.
	Git *Git
	// Statements are what it has a database do.
	Statements []Statement
	// Database is the path of the SQLite file that they act on, if that is known.
	Database string
	// Asset is the part of shellfirm that it changes other than through a file that it names.
	Asset Asset
	// Restores is set for "shellfirm undo" and "shellfirm redo".
	Restores *Restore
	// Selects is the branch or cluster that it makes the current one.
	Selects Selection

	// Opaque is set when it may do more than its effects say.
	Opaque bool
	// OnlyCopies is set for an opaque step that makes nothing but copies, as an archiver does.
	OnlyCopies bool
	// Guessed is set when the shell may pass other words than these.
	Guessed bool

	// SelectedBy is the last step before it that selects something. See [Step.Selected].
	SelectedBy *Step
	// MayLoseMore and MayLoseLess are set when other steps change what this one
	// finds, so that measuring the disk as it is now may be wrong in that direction.
	MayLoseMore, MayLoseLess bool
	// MayGainWork is set when that more may be work that exists now: moved, mounted, linked or unstashed into its reach.
	MayGainWork bool
}

// Derived is a file that may hold the content of others, as an archive does.
type Derived struct {
	Path string
	// From holds clean paths. One that ends in a slash stands for all that is there.
	From []string
}

// Followed reports whether the step comes from a file that the line runs.
func (s *Step) Followed() bool { return s.Command.Source.Followed() }

// Route returns the line's own command that leads to a followed step, and each place on the way, the step's own last.
func (s *Step) Route() (start *Step, places []shell.Source) {
	for start = s; start.Followed() && start.Carrier != nil; start = start.Carrier {
		if at := start.Command.Source; len(places) == 0 || places[0] != at {
			places = slices.Insert(places, 0, at)
		}
	}
	if start.Followed() { // The line calls a function that a file has defined.
		places = slices.Insert(places, 0, start.Command.Source)
	}
	return start, places
}

// Statement is a database operation, as the lower-case words that rules match.
type Statement struct {
	Language inline.Language
	Words    []string
}

// Asset is something that the guard depends on. The zero value is none.
type Asset int

// The assets.
const (
	Settings Asset = iota + 1
	Policy
	AuditLog
	Hook
	Program
	UndoStore
	// Approval is a person's leave for one command that an agent was refused.
	Approval
)

// Restore is a request to bring back, or to show, what the undo store holds.
type Restore struct {
	Redo bool
	// Operands are an entry's id and paths, as far as they are given.
	Operands []string
}

// Before returns the steps that may run before one of the plan's own.
func (p Plan) Before(step *Step) []*Step { return p.Steps[:max(slices.Index(p.Steps, step), 0)] }
