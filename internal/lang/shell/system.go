package shell

import (
	"path"
	"strings"

	"shellfirm/internal/sys/host"
)

// OnMac reports whether the command is known to run on macOS.
func (c *Command) OnMac() bool {
	return c.Host != nil && c.Host.System == host.MacOS && c.Elsewhere == ""
}

// IsBSD reports whether the program is the one that comes with macOS, and not a GNU one that is earlier on the PATH.
func (c *Command) IsBSD() bool {
	if !c.OnMac() || len(c.Words) == 0 {
		return false
	}
	file := c.Words[0].Text
	if !strings.Contains(file, "/") {
		var err error
		if file, err = c.Host.LookPath(c.Program()); err != nil {
			return true
		}
	}
	dir := strings.TrimPrefix(strings.ToLower(path.Dir(file)), "/usr")
	return dir == "/bin" || dir == "/sbin"
}
