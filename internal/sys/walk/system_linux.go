package walk

import (
	"encoding/binary"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// The layout of struct linux_dirent64, which is the same on every architecture.
const (
	lengthOffset = 16
	typeOffset   = 18
	nameOffset   = 19
	// maxRecord leaves room for the longest name that any file system has.
	maxRecord = 2048
)

const bufferSize = 16 << 10

// buffers avoids clearing a large buffer for each small folder.
var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// openFolder also reports whether the folder may be a mount point. Forbidding
// the open to cross one finds that out without a stat for every folder. A kernel
// that lacks openat2 refuses every folder, which is only slower.
func openFolder(at int, name string) (fd int, mounted bool, err error) {
	fd, err = unix.Openat2(at, name, &unix.OpenHow{Flags: folderFlags, Resolve: unix.RESOLVE_NO_XDEV})
	if mounted = err != nil; mounted {
		fd, err = unix.Openat(at, name, folderFlags, 0)
	}
	return fd, mounted, err
}

// reader lists a folder with getdents. Unlike [os.File], it allocates once for
// a batch and not twice for each name.
type reader struct{ fd int }

func newReader(fd int, _ string) reader { return reader{fd} }

func (r reader) close() { unix.Close(r.fd) }

// fill adds a batch of names to a listing, and reports whether more may follow.
func (r reader) fill(l *Listing) (more bool, err error) {
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	filled := 0
	for more = true; more && len(buffer)-filled >= maxRecord; {
		var n int
		err = retryOnEINTR(func() (err error) {
			n, err = unix.Getdents(r.fd, buffer[filled:])
			return err
		})
		filled, more = filled+max(n, 0), n > 0
	}
	for records := string(buffer[:filled]); records != ""; {
		length := binary.NativeEndian.Uint16([]byte(records[lengthOffset:typeOffset]))
		name := records[nameOffset:length]
		if name = name[:strings.IndexByte(name, 0)]; name != "." && name != ".." {
			l.add(name, typeOf(uint32(records[typeOffset])<<12)) // A record's type is the top four bits of a mode.
		}
		records = records[length:]
	}
	return more, err
}

// isPseudoFS reports whether an open folder is on a file system that the kernel
// makes up. Its sizes mean nothing, and reading it can block or mount things.
func isPseudoFS(fd int) bool {
	var info unix.Statfs_t
	if unix.Fstatfs(fd, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.PROC_SUPER_MAGIC, unix.SYSFS_MAGIC, unix.DEVPTS_SUPER_MAGIC, unix.CGROUP_SUPER_MAGIC,
		unix.CGROUP2_SUPER_MAGIC, unix.DEBUGFS_MAGIC, unix.TRACEFS_MAGIC, unix.SECURITYFS_MAGIC,
		unix.SELINUX_MAGIC, unix.BPF_FS_MAGIC, unix.PSTOREFS_MAGIC, unix.EFIVARFS_MAGIC,
		unix.BINFMTFS_MAGIC, unix.AUTOFS_SUPER_MAGIC, unix.NSFS_MAGIC:
		return true
	}
	return false
}
