// Package shellrc holds the hooks that send each line of an interactive shell
// to "shellfirm pre-command", and puts them in the shells' start-up files.
//
// A hook decides nothing. It runs a line on status 0, and on 10, after which it calls
// "shellfirm post-command". It refuses a line on status 65 or an interrupt. After any
// other failure it has a harmless line checked. If that works, the check died on
// this line, which is refused. If not, the install is broken, and the line runs with
// a warning so that nobody is locked out. It starts no process for a blank line, or after an uninstall.
//
// Loading a hook twice is harmless, and a shell that runs a script is not affected.
// The line and its variables go through a pipe, which keeps them out of ps and clear
// of the kernel's limit on arguments. Each script says what its shell hides from it.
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
	// ownFile is a word that expands to startupFile, for a shell in which an earlier file can move that.
	ownFile string
	// loginFile is set for a shell that does not read startupFile at login.
	loginFile func(host.Host) string
	// appendPath and prependPath are commands with a %s for a folder, in which special lists what needs a backslash.
	appendPath, prependPath, special string

	// questions is a script that prints the shell's [facts].
	questions string
	// tracing starts the shell so that it prints each command, and typing so that it reads keys.
	tracing, typing start
	// forgetHistory is typed before the probe. Like the probe, it follows a space.
	forgetHistory string
	// bypass says what takes a loaded hook out of the way.
	bypass string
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
func All() []Shell { return []Shell{bash(), zsh(), fish()} }

func bash() Shell {
	return Shell{
		Name: "bash", Hook: bashHook, Loader: `eval "$(shellfirm init bash)"`,
		startupFile: func(h host.Host) string { return filepath.Join(h.Home(), ".bashrc") },
		loginFile:   bashLoginFile,
		appendPath:  `export PATH="$PATH:%s"`, prependPath: `export PATH="%s:$PATH"`, special: "\\\"$`",
		questions: `printf 'shellfirm:%s\n' "found=$(type -P shellfirm)" "hook=$(declare -F __shellfirm_allows)" ` +
			`"edits=$([[ -o emacs || -o vi ]] && echo yes)"`,
		tracing:       start{args: []string{"-x"}},
		forgetHistory: "HISTFILE=/dev/null",
		bypass:        "something rebinds Enter, switches line editing off or replaces PROMPT_COMMAND",
	}
}

func zsh() Shell {
	return Shell{
		Name: "zsh", Hook: zshHook, Loader: `eval "$(shellfirm init zsh)"`,
		startupFile: func(h host.Host) string { return filepath.Join(cmp.Or(h.Getenv("ZDOTDIR"), h.Home()), ".zshrc") },
		appendPath:  bash().appendPath, prependPath: bash().prependPath, special: bash().special,
		questions: `printf 'shellfirm:%s\n' "found=$(whence -p shellfirm)" "hook=${functions[__shellfirm_preexec]:+yes}"`,
		ownFile:   `"${ZDOTDIR:-$HOME}/.zshrc"`,
		tracing:   start{args: []string{"-x"}},
		// It may write a line to the history before it runs that.
		typing:        start{args: []string{"-o", "hist_ignore_space"}},
		forgetHistory: "unset HISTFILE",
		bypass:        "something replaces preexec_functions",
	}
}

func fish() Shell {
	return Shell{
		Name: "fish", Hook: fishHook, Loader: "shellfirm init fish | source",
		startupFile: func(h host.Host) string {
			return filepath.Join(cmp.Or(h.Getenv("XDG_CONFIG_HOME"), filepath.Join(h.Home(), ".config")), "fish", "config.fish")
		},
		appendPath: `set -gx PATH $PATH "%s"`, prependPath: `set -gx PATH "%s" $PATH`, special: `\"$`,
		questions: `printf 'shellfirm:%s\n' found=(command --search shellfirm) hook=(functions --query __shellfirm_enter; and echo yes) edits=yes`,
		tracing:   start{env: []string{"fish_trace=1"}},
		// It reads keys only from a terminal. The variables keep it from waiting for that
		// terminal's answers, and from starting to build completions that it could not finish.
		typing: start{
			args: []string{"--private", "--init-command", "echo shellfirm:ready"}, ready: "shellfirm:ready",
			env: []string{"fish_features=no-query-term", "FISH_UNIT_TESTS_RUNNING=1"},
		},
		bypass: "something rebinds Enter",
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
	return filepath.Join(h.Home(), ".profile")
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
