package shellrc

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
)

// loginPath is the PATH with which login and sshd start a shell.
const loginPath = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"

// unlessFound starts the line that adds the program's folder to PATH, in every shell.
const unlessFound = "command -v shellfirm >/dev/null || "

// PathLine returns the line that lets a start-up file find binary. The folder goes
// last on PATH, so that no other program in it takes the place of one that the user runs.
func (s Shell) PathLine(h host.Host, binary string) string {
	return unlessFound + fmt.Sprintf(s.appendPath, s.folderText(h, binary))
}

// firstOnPathLine returns the line that puts binary ahead of any other shellfirm.
func (s Shell) firstOnPathLine(h host.Host, binary string) string {
	return fmt.Sprintf(s.prependPath, s.folderText(h, binary))
}

// folderText spells the folder of binary for use between double quotes. It says $HOME
// where it can, since people share their start-up files between machines.
func (s Shell) folderText(h host.Host, binary string) string {
	var text strings.Builder
	folder := filepath.Dir(binary)
	if below, ok := strings.CutPrefix(folder, filepath.Clean(h.Home())+"/"); ok {
		text.WriteString("$HOME/")
		folder = below
	}
	for _, r := range folder {
		switch {
		case r == '!': // Between double quotes, zsh would expand history.
			text.WriteString(`"'!'"`)
		case strings.ContainsRune(s.special, r):
			text.WriteString(`\` + string(r))
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

// NeedsPathLine reports whether init should put the folder of binary on PATH. It should not if every
// shell has that folder, if PATH cannot hold it, or if it is temporary: anybody could make it again later.
func NeedsPathLine(h host.Host, binary string) bool {
	folder := filepath.Dir(binary)
	return isInstalled(binary) && !slices.Contains(filepath.SplitList(loginPath), folder) &&
		!h.InTempDir(binary) && printable.Line(folder) == folder
}

// isInstalled reports whether a shell could find binary through PATH. "go run" keeps its programs in a cache.
func isInstalled(binary string) bool {
	return filepath.Base(binary) == "shellfirm" && !strings.Contains(binary, ":") && !strings.Contains(binary, "/go-build")
}
