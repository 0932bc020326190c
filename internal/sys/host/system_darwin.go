package host

import "syscall"

// caseSensitive is _PC_CASE_SENSITIVE of <sys/unistd.h>.
const caseSensitive = 11

func thisSystem() (system System, ignoresCase func(dir string) bool) {
	return MacOS, func(dir string) bool {
		sensitive, err := syscall.Pathconf(dir, caseSensitive)
		return err == nil && sensitive == 0
	}
}
