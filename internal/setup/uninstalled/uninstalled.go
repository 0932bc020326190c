// Package uninstalled tells open shells that their hook has been removed.
//
// There is one file for each kind of shell. A hook tests for it before each line, with no
// process, so it stays silent once the program is deleted too. Loading the hook deletes the file.
package uninstalled

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/userfile"
)

// Dir returns the folder of the files, or "" if the host has no home. The hook scripts spell it too.
// It ignores XDG_STATE_HOME, which a start-up file may set after the hook has loaded.
func Dir(h host.Host) string {
	if h.Home() == "" {
		return ""
	}
	return filepath.Join(h.Home(), ".local/state/shellfirm/uninstalled")
}

// Mark stops the checks in the open shells of one kind.
func Mark(h host.Host, shell string) error {
	return userfile.Replace(filepath.Join(Dir(h), shell), nil, 0o600)
}

// Clear starts them again.
func Clear(h host.Host, shell string) error {
	if !IsMarked(h, shell) {
		return nil
	}
	if err := os.Remove(filepath.Join(Dir(h), shell)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// IsMarked reports whether the checks are stopped.
func IsMarked(h host.Host, shell string) bool {
	if h.Home() == "" {
		return false
	}
	info, err := os.Stat(filepath.Join(Dir(h), shell))
	return err == nil && info.Mode().IsRegular()
}
