//go:build integration

package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

func zsh() hookedShell {
	return hookedShell{[]string{"zsh"}, ".zshrc", `PS1='ready %?> ' PS2='more> '`, `eval "$(shellfirm init zsh)"`}
}

func fish() hookedShell {
	return hookedShell{[]string{"fish"}, ".config/fish/config.fish",
		`set fish_greeting; set fish_autosuggestion_enabled 0; function fish_prompt; echo -n "ready $status> "; end`,
		"shellfirm init fish | source"}
}

func TestZshHook(t *testing.T)  { testHook(t, "zsh", zsh(), hookCases()) }
func TestFishHook(t *testing.T) { testHook(t, "fish", fish(), hookCases()) }

func TestReleasedZshHook(t *testing.T)  { testReleasedHook(t, zsh()) }
func TestReleasedFishHook(t *testing.T) { testReleasedHook(t, fish()) }

func TestZshStatus(t *testing.T)  { testStatus(t, zsh()) }
func TestFishStatus(t *testing.T) { testStatus(t, fish()) }

func TestStatusFollowsBashIntoAnotherShell(t *testing.T) {
	box := sandbox.New(t)
	box.Write("../.bashrc", "exec fish\n")
	out, err := box.Command("shellfirm", "status").Output()
	if !regexp.MustCompile(`(?s)bash: +replaces itself with fish\n.*Problems:\n  - fish: the hook is not installed`).Match(out) {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestBashHookPassesShellcheck(t *testing.T) {
	if out, err := exec.Command("shellcheck", filepath.Join("..", "internal", "setup", "shellrc", "hook.bash")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// starshipConfig makes starship show the prompt that the tests wait for.
const starshipConfig = `printf '%s\n' 'format = "ready $status> "' '[status]' 'disabled = false' 'format = "$status"' \
	'success_symbol = "ok"' > ~/starship.toml; export STARSHIP_CONFIG="$HOME/starship.toml"; `

// TestHookBesideOthers loads each plugin before the hook, and after it.
func TestHookBesideOthers(t *testing.T) {
	for _, c := range []struct {
		name, kind string
		shell      hookedShell
		load       string
	}{
		{"zsh-autosuggestions", "zsh", zsh(), "source /usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh || exit"},
		{"zsh-syntax-highlighting", "zsh", zsh(), "source /usr/share/zsh-syntax-highlighting/zsh-syntax-highlighting.zsh || exit"},
		{"starship in bash", "bash", bashAs("bash"), `eval "$(starship init bash || echo exit)"`},
		{"starship beside the trap", "trap", bashAs("bash", "--noediting"), `eval "$(starship init bash || echo exit)"`},
		{"starship in zsh", "zsh", zsh(), `eval "$(starship init zsh || echo exit)"`},
		{"starship in fish", "fish", fish(), "starship init fish | source; enable_transience; or exec false"},
	} {
		load := starshipConfig + c.load
		story := func(s *session) {
			s.send("sh -c 'exit 3'\r")
			s.expect("ready 3>")
			s.send("git first 'a\rb'; " + risky + "\r")
			s.refuse(escape)
			answerOnce(s)
		}
		t.Run(c.name, func(t *testing.T) {
			testHook(t, c.kind, c.shell, []hookCase{{name: "before", before: load, story: story}, {name: "after", after: load, story: story}})
		})
	}
}

func TestInitAndUninstallFindAMovedZshrc(t *testing.T) {
	u := newUserOf(t, "zsh")
	u.run("init")
	u.Write("../.zshenv", "ZDOTDIR=~/z\n")
	u.run("init")
	u.isProtected()
	out, ok := u.run("uninstall")
	for _, file := range []string{"../.zshrc", "../z/.zshrc"} {
		if !ok || !strings.Contains(out, "removed the hook from "+u.Path(file)) || host.Exists(u.Path(file)) {
			t.Errorf("%s is left after:\n%s", file, out)
		}
	}
}
