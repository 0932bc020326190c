package host

import (
	"cmp"
	"os"
	"os/user"
	"strconv"
)

// Name returns the machine's name, or "" if it has none.
func (h Host) Name() string {
	name, _ := os.Hostname() // An error leaves it empty.
	return name
}

// User returns the name of the effective user, or else their number.
// The environment comes second, because "su" and "sudo -E" may leave another's name in it.
func (h Host) User() string {
	uid := strconv.Itoa(h.UID)
	if found, err := user.LookupId(uid); err == nil {
		return found.Username
	}
	// Without cgo, only local accounts are found. So a name that is found is someone else's.
	name := cmp.Or(h.Getenv("USER"), h.Getenv("LOGNAME"))
	if _, err := user.Lookup(name); err == nil || name == "" {
		return uid
	}
	return name
}

// SudoUser returns who became the effective user through sudo or doas, or "" if nobody did.
func (h Host) SudoUser() string { return cmp.Or(h.Getenv("SUDO_USER"), h.Getenv("DOAS_USER")) }
