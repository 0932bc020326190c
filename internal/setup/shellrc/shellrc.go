// Package shellrc holds the hooks that send each line of an interactive shell
// to "shellfirm pre-command", and puts them in the shells' start-up files.
//
// A hook decides nothing. It runs a line on status 0, and on 10, after which it calls
// "shellfirm post-command". It refuses a line on status 65 or an interrupt. After any
// other failure it has a harmless line checked. If that works, the check died on
// this line, which is refused. If not, the install is broken, and the line runs with
// a warning so that nobody is locked out.
package shellrc

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/sys/host"
)

// Shell is a shell that there is a hook for.
type Shell struct {
	// Name is the name of its program.
	Name string
	// Hook is the script that the shell has to load.
	Hook string
	// Loader is the line of a start-up file that loads it.
	Loader string

	startupFile func(host.Host) string
	// loginFile is set for a shell that does not read startupFile at login.
	loginFile func(host.Host) string
	// findsBinary is a command that fails if shellfirm is not on the shell's PATH.
	findsBinary string
}

var (
	//go:embed hook.bash
	bashHook string
	//go:embed hook.zsh
	zshHook string
	//go:embed hook.fish
	fishHook string
)

// All returns the supported shells.
func All() []Shell {
	return []Shell{{
		Name: "bash", Hook: bashHook, Loader: `eval "$(shellfirm init bash)"`, findsBinary: "type -P shellfirm",
		startupFile: func(h host.Host) string { return filepath.Join(h.Home(), ".bashrc") },
		loginFile:   bashLoginFile,
	}, {
		Name: "zsh", Hook: zshHook, Loader: `eval "$(shellfirm init zsh)"`, findsBinary: "whence -p shellfirm",
		startupFile: func(h host.Host) string { return filepath.Join(cmp.Or(h.Getenv("ZDOTDIR"), h.Home()), ".zshrc") },
	}, {
		Name: "fish", Hook: fishHook, Loader: "shellfirm init fish | source", findsBinary: "command --query shellfirm",
		startupFile: func(h host.Host) string {
			return filepath.Join(cmp.Or(h.Getenv("XDG_CONFIG_HOME"), filepath.Join(h.Home(), ".config")), "fish", "config.fish")
		},
	}}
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

// Names returns the names of the supported shells.
func Names() []string {
	var names []string
	for _, shell := range All() {
		names = append(names, shell.Name)
	}
	return names
}

// Installed returns the supported shells that are on the host's PATH.
func Installed(h host.Host) []Shell {
	return slices.DeleteFunc(All(), func(shell Shell) bool {
		_, err := h.LookPath(shell.Name)
		return err != nil
	})
}

// Named finds a shell by its name, in any letter case.
func Named(name string) (Shell, error) {
	for _, shell := range All() {
		if strings.EqualFold(shell.Name, name) {
			return shell, nil
		}
	}
	return Shell{}, fmt.Errorf("the shell %q is not supported: there are hooks for %s", name, strings.Join(Names(), ", "))
}
