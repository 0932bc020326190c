// Package userfile replaces files that belong to the user, such as a shell's
// start-up file. A file is replaced whole or not at all, and keeps its
// permissions and the symbolic links that lead to it.
package userfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// Read takes a missing file for an empty one.
func Read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// Replace gives a file new content. The mode only applies to a new file.
func Replace(path string, content []byte, mode fs.FileMode) error {
	target, err := linkTarget(path)
	if err != nil {
		return err
	}
	// A rename would also replace a device, or a file that this user may not write.
	if info, err := os.Stat(target); err == nil && (!info.Mode().IsRegular() || unix.Access(target, unix.W_OK) != nil) {
		return &fs.PathError{Op: "write", Path: target, Err: fs.ErrPermission}
	}
	return renameio.WriteFile(target, content, mode, renameio.WithTempDir(filepath.Dir(target)))
}

// linkTarget follows links to a file that need not exist yet, and makes its folder.
func linkTarget(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	dir, _ := filepath.Split(path)
	next, err := os.Readlink(path)
	if err != nil {
		return path, os.MkdirAll(cmp.Or(dir, "."), 0o755)
	}
	if !filepath.IsAbs(next) {
		next = dir + next // Cleaning would misread ".." in a folder that is itself a link.
	}
	return linkTarget(next)
}
