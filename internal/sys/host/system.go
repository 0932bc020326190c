package host

// System is an operating system, as far as commands behave differently on it.
type System int

// The systems.
const (
	// Linux has the GNU utilities.
	Linux System = iota
	// MacOS has the BSD utilities, and finds a program by its name in any letter case.
	MacOS
)
