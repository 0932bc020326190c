package challenge

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// terminal is a person's terminal, set to deliver each key as it is pressed.
type terminal struct {
	file *os.File
	fd   int
	// found is the modes to restore.
	found unix.Termios
}

func duplicate(file *os.File) (*os.File, error) {
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), file.Name()), nil
}

// take sets every mode that matters, since a shell's key binding hands the
// terminal over in the modes of its line editor. It fails if the file is no terminal.
func (t *terminal) take() error {
	// The kernel would stop a background job here, and its caller would hang.
	if foreground, err := unix.IoctlGetInt(t.fd, unix.TIOCGPGRP); err == nil && foreground != unix.Getpgrp() {
		return errors.New("another job has the terminal")
	}
	modes, err := unix.IoctlGetTermios(t.fd, getModes)
	if err != nil {
		return err
	}
	t.found = *modes
	modes.Lflag &^= unix.ICANON | unix.ECHO | unix.ISIG | unix.IEXTEN
	modes.Iflag &^= unix.ICRNL | unix.INLCR | unix.IGNCR | unix.IXON
	modes.Oflag |= unix.OPOST | unix.ONLCR
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
	return unix.IoctlSetTermios(t.fd, setModes, modes)
}

func (t *terminal) close() {
	_ = unix.IoctlSetTermios(t.fd, setModes, &t.found) // It fails only if the terminal is gone.
	t.file.Close()
}

// ready uses select, because on macOS neither poll nor kqueue works on /dev/tty.
func (t *terminal) ready(within time.Duration) (bool, error) {
	for {
		var readable unix.FdSet
		readable.Set(t.fd)
		timeout := unix.NsecToTimeval(within.Nanoseconds())
		n, err := unix.Select(t.fd+1, &readable, nil, nil, &timeout)
		if !errors.Is(err, unix.EINTR) {
			return n > 0, err
		}
	}
}

func (t *terminal) ReadByte() (byte, error) {
	var b [1]byte
	if _, err := t.file.Read(b[:]); err != nil {
		return 0, fmt.Errorf("the terminal was closed: %w", err)
	}
	return b[0], nil
}
