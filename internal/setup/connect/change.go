package connect

import (
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/diff"

	"shellfirm/internal/sys/userfile"
)

// Change is the new content of one file.
type Change struct {
	Path  string
	Parts []Part
	// Deletes is set when the file holds nothing but shellfirm's entry, and is deleted.
	Deletes bool

	before, after []byte
}

// FileError reports a settings file that cannot be edited safely.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string { return fmt.Sprintf("%s: %v", e.Path, e.Err) }

func (e *FileError) Unwrap() error { return e.Err }

// Hint says what to do next.
func (e *FileError) Hint() string { return "nothing was changed; correct the file and try again" }

// Diff returns the change in unified form.
func (c Change) Diff() string { return string(diff.Diff(c.Path, c.before, c.Path, c.after)) }

// Apply replaces the file in one step. A symbolic link stays, and its target
// is replaced. A new file is private, since agents keep tokens in theirs.
func (c Change) Apply() error {
	if c.Deletes {
		return os.Remove(c.Path)
	}
	return userfile.Replace(c.Path, c.after, 0o600)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
