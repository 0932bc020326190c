//go:build amd64 || arm64

package walk

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// statAhead describes the files of a listing, and leaves it to [Entry.Stat] to
// report any failure. The kernel reads each name in place, since getdents
// left a zero after it, where the usual wrapper would allocate a copy.
func (l *Listing) statAhead() {
	for i := range l.entries {
		if e := &l.entries[i]; !e.Type.IsDir() {
			_, _, errno := syscall.Syscall6(unix.SYS_NEWFSTATAT, uintptr(e.at), uintptr(unsafe.Pointer(unsafe.StringData(e.Name))),
				uintptr(unsafe.Pointer(&e.raw)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
			e.statted = errno == 0
		}
	}
}
