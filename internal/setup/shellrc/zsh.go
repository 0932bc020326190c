package shellrc

import (
	"cmp"
	_ "embed"
	"path/filepath"

	"shellfirm/internal/sys/host"
)

//go:embed hook.zsh
var zshHook string

func zsh() Shell {
	return Shell{
		Name:   "zsh",
		Hook:   zshHook,
		Loader: `eval "$(shellfirm init zsh)"`,
		startupFile: func(h host.Host) string {
			return filepath.Join(cmp.Or(h.Getenv("ZDOTDIR"), h.Home()), ".zshrc")
		},
		findsBinary: "whence -p shellfirm",
	}
}
