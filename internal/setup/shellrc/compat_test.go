package shellrc

import (
	"path/filepath"
	"testing"

	"shellfirm/internal/sandbox"
)

func TestPlugins(t *testing.T) {
	for _, c := range []struct{ shell, file, text, want string }{
		{"zsh", ".zshrc", "a=1\nsource ~/.shellfirm-plugin.sh\n", ".zshrc:2"},
		{"zsh", ".zshrc", "plugins=(\r\n  git # (mine)\r\n  shellfirm\r\n)\r\n", ".zshrc:3"},
		{"zsh", ".zshrc", "plugins=(git\n# shellfirm\n)\n# . shellfirm.plugin.zsh\neval \"$(shellfirm init zsh)\"\n", ""},
		{"fish", ".config/fish/conf.d/guard.fish", "function f\n  shellfirm pre-command -c $argv\nend\n", "guard.fish:2"},
	} {
		box := sandbox.New(t)
		box.Write("../"+c.file, c.text)
		shell, _ := Named(c.shell)
		got := ""
		for _, place := range shell.Plugins(box.Host) {
			got += filepath.Base(place)
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}
