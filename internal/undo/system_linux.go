package undo

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// clone makes a file that shares the blocks of another, as Btrfs and XFS can.
func clone(source *os.File, file string) error {
	out, err := createFile(file)
	if err != nil {
		return err
	}
	return errors.Join(unix.IoctlFileClone(int(out.Fd()), int(source.Fd())), out.Close())
}

// sendToDisk starts writing a file out, which puts its data ahead of the command's own
// changes in the disk's journal. Waiting for the disk would double the time of a small save.
func sendToDisk(file *os.File) error {
	if unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) != nil {
		return file.Sync()
	}
	return nil
}

// bornAt returns when a file was made, in nanoseconds, or 0 if the disk does not record it.
func bornAt(file Path) int64 {
	var info unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, string(file), unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &info) != nil || info.Mask&unix.STATX_BTIME == 0 {
		return 0
	}
	return info.Btime.Sec*1e9 + int64(info.Btime.Nsec)
}
