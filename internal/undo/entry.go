// Package undo saves what a line is about to destroy, and brings it back.
//
// A [Draft] lists what to save, from the line's ledger. Saving it gives an
// [Entry] in the [Store]. A checkpoint covers a command whose effects cannot be
// seen, and gives an entry for what has changed afterwards. A [Plan] compares an
// entry with the disk, and restores it.
//
// Saving writes nothing outside the store. Restoring deletes nothing, and first
// saves whatever it replaces as a further entry. An entry needs no other, and
// appears in the store whole or not at all.
//
// A committed file is recorded by its object id, so restoring it needs the repository.
// No git filter is run, so what one such as Git LFS made of a file does not come back.
// Extended attributes, ACLs, the tie between hard links, pipes, sockets and devices
// are not saved. store.go describes the format on disk.
package undo

import (
	"io/fs"
	"os"
	"strconv"
	"time"

	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/walk"
)

// formatVersion is in the name of the store's folder, and at the start of each record.
const formatVersion = 1

// Entry is all that was saved for one command.
type Entry struct {
	Summary
	Items
}

// Kind is what an entry was saved from.
type Kind string

// The kinds. "undo" restores those of a command or a redo, and "redo" those of an undo.
const (
	OfCommand Kind = "command"
	OfUndo    Kind = "undo"
	OfRedo    Kind = "redo"
)

// Summary is the part of an entry that a list shows.
type Summary struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind"`
	Time    time.Time `json:"time"`
	Origin
	// Project is the repository around Dir, or else Dir. Place is a folder that holds all the items.
	Project Path `json:"project"`
	Place   Path `json:"place"`
	// Count is the number of items, and Bytes the room that they take.
	Count int   `json:"count"`
	Bytes int64 `json:"bytes"`
	// Incomplete says why something that the command destroys is not here.
	Incomplete string `json:"incomplete,omitempty"`

	// Done is set once the entry has been restored.
	Done   bool `json:"-"`
	folder string
}

// Origin is who ran what, and where.
type Origin struct {
	// Command has its secrets masked.
	Command string `json:"command"`
	Dir     Path   `json:"dir"`
	// Agent is empty for a person. Session is the agent's conversation.
	Agent   string `json:"agent,omitempty"`
	Session string `json:"session,omitempty"`
}

// Items is the part of an entry that restoring needs.
type Items struct {
	// Files are in the order of their paths.
	Files        []File        `json:"files"`
	Repositories []*Repository `json:"repositories,omitempty"`
}

// Role is what is to be brought back at a path.
type Role string

// The roles.
const (
	whole       Role = ""            // a file, a link or a folder
	parent      Role = "parent"      // a folder, but only if something inside needs it
	permissions Role = "permissions" // the mode and the owner
	moved       Role = "moved"       // what is now at another path
)

// File is a path as it was before the command.
type File struct {
	Path Path `json:"path"`
	Role Role `json:"role,omitempty"`
	State
	// Content is that of a file, or the target of a link.
	Content Content `json:"content,omitzero"`
	MovedTo Path    `json:"moved_to,omitempty"`
	// IsDatabase makes the content a snapshot by SQLite, and the states those of the file and its log together.
	IsDatabase bool `json:"sqlite,omitempty"`

	// After is what the command left there, if that was seen. Otherwise the
	// forecast is that the path is Removed or Becomes some content, or there is none.
	After   *State `json:"after,omitempty"`
	Removed bool   `json:"removed,omitempty"`
	Becomes git.ID `json:"becomes,omitempty"`
}

// Content is where some bytes are kept: In a file of the entry, or else in a git folder.
type Content struct {
	ID     git.ID `json:"id"`
	Size   int64  `json:"size"`
	In     string `json:"in,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	GitDir Path   `json:"git,omitempty"`
}

// Repository is what a command changes in git's own records for one working tree.
type Repository struct {
	Root    Path         `json:"root"`
	Refs    []Ref        `json:"refs,omitempty"`
	Stashes []git.Commit `json:"stashes,omitempty"`
	Index   []Staged     `json:"index,omitempty"`
	// Packs and Blobs hold the objects that git may prune.
	Packs []Content `json:"packs,omitempty"`
	Blobs []Content `json:"blobs,omitempty"`
}

// Ref is a ref or HEAD. Becomes is nil if it is not known what the command makes of it.
type Ref struct {
	Name    Path    `json:"name"`
	Was     git.ID  `json:"was"`
	Becomes *git.ID `json:"becomes,omitempty"`
}

// Staged is an index entry, by its path from the top of the working tree.
type Staged struct {
	Path    Path      `json:"path"`
	Was     git.Blob  `json:"was"`
	Becomes *git.Blob `json:"becomes,omitempty"`
}

// State is what lstat says of a path, with times in nanoseconds. The zero value is nothing at all.
type State struct {
	// Type and Perm are as in [walk.Stat].
	Type     fs.FileMode `json:"type,omitempty"`
	Perm     uint32      `json:"perm"`
	UID      uint32      `json:"uid"`
	GID      uint32      `json:"gid"`
	Size     int64       `json:"size"`
	Modified int64       `json:"mtime"`
	Changed  int64       `json:"ctime"`
	Inode    uint64      `json:"inode"`
}

// stateOf returns the zero state, and no error, for a path that leads to nothing.
func stateOf(file Path) (State, error) {
	s, err := walk.Lstat(string(file))
	if walk.Absent(err) {
		return State{}, nil
	} else if err != nil {
		return State{}, &fs.PathError{Op: "read", Path: string(file), Err: err}
	}
	return State{s.Type, s.Perm, s.UID, s.GID, s.Size, s.Modified.UnixNano(), s.Changed.UnixNano(), s.Inode}, nil
}

func (s State) exists() bool { return s != State{} }

// hasContent is true of files and links, and false of folders, pipes, sockets and devices.
func (s State) hasContent() bool {
	return s.exists() && (s.Type.IsRegular() || s.Type == fs.ModeSymlink)
}

// resembles goes by what a move or a restore keeps, so that one undo can follow another.
func (s State) resembles(other State) bool {
	return s.exists() == other.exists() && s.Type == other.Type && (s.Type.IsDir() || s.Size == other.Size && s.Modified == other.Modified)
}

func (s State) hasPermissions(other State) bool {
	return (s.Perm == other.Perm || s.Type == fs.ModeSymlink) && s.UID == other.UID && s.GID == other.GID
}

// stateOfBlob describes a file that only git knows. It has no times.
func stateOfBlob(blob git.Blob) State {
	s := State{Perm: uint32(blob.Mode) & 0o777, UID: uint32(os.Geteuid()), GID: uint32(os.Getegid()), Size: -1}
	if blob.Mode == git.Symlink {
		s.Type = fs.ModeSymlink
	}
	return s
}

// Path is a name of any bytes. JSON has only Unicode, so it is stored with Go's escapes.
type Path string

// MarshalText implements [encoding.TextMarshaler].
func (p Path) MarshalText() ([]byte, error) {
	quoted := strconv.AppendQuote(nil, string(p))
	return quoted[1 : len(quoted)-1], nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(`"` + string(text) + `"`)
	*p = Path(name)
	return err
}
