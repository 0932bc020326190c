// Package host is shellfirm's view of the machine: the directory, environment,
// user and clock, and the one safe way to run git, docker and kubectl.
//
// Other packages are handed a [Host] and never ask the process, so a test or
// an agent's hook can check a command as if it ran somewhere else.
//
// The behaviour of macOS is tested only on Linux, with a Host that is set to it.
package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/sys/paths"
)

// Host is the place where a checked command would run.
type Host struct {
	// Dir is the absolute working directory, or empty if it has been removed.
	Dir string
	// Env holds NAME=value pairs. The last pair for a name wins.
	Env []string
	// UID is the effective user.
	UID int
	// Now tells the time.
	Now func() time.Time
	// System decides how the standard utilities read their arguments.
	System System
	// IgnoresCase reports whether a folder's disk takes "SRC" for "src". Nil means that none does.
	IgnoresCase func(dir string) bool
}

// Current returns the host that this process runs on.
func Current() Host {
	dir, _ := os.Getwd() // A shell in a removed folder still needs its guard.
	system, ignoresCase := thisSystem()
	return Host{Dir: dir, Env: os.Environ(), UID: os.Geteuid(), Now: time.Now, System: system, IgnoresCase: ignoresCase}
}

// LookupEnv returns an environment variable and whether it is set.
func (h Host) LookupEnv(name string) (string, bool) {
	for _, pair := range slices.Backward(h.Env) {
		if key, value, _ := strings.Cut(pair, "="); key == name {
			return value, true
		}
	}
	return "", false
}

// Getenv returns an environment variable, or "" if it is not set.
func (h Host) Getenv(name string) string {
	value, _ := h.LookupEnv(name)
	return value
}

// Home returns the user's home folder, or "" if the environment names none.
func (h Host) Home() string { return h.Getenv("HOME") }

// TempDir returns the folder in which programs make temporary files.
func (h Host) TempDir() string {
	if dir := h.Getenv("TMPDIR"); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return "/tmp"
}

// InTempDir reports whether a clean path lies below one of the temporary folders.
func (h Host) InTempDir(file string) bool { return h.TempDirs().Contain(file) }

// TempDirs holds a host's temporary folders, so that testing many paths reads the environment only once.
type TempDirs struct {
	roots [4]string
	home  string
}

// TempDirs returns the host's temporary folders.
func (h Host) TempDirs() TempDirs {
	return TempDirs{[...]string{paths.WithoutPrivate(h.TempDir()), "/tmp", "/var/tmp", "/var/folders"}, paths.WithoutPrivate(h.Home())}
}

// Contain reports whether a clean path lies below one of them.
func (t TempDirs) Contain(file string) bool {
	file = paths.WithoutPrivate(file)
	return slices.ContainsFunc(t.roots[:], func(root string) bool {
		if root == "/" || file == root || !paths.Within(file, root) {
			return false
		}
		// A home folder that was put in a temporary folder is still a home.
		return t.home == root || !paths.Within(t.home, root) || !paths.Within(file, t.home)
	})
}
