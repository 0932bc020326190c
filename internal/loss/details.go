package loss

import "shellfirm/internal/sys/git"

// FileDetails is what an operation on files is aimed at.
type FileDetails struct {
	// Places are its operands. A glob is one place, however much it matches.
	Places []Place
	// Contents counts what the places hold, when they are all folders that the program will not enter.
	Contents *Count
	// Refused names the operands that the program leaves alone, and RefusedContents counts what they hold.
	Refused         []string
	RefusedContents *Count
}

func (d *FileDetails) isAimed() bool { return d != nil && d.Contents != nil }

// Place is an operand.
type Place struct {
	// Name is the path as a person would write it, and Path the real one.
	Name, Path string
	Kind       PlaceKind
}

// PlaceKind is what is at a place.
type PlaceKind int

// The kinds.
const (
	Absent PlaceKind = iota
	File
	Folder
	// Selection is the matches of a glob, or a tree that find searches.
	Selection
)

// All reports whether there are places, and each is of one kind.
func (d *FileDetails) All(kind PlaceKind) bool {
	for _, place := range d.Places {
		if place.Kind != kind {
			return false
		}
	}
	return len(d.Places) > 0
}

// GitDetails is what a git command does besides losing things.
type GitDetails struct {
	// Created counts the missing files that come back.
	Created int
	// Refusal is why git will stop before it touches anything.
	Refusal Refusal
	// Branches are those that are deleted or pushed to, and Kept those among them that git will not delete.
	Branches, Kept []string
	// Deleted are the branches that a push deletes, and Tags the tags that it forces onto Remote.
	Deleted, Tags []string
	Remote        string

	// Writes holds the content that working files get, by their real paths: "" for one that is removed.
	Writes map[string]git.ID
	// Restaged are the index entries that change.
	Restaged []Restaging
	// MovesFiles is set when the index and the files are made those of a commit.
	MovesFiles bool
	// RefsAfter holds the refs and HEAD at the end of the line, if any of them was looked at.
	RefsAfter git.Refs
	// Worktree is the git folder of a worktree that is removed.
	Worktree string
}

// Restaging is a change to the index entry of a path from the top of the working tree.
type Restaging struct {
	Path         string
	Was, Becomes git.Blob
}

// Refusal is why git will not carry out a command.
type Refusal int

// The refusals.
const (
	NoMatch Refusal = iota + 1
	CleanNeedsForce
	ChangesNeedForce
	FolderNeedsRecursion
	OperationInProgress
)

func (Refusal) Error() string { return "git will refuse" }

// ContainerDetails is what some commands take from a Docker or Podman daemon.
type ContainerDetails struct {
	// Pruned lists the kinds of object that a prune goes through: "image", "container", "volume".
	Pruned []string
	// Running and Idle are the containers that are removed.
	Running, Idle, Stopped []string
	Images                 int
	// Volumes are removed. Held were asked for, but a container keeps them.
	Volumes, Held []string
}

// ResourceDetails is what is deleted from a Kubernetes cluster.
type ResourceDetails struct {
	// Namespaces are those that the objects are in. The whole cluster is "".
	Namespaces []string
	// Singular and Plural name the objects' kind, if they are all of one.
	Singular, Plural string
	// Names holds each object's name, by its kind as kubectl prints it.
	Names map[string][]string
}

// StackDetails is what Terraform or OpenTofu destroys.
type StackDetails struct {
	// Workspace is empty for the default one, and for a plan.
	Workspace string
	// Planned is set when a saved plan says so. Otherwise the state does, which is as old as the last apply.
	Planned   bool
	Destroyed []StackResource
}

// StackResource is one instance of a resource.
type StackResource struct {
	Address, Type string
	// Replaced is set when a new one takes its place.
	Replaced bool
}

// DatabaseAct is what a statement does to a database. It is also the name of its probe.
type DatabaseAct string

// The acts.
const (
	DropTable     DatabaseAct = "sql-drop-table"
	TruncateTable DatabaseAct = "sql-truncate"
	DeleteRows    DatabaseAct = "sql-delete"
	UpdateRows    DatabaseAct = "sql-update"
	DropColumn    DatabaseAct = "sql-drop-column"
	DropSchema    DatabaseAct = "sql-drop-schema"
	DropDatabase  DatabaseAct = "sql-drop-database"
	ResetDatabase DatabaseAct = "framework-reset"
	FlushAll      DatabaseAct = "redis-flushall"
	FlushDatabase DatabaseAct = "redis-flushdb"
)

// DatabaseDetails is what some statements take from one database.
type DatabaseDetails struct {
	Act DatabaseAct
	// Server is a host or the folder of a socket, if it is known. SQLite's Database is a real path.
	Server, Database, Schema string
	IsFile                   bool
	// Source is the file or variable from which a framework takes its database.
	Source string
	// Tables are those that are counted. For Redis they are the numbered databases.
	Tables []Table
	// UpTo is set when a WHERE that was not sent may spare some of the rows.
	UpTo bool
	// Estimate is the planner's, for a count that did not finish.
	Estimate int
	// Referring are other tables with a foreign key to those, and Cascaded the ones whose rows go with them.
	Referring, Cascaded []string
	// Views depend on the tables, and Triggered are the tables with triggers.
	Views, Triggered []string
	Connections      int
	// Dump is a command that prints a copy of the database. It holds no password.
	Dump []string
	// Refused is set when what depends on the target makes the server refuse.
	Refused bool
	// RefusedInPart is set instead when other tables may go all the same.
	RefusedInPart bool
}

// Table is a number of rows, or of those with a value in one column.
type Table struct {
	Name, Column string
	Rows         int
}
