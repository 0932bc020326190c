package shellrc

import (
	"cmp"
	_ "embed"
	"path/filepath"

	"shellfirm/internal/sys/host"
)

//go:embed hook.fish
var fishHook string

func fish() Shell {
	return Shell{
		Name:   "fish",
		Hook:   fishHook,
		Loader: "shellfirm init fish | source",
		startupFile: func(h host.Host) string {
			base := cmp.Or(h.Getenv("XDG_CONFIG_HOME"), filepath.Join(h.Home(), ".config"))
			return filepath.Join(base, "fish", "config.fish")
		},
		findsBinary: "command --query shellfirm",
	}
}
