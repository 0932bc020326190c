package git

import "golang.org/x/sys/unix"

// keepAccessTime opens a file of one's own so that reading it writes nothing
// to the disk. In a fresh copy that write costs more than the read.
const keepAccessTime = unix.O_NOATIME
