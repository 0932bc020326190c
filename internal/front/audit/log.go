package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"shellfirm/internal/config"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
)

const (
	// rotateBytes is the size at which the log is rotated.
	rotateBytes = 10_000_000
	// rotatedFiles is how many old files are kept, as audit.log.1 (the newest) and up.
	rotatedFiles = 9

	// lockTimeout bounds the wait for another writer, which may be suspended.
	lockTimeout = time.Second
	lockRetry   = 2 * time.Millisecond
)

// Log is the audit log and its rotated files.
type Log struct {
	// Path is empty when the user has no folder for it.
	Path string
	// RotateBytes is the size at which the file is rotated.
	RotateBytes int64
}

// Open returns the user's log. Nothing is created until there is an event.
func Open(h host.Host) Log {
	log := Log{RotateBytes: rotateBytes}
	if dir := config.Dir(h); dir != "" {
		log.Path = filepath.Join(dir, "audit.log")
	}
	return log
}

// Append adds an event, with its secrets masked and its texts cut to size.
func (l Log) Append(event Event) error {
	line, err := printable.Marshal(event.fitToStore(), "")
	if err == nil {
		err = l.append(line)
	}
	if err != nil {
		return fmt.Errorf("cannot write the audit log: %w", err)
	}
	return nil
}

func (l Log) append(line []byte) error {
	if l.Path == "" {
		return errors.New("neither HOME nor XDG_CONFIG_HOME is set")
	}
	for {
		file, err := l.open()
		if err != nil {
			return err
		}
		written, err := l.appendTo(file, line)
		if err := errors.Join(err, file.Close()); err != nil || written {
			return err
		}
	}
}

// open makes the folder only if it is missing, since every saved line comes this way.
func (l Log) open() (*os.File, error) {
	// A regular file ignores O_NONBLOCK. Without it, package os takes four system calls to set and clear it.
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	file, err := os.OpenFile(l.Path, flags, 0o600)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(l.Path, flags, 0o600)
}

// appendTo writes nothing if it rotates the file, or if another process just did.
// The caller then opens the new file and tries again.
func (l Log) appendTo(file *os.File, line []byte) (written bool, err error) {
	// One write in append mode is whole even without the lock. Only rotating needs it.
	locked := lock(file)
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	if !info.Mode().IsRegular() {
		return false, fmt.Errorf("%s is not a regular file", l.Path)
	}
	if current, err := os.Stat(l.Path); err != nil || !os.SameFile(info, current) {
		return false, ignoreAbsent(err)
	}
	if info.Mode().Perm()&0o077 != 0 {
		if err := file.Chmod(0o600); err != nil {
			return false, err
		}
	}
	var rotation error
	if locked && info.Size() >= l.RotateBytes {
		if rotation = l.rotate(); rotation == nil {
			return false, nil
		}
	}
	if endsMidLine(file, info.Size()) {
		line = append([]byte{'\n'}, line...)
	}
	_, err = file.Write(line)
	return true, errors.Join(err, rotation)
}

// lock reports whether it got the file's lock, which closing the file releases.
func lock(file *os.File) bool {
	for range lockTimeout / lockRetry {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err == nil
		}
		time.Sleep(lockRetry)
	}
	return false
}

// endsMidLine reports whether a crash or a full disk left the last line without its newline.
func endsMidLine(file *os.File, size int64) bool {
	var last [1]byte
	_, err := file.ReadAt(last[:], size-1)
	return err == nil && last[0] != '\n'
}

// rotate renames each file to the next number, which overwrites the oldest.
func (l Log) rotate() error {
	for age := rotatedFiles; age > 0; age-- {
		if err := ignoreAbsent(os.Rename(l.pathAt(age-1), l.pathAt(age))); err != nil {
			return err
		}
	}
	return nil
}

// Clear deletes the log and its rotated files.
func (l Log) Clear() error {
	var failures []error
	for _, path := range l.Files() {
		failures = append(failures, ignoreAbsent(os.Remove(path)))
	}
	return errors.Join(failures...)
}

// Files returns the paths of the files that exist, the newest first.
func (l Log) Files() []string {
	var paths []string
	for age := range rotatedFiles + 1 {
		if _, err := os.Lstat(l.pathAt(age)); !errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, l.pathAt(age))
		}
	}
	return paths
}

func (l Log) pathAt(age int) string {
	if age == 0 || l.Path == "" {
		return l.Path
	}
	return l.Path + "." + strconv.Itoa(age)
}

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
