package undo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

var errChanged = errors.New("it has changed since the plan was made")

// fileRestorer writes a plan's files. Each appears whole or not at all, and no link is followed on the way to it.
type fileRestorer struct {
	*Plan
	// known holds the folders that were found to be real, and created those that were made, parents first.
	known    map[Path]bool
	created  []Path
	setAside []Path
}

func newFileRestorer(p *Plan) *fileRestorer {
	return &fileRestorer{Plan: p, known: map[Path]bool{"/": true}}
}

func (r *fileRestorer) restore(ctx context.Context) (err error) {
	var contents []Change
	for _, c := range r.Changes {
		switch c.Subject {
		case AFile:
			contents = append(contents, c)
		case AMove:
			err = errors.Join(err, r.inFolder(c, r.moveBack))
		case AFolder:
			err = errors.Join(err, r.inFolder(c, r.replaceWithFolder))
		case ItsPermissions:
			err = errors.Join(err, r.inFolder(c, func(c Change, dir *os.Root, name string) error { return setPermissions(dir, name, c.file.State) }))
		default:
		}
	}
	err = errors.Join(err, r.eachContent(ctx, contents, func(c Change, content func(io.Writer) error) error {
		return r.inFolder(c, func(c Change, dir *os.Root, name string) error {
			if c.file.IsDatabase {
				return r.writeDatabase(ctx, c, dir, name, content)
			}
			return r.write(c, dir, name, content)
		})
	}))
	// A folder gets its mode last, since that may forbid writing to it.
	for _, dir := range slices.Backward(r.created) {
		if f := r.folders[dir]; f != nil {
			err = errors.Join(err, r.inFolder(Change{file: f}, func(_ Change, above *os.Root, name string) error {
				return errors.Join(setPermissions(above, name, f.State), setTime(above, name, f.State))
			}))
		}
	}
	return err
}

// inFolder does some work in the folder of a change's file.
func (r *fileRestorer) inFolder(c Change, work func(c Change, dir *os.Root, name string) error) error {
	file := c.file.Path
	err := r.makeFolder(file.dir())
	if err == nil {
		var dir *os.Root
		if dir, err = os.OpenRoot(string(file.dir())); err == nil {
			defer dir.Close()
			err = work(c, dir, path.Base(string(file)))
		}
	}
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // Only its own path, that of a temporary file, would mislead.
		err = pathErr.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

func (r *fileRestorer) makeFolder(dir Path) error {
	if r.known[dir] {
		return nil
	}
	if err := r.makeFolder(dir.dir()); err != nil {
		return err
	}
	state, err := stateOf(dir)
	switch {
	case err != nil:
	case !state.exists():
		mode := fs.ModePerm
		if f := r.folders[dir]; f != nil { // If the restore is killed, most folders have their mode already.
			mode = fs.FileMode(f.Perm)&fs.ModePerm | privateFolder
		}
		r.created, err = append(r.created, dir), os.Mkdir(string(dir), mode)
	case !state.Type.IsDir():
		err = fmt.Errorf("%s is not a folder", dir)
	}
	r.known[dir] = err == nil
	return err
}

// isAsPlanned makes sure that nothing is replaced other than what was saved.
func isAsPlanned(c Change) error {
	now, err := stateOf(c.file.Path)
	if err == nil && now.exists() && (!now.resembles(c.now) || now.Inode != c.now.Inode) {
		return errChanged
	}
	return err
}

func (r *fileRestorer) moveBack(c Change, _ *os.Root, _ string) error {
	if err := isAsPlanned(c); err != nil {
		return err
	}
	clear(r.known)
	r.known["/"] = true
	return os.Rename(c.From, c.Name)
}

func (r *fileRestorer) replaceWithFolder(c Change, dir *os.Root, name string) error {
	if c.now.exists() {
		if err := isAsPlanned(c); err != nil {
			return err
		}
		if err := dir.Remove(name); err != nil {
			return err
		}
	}
	return r.makeFolder(c.file.Path)
}

// write puts a file or link in place by way of a temporary one. That has the same name each
// time, so one that a killed restore has left behind goes with the next try.
func (r *fileRestorer) write(c Change, dir *os.Root, name string, content func(io.Writer) error) error {
	temporary := ".shellfirm-undo-" + r.Entry.ID
	if err := dir.Remove(temporary); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	defer dir.Remove(temporary) //nolint:errcheck // It is gone if all went well.
	err := create(dir, temporary, c.file.Type, content)
	if err == nil {
		err = errors.Join(setPermissions(dir, temporary, c.file.State), setTime(dir, temporary, c.file.State), isAsPlanned(c))
	}
	if err == nil && c.now.Type.IsDir() && c.now.exists() {
		aside := name + ".undone-" + r.Entry.ID
		r.setAside, err = append(r.setAside, c.file.Path.dir()+Path("/"+aside)), dir.Rename(name, aside)
	}
	if err != nil {
		return err
	}
	return dir.Rename(temporary, name)
}

func create(dir *os.Root, name string, kind fs.FileMode, content func(io.Writer) error) error {
	if kind == fs.ModeSymlink {
		var target strings.Builder
		if err := content(&target); err != nil {
			return err
		}
		return dir.Symlink(target.String(), name)
	}
	out, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
	if err != nil {
		return err
	}
	return errors.Join(content(out), out.Close())
}

// setPermissions gives a file its mode and, where this user may, its owner.
func setPermissions(dir *os.Root, name string, was State) error {
	info, err := dir.Lstat(name)
	if err != nil {
		return err
	}
	mode := fs.FileMode(was.Perm) & fs.ModePerm
	special := map[uint32]fs.FileMode{unix.S_ISUID: fs.ModeSetuid, unix.S_ISGID: fs.ModeSetgid, unix.S_ISVTX: fs.ModeSticky}
	if dir.Lchown(name, int(was.UID), int(was.GID)) != nil { // The file must not run as this user in place of its owner.
		delete(special, unix.S_ISUID)
		delete(special, unix.S_ISGID)
	}
	for bit, flag := range special {
		if was.Perm&bit != 0 {
			mode |= flag
		}
	}
	if info.Mode().Type() != was.Type {
		return errChanged
	} else if was.Type == fs.ModeSymlink {
		return nil
	}
	return dir.Chmod(name, mode)
}

// setTime gives a file, or a link itself, the time of its last change, if that is known.
func setTime(dir *os.Root, name string, was State) error {
	if was.Size < 0 {
		return nil
	}
	times := []unix.Timespec{unix.NsecToTimespec(time.Now().UnixNano()), unix.NsecToTimespec(was.Modified)}
	return unix.UtimesNanoAt(unix.AT_FDCWD, dir.Name()+"/"+name, times, unix.AT_SYMLINK_NOFOLLOW)
}
