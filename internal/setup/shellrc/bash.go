package shellrc

import (
	_ "embed"
	"os"
	"path/filepath"

	"shellfirm/internal/sys/host"
)

//go:embed hook.bash
var bashHook string

func bash() Shell {
	return Shell{
		Name:        "bash",
		Hook:        bashHook,
		Loader:      `eval "$(shellfirm init bash)"`,
		startupFile: func(h host.Host) string { return filepath.Join(h.Home(), ".bashrc") },
		loginFile:   bashLoginFile,
		findsBinary: "type -P shellfirm",
	}
}

// bashLoginFile returns the first of the profiles that exists, as bash does.
func bashLoginFile(h host.Host) string {
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		path := filepath.Join(h.Home(), name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return filepath.Join(h.Home(), ".bash_profile")
}
