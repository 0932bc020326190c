// Package userfile replaces files that belong to the user, such as a shell's
// start-up file. A file is replaced whole or not at all, and keeps its
// owner, its permissions and the links that lead to it.
package userfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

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
	info, err := os.Stat(target)
	if err != nil {
		return create(target, content, mode)
	}
	// A rename would also replace a device, or a file that this user may not write.
	if !info.Mode().IsRegular() || unix.Access(target, unix.W_OK) != nil {
		return &fs.PathError{Op: "write", Path: target, Err: fs.ErrPermission}
	}
	if stat(info).Nlink == 1 {
		if err := renameOnto(target, content, mode, stat(info)); !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	// A new file would not have the other names, or could not be given to the owner.
	return overwrite(target, content, info.Size())
}

func stat(info fs.FileInfo) *syscall.Stat_t {
	stat, _ := info.Sys().(*syscall.Stat_t) // It is on every supported system.
	return stat
}

// create makes a file, and the folders that it needs.
func create(path string, content []byte, mode fs.FileMode) error {
	owner, err := makeFolder(folderOf(path))
	if err != nil {
		return err
	}
	return renameOnto(path, content, mode, owner)
}

// makeFolder returns who is to own what is made in a folder, or nil for this user.
// What root makes in a user's folder, as under sudo, is that user's.
func makeFolder(dir string) (owner *syscall.Stat_t, err error) {
	info, err := os.Stat(dir)
	switch {
	case err == nil && os.Geteuid() == 0 && stat(info).Uid != 0:
		return stat(info), nil
	case !errors.Is(err, fs.ErrNotExist) || folderOf(dir) == dir:
		return nil, err
	}
	if owner, err = makeFolder(folderOf(dir)); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil || owner == nil {
		return nil, err
	}
	return owner, os.Lchown(dir, int(owner.Uid), int(owner.Gid))
}

// folderOf does not clean the path, which would misread ".." in a folder that is itself a link.
func folderOf(path string) string {
	dir, _ := filepath.Split(strings.TrimRight(path, "/"))
	return cmp.Or(dir, ".")
}

// renameOnto writes a new file beside path, and puts it in its place.
func renameOnto(path string, content []byte, mode fs.FileMode, owner *syscall.Stat_t) error {
	file, err := renameio.NewPendingFile(path,
		renameio.WithPermissions(mode), renameio.WithExistingPermissions(), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // At worst a temporary file stays.
	if owner != nil {
		if err := file.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
			return err
		}
	}
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// overwrite changes a file in place. It grows the file first, so that a full disk leaves the old content.
func overwrite(path string, content []byte, oldSize int64) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	shared := min(oldSize, int64(len(content)))
	if _, err := file.WriteAt(content[shared:], shared); err != nil {
		return errors.Join(err, file.Truncate(oldSize))
	}
	if _, err := file.WriteAt(content[:shared], 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(content))), file.Sync())
}

// linkTarget follows links to a file that need not exist yet.
func linkTarget(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return target, err
	}
	dir, _ := filepath.Split(path)
	next, _ := os.Readlink(path)
	if next == "" {
		return path, nil
	}
	if !filepath.IsAbs(next) {
		next = dir + next // Cleaning would misread ".." in a folder that is itself a link.
	}
	return linkTarget(next)
}
