package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrIrregular is the answer of [ReadSmall] for a folder, a pipe or a device.
var ErrIrregular = errors.New("not a regular file")

// ErrTooLarge is the answer of [ReadSmall] for a file past its limit.
var ErrTooLarge = errors.New("the file is past the limit")

// Exists reports whether there is anything at path, even a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// ReadSmall returns the content of a regular file of at most limit bytes. It
// never opens a pipe or a device, and reads no more than the file's stated size,
// so that it cannot be made to wait, or to drain what a command is about to read.
func ReadSmall(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrIrregular
	case info.Size() > limit:
		return nil, fmt.Errorf("%w of %d KiB", ErrTooLarge, limit>>10)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, info.Size()))
}

// StartsAsText reports whether a path is a regular file with no NUL byte near its start.
func StartsAsText(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [512]byte
	n, _ := file.Read(start[:]) // An empty file is no text worth reading.
	return n > 0 && bytes.IndexByte(start[:n], 0) < 0
}
