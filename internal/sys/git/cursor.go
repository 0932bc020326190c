package git

import (
	"path"

	"golang.org/x/sys/unix"
)

// Cursor looks at many working files in the order of their paths. It keeps
// their folder open, which spares the kernel walking the whole path to each.
type Cursor struct {
	snapshot *Snapshot
	folder   string
	// fd is negative while no folder is open.
	fd int
}

// Cursor returns a cursor for one goroutine.
func (s *Snapshot) Cursor() *Cursor { return &Cursor{snapshot: s, folder: "/", fd: -1} }

// Working answers as [Snapshot.Working] does.
func (c *Cursor) Working(file string, entry *Entry) Blob {
	folder, name := path.Split(file)
	if folder != c.folder {
		c.Close()
		c.folder = folder
		c.fd, _ = unix.Open(c.snapshot.Root+"/"+folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	}
	var stat unix.Stat_t
	if unix.Fstatat(c.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil { // A folder that cannot be opened may still let its files be looked up.
		return c.snapshot.Working(file, entry)
	}
	return c.snapshot.working(file, entry, &stat)
}

// Close lets go of the folder.
func (c *Cursor) Close() {
	if c.fd >= 0 {
		_ = unix.Close(c.fd) // Nothing was written.
		c.fd = -1
	}
}
