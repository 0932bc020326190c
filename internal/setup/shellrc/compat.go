package shellrc

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/userfile"
)

// RemovePlugin is the advice for each place that [Shell.Plugins] returns.
const RemovePlugin = `remove it: the hook that "shellfirm init" installs takes its place`

// Plugins returns each "file:line" that loads or holds a plugin of the Rust shellfirm.
// A file that cannot be read has none.
func (s Shell) Plugins(h host.Host) []string {
	startup := s.startupFile(h)
	files := []string{startup}
	if s.Name == "fish" { // It reads these without being told to.
		dir := filepath.Join(filepath.Dir(startup), "conf.d")
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".fish" {
				files = append(files, filepath.Join(dir, entry.Name()))
			}
		}
	}
	// The last form is Oh My Zsh's list, which may take several lines.
	plugin := regexp.MustCompile(`(?m)^[^#\n]*(?:shellfirm[.-]plugin|shellfirm +pre-command|plugins\+?=\((?:[^)#]|#.*\n)*\bshellfirm\b)`)
	var places []string
	for _, file := range files {
		text, _ := userfile.Read(file)
		if at := plugin.FindIndex(text); at != nil {
			places = append(places, fmt.Sprintf("%s:%d", file, 1+strings.Count(string(text[:at[1]]), "\n")))
		}
	}
	return places
}
