package walk

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// openFolder also reports whether the folder may be a mount point, as any may be here.
func openFolder(at int, name string) (fd int, mounted bool, err error) {
	fd, err = unix.Openat(at, name, folderFlags, 0)
	return fd, true, err
}

// reader lists a folder through the C library, the only stable way on macOS.
type reader struct{ file *os.File }

func newReader(fd int, path string) reader { return reader{os.NewFile(uintptr(fd), path)} }

func (r reader) close() { r.file.Close() }

// fill adds a batch of names to a listing, and reports whether more may follow.
func (r reader) fill(l *Listing) (more bool, err error) {
	entries, err := r.file.ReadDir(batchSize)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	for _, entry := range entries {
		l.add(entry.Name(), entry.Type())
	}
	return len(entries) == batchSize, err
}

// isPseudoFS reports whether an open folder is on a file system that the kernel
// makes up. Its sizes mean nothing, and reading it can block or mount things.
func isPseudoFS(fd int) bool {
	var info unix.Statfs_t
	if unix.Fstatfs(fd, &info) != nil {
		return false
	}
	name := unix.ByteSliceToString(info.Fstypename[:])
	return name == "devfs" || name == "autofs"
}
