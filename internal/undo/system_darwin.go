package undo

import (
	"os"
	"path"

	"golang.org/x/sys/unix"
)

// clone makes a file that shares the blocks of another, as APFS can.
func clone(source *os.File, file string) error {
	if err := os.MkdirAll(path.Dir(file), privateFolder); err != nil {
		return err
	}
	if err := unix.Fclonefileat(int(source.Fd()), unix.AT_FDCWD, file, unix.CLONE_NOOWNERCOPY); err != nil {
		return err
	}
	return os.Chmod(file, privateFile)
}

// sendToDisk hands a file to the drive. [os.File.Sync] would also wait for the drive's own cache.
func sendToDisk(file *os.File) error { return unix.Fsync(int(file.Fd())) }

// bornAt returns when a file was made, in nanoseconds, or 0 if the disk does not record it.
func bornAt(file Path) int64 {
	var info unix.Stat_t
	if unix.Lstat(string(file), &info) != nil {
		return 0
	}
	return max(info.Btim.Nano(), 0)
}
