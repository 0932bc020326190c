package host

import (
	"cmp"
	"os"
	"strconv"
	"strings"
)

// Name returns the machine's name, or "" if it has none.
func (h Host) Name() string {
	name, _ := os.Hostname() // An error leaves it empty.
	return name
}

// User returns the name of the effective user, or else their number.
// The environment comes second, because "su" and "sudo -E" may leave another's name in it.
// Only local accounts are looked up: with cgo, os/user would load NSS and may ask a directory server, on every save.
func (h Host) User() string {
	uid, claimed := strconv.Itoa(h.UID), cmp.Or(h.Getenv("USER"), h.Getenv("LOGNAME"))
	accounts, _ := os.ReadFile("/etc/passwd") // Without it, the environment decides.
	for line := range strings.Lines(string(accounts)) {
		switch fields := strings.SplitN(line, ":", 4); {
		case len(fields) < 4:
		case fields[2] == uid:
			return fields[0]
		case fields[0] == claimed: // That name is someone else's.
			claimed = ""
		}
	}
	return cmp.Or(claimed, uid)
}

// SudoUser returns who became the effective user through sudo or doas, or "" if nobody did.
func (h Host) SudoUser() string { return cmp.Or(h.Getenv("SUDO_USER"), h.Getenv("DOAS_USER")) }
