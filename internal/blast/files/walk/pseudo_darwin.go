package walk

import "golang.org/x/sys/unix"

// pseudo reports whether an open folder is on a file system that the kernel
// makes up. Its sizes mean nothing, and reading it can block or mount things.
func pseudo(fd int) bool {
	var info unix.Statfs_t
	if unix.Fstatfs(fd, &info) != nil {
		return false
	}
	name := unix.ByteSliceToString(info.Fstypename[:])
	return name == "devfs" || name == "autofs"
}
