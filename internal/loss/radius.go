package loss

// Scope says how wide the damage spreads. The zero value is no scope at all.
type Scope int

// The scopes, narrowest first.
const (
	Resource Scope = iota + 1
	Project
	Namespace
	Machine
)

// String returns the name as JSON and the audit log spell it.
func (s Scope) String() string {
	return [...]string{"", "RESOURCE", "PROJECT", "NAMESPACE", "MACHINE"}[s]
}

// Radius is a finished measurement. Its text may hold raw file names.
type Radius struct {
	// Detail is the "Blast radius:" line: "Deletes ~347 files (12.4 MB) in ./src".
	Detail string
	// Notes are further whole lines, such as the kinds that hold data.
	Notes []string
	// Loss is the whole line on what is gone for good, if that was measured:
	// "Cannot be recovered: 2 files (a, b)" or "Recoverable: …".
	Loss string
	// Recoverable is set only when the act destroys content and a complete
	// measurement proves that all of it can be brought back.
	Recoverable bool
	// RestsOnRefs is set when commits leave a branch, and so depend on other refs.
	RestsOnRefs bool
	Impact      Impact
}

// Impact gives a measurement to programs. What was not measured is absent.
type Impact struct {
	Count int  `json:"count"`
	Unit  Unit `json:"unit"`
	// Bytes is the apparent size.
	Bytes *int64 `json:"bytes,omitempty"`
	// AtLeast makes the numbers lower bounds.
	AtLeast bool `json:"at_least"`
	// Sample names a few of the things lost, the most precious first.
	Sample        []string `json:"sample,omitempty"`
	Unrecoverable *int     `json:"unrecoverable,omitempty"`
}

// Unit is what an [Impact] counts, in the plural: "files", "commits".
type Unit string

// The units that more than one family of probes uses.
const (
	Files   Unit = "files"
	Commits Unit = "commits"
)
