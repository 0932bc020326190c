// Package probe holds the line with which "shellfirm status" tests a hook.
//
// Every hook refuses it at once: it is not challenged or audited, and nothing is saved
// for it. Where no hook stops it, all that it does is print [Ran].
package probe

import (
	"os"
	"strings"

	"shellfirm/internal/sys/printable"
)

const (
	// Line means the same in every shell.
	Line = `printf 'shellfirm probe: %s\n' ran`
	// Ran is not a part of Line, so a shell's echo of the line is not taken for it.
	Ran = "shellfirm probe: ran"
	// Refused starts the answer of a hook. The path of the program follows.
	Refused = "shellfirm probe: refused by "
)

// Is reports whether a line is the probe.
func Is(line string) bool { return strings.TrimSpace(line) == Line }

// Refusal returns this program's answer to the probe.
func Refusal() string {
	self, _ := os.Executable() // Without it, the answer counts as another program's.
	return Refused + printable.Line(self)
}
