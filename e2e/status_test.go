package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// newUser is a home with the program in go/bin, which is not on PATH.
type newUser struct {
	*sandbox.Sandbox
	t       *testing.T
	program string
}

// newUserOf gives the user only one shell, so that no other is started.
func newUserOf(t *testing.T, shell string) newUser {
	t.Helper()
	u := newUser{Sandbox: sandbox.New(t), t: t}
	u.program = u.Path("../go/bin/shellfirm")
	for _, name := range []string{"shellfirm", shell, "rm", "sleep", "mkdir", "uname"} {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Fatal(err)
		}
		if name != "shellfirm" {
			u.Link("../../bin/"+name, path)
		} else if out, err := u.Command("sh", "-c", `mkdir -p "${2%/*}" && { ln "$1" "$2" || cp "$1" "$2"; }`, "sh", path, u.program).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	u.Setenv("PATH", u.Path("../../bin"))
	u.Setenv("skip_global_compinit", "1")
	return u
}

func (u newUser) run(args ...string) (output string, ok bool) {
	out, err := u.Command(u.program, args...).CombinedOutput()
	return string(out), err == nil
}

func (u newUser) isProtected() {
	u.t.Helper()
	if out, ok := u.run("status", "--exit-code"); !ok || !strings.HasPrefix(out, "Protected: ") {
		u.t.Errorf("status failed:\n%s", out)
	}
}

// statusCase is a start-up file with one fault. In its lines, LOADER loads the hook and ONPATH finds the program.
type statusCase struct {
	name, shells    string
	lines           []string
	profile, zshenv string
	problem         string
}

func statusCases() []statusCase {
	return []statusCase{
		{name: "no hook", lines: []string{"ONPATH"}, problem: `the hook is not installed\n +fix: run "shellfirm init`},
		{name: "not on PATH", lines: []string{"LOADER"}, problem: `a new shell does not have \S+/go/bin on its PATH`},
		{name: "not on PATH, with a test for that", lines: []string{"command -v shellfirm && LOADER"}, problem: `does not have \S+/go/bin on its PATH`},
		{name: "PATH comes too late", lines: []string{"LOADER", "ONPATH"}, problem: `on its PATH only after the hook's line, \S+:1\n`},
		{name: "PATH is reset", lines: []string{"ONPATH", "LOADER", `export PATH="$HOME/../bin"`}, problem: `does not have \S+ on its PATH afterwards`},
		{name: "another comes first", lines: []string{`export PATH="$HOME/old:$PATH"`, "LOADER"}, problem: `finds \S+/old/shellfirm first on its PATH`},
		{name: "returns early", lines: []string{"ONPATH", "return", "LOADER"}, problem: `does not reach the hook's line, \S+:3; line 2 `},
		{name: "execs", lines: []string{"ONPATH", "exec sleep 0", "LOADER"}, problem: `replaces itself .*: (its last command is "(exec )?sleep"|line 2 has an exec)`},
		{name: "hangs", lines: []string{"ONPATH", "LOADER", "sleep 100"}, problem: `a new shell hangs: .* its last command is "sleep"`},
		{name: "CRLF", shells: "bash zsh", lines: []string{"ONPATH\r", "LOADER\r"}, problem: `has CRLF line ends`},
		{name: "ZDOTDIR moves", shells: "zsh", lines: []string{"ONPATH", "LOADER"}, zshenv: "ZDOTDIR=~/z", problem: `the hook is not installed`},
		{name: "no eval", shells: "bash zsh", lines: []string{"ONPATH", "hook=$(shellfirm init bash)"}, problem: `:2 prints a hook, but does not load it`},
		{name: "Enter is rebound", shells: "bash", lines: []string{"ONPATH", "LOADER", `bind '"\C-m": accept-line'`}, problem: `something rebinds Enter`},
		{name: "Enter is rebound at the prompt", shells: "bash", problem: `something rebinds Enter`,
			lines: []string{"ONPATH", "LOADER", `keys() { bind '"\C-m": accept-line'; }; PROMPT_COMMAND=keys`}},
		{name: "Enter is rebound at the prompt", shells: "fish", problem: `something rebinds Enter`,
			lines: []string{"ONPATH", "LOADER", `function keys --on-event fish_prompt; bind \r execute; bind \n execute; end`}},
		{name: "preexec is replaced", shells: "zsh", lines: []string{"ONPATH", "LOADER", "preexec_functions=()"}, problem: `replaces preexec_functions`},
		{name: "the profile does not read .bashrc", shells: "bash", lines: []string{"ONPATH", "LOADER"}, profile: "true",
			problem: `a login shell .* does not read \S+/.bashrc`},
		{name: "the profile sets PATH too late", shells: "bash", lines: []string{"LOADER"}, profile: `. ~/.bashrc; PATH=$PATH:~/go/bin`,
			problem: `does not have \S+/go/bin on its PATH`},

		{name: "no line editor", shells: "bash", lines: []string{"set +o emacs", "ONPATH", "LOADER"}},
		{name: "vi keys", shells: "bash zsh", lines: []string{"set -o vi", "ONPATH", "LOADER"}},
		{name: "asks a question", shells: "bash zsh", lines: []string{"read -r answer", "ONPATH", "LOADER"}},
		{name: "starts tmux", lines: []string{`test -n "$TMUX" || exec tmux`, "ONPATH", "LOADER"}},
		{name: "writes history at once", shells: "bash", lines: []string{"PROMPT_COMMAND='history -a'", "ONPATH", "LOADER"}},
		{name: "writes history at once", shells: "zsh", lines: []string{"HISTFILE=~/.history SAVEHIST=9; setopt share_history", "ONPATH", "LOADER"}},
	}
}

func TestBashStatus(t *testing.T) { testStatus(t, bashAs("bash")) }

func testStatus(t *testing.T, sh hookedShell) {
	t.Helper()
	shell := sh.command[0]
	for _, c := range statusCases() {
		if c.shells != "" && !slices.Contains(strings.Fields(c.shells), shell) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			u := newUserOf(t, shell)
			u.Link("../old/shellfirm", "/bin/sh")
			u.Write("../.bash_profile", cmp.Or(c.profile, ". ~/.bashrc")+"\n")
			u.Write("../.zshenv", c.zshenv)
			text := strings.NewReplacer("LOADER", sh.loader, "ONPATH", `export PATH="$PATH:$HOME/go/bin"`).Replace(strings.Join(c.lines, "\n"))
			u.Write("../"+sh.startupFile, text+"\n")
			if c.problem == "" {
				u.isProtected()
			} else if out, ok := u.run("status", "--exit-code"); ok || !regexp.MustCompile(`(?s)^NOT .*\nProblems:\n  - [^\n]*`+c.problem).MatchString(out) {
				t.Errorf("want the problem %q in:\n%s", c.problem, out)
			} else if u.applyFix(out) {
				u.isProtected()
			}
			u.hasNoTraceOfTheProbe()
		})
	}
}

// applyFix follows a fix that gives a line and its place, and reports whether there was one.
func (u newUser) applyFix(status string) bool {
	fix := regexp.MustCompile(`(?:put this line (?:above (\S+):(\d+)|at the end of (\S+))|end (\S+) with): (.*)`).FindStringSubmatch(status)
	if fix == nil {
		return false
	}
	file := cmp.Or(fix[1], fix[3], fix[4])
	text, err := os.ReadFile(file)
	if err != nil {
		u.t.Fatal(err)
	}
	lines := strings.Split(string(text), "\n")
	at, err := strconv.Atoi(fix[2])
	if err != nil {
		at = len(lines)
	}
	u.Write(file, strings.Join(slices.Insert(lines, at-1, fix[5]), "\n"))
	return true
}

func (u newUser) hasNoTraceOfTheProbe() {
	u.t.Helper()
	err := filepath.WalkDir(u.Host.Home(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || path == u.program {
			return err
		}
		text, err := os.ReadFile(path)
		if regexp.MustCompile(`probe|ended|HISTFILE=/dev|unset HISTFILE`).Match(text) || strings.Contains(path, "/undo-") || entry.Name() == "audit.log" {
			u.t.Errorf("%s holds %q", path, text)
		}
		return err
	})
	if err != nil {
		u.t.Error(err)
	}
}

// The system's profile may reset PATH, and a login does not inherit it.
func TestStatusNamesThePathOfALoginShell(t *testing.T) {
	for profile, problem := range map[string]string{
		". ~/.bashrc":                      `does not have \S+/go/bin on its PATH\n +fix: put this line above \S+/.bashrc:3: `,
		". ~/.bashrc; PATH=$PATH:~/go/bin": `gets \S+/go/bin on its PATH only after the hook's line`,
	} {
		u := newUserOf(t, "bash")
		u.Setenv("PATH", u.Host.Getenv("PATH")+":"+filepath.Dir(u.program))
		u.Write("../.profile", profile+"\n")
		const released = "\n# Added by shellfirm init\neval \"$(shellfirm init bash)\"\n"
		u.Write("../.bashrc", released)
		out, ok := u.run("status")
		if !ok || !regexp.MustCompile(`a login shell \(.*\) `+problem).MatchString(out) || strings.Contains(out, ".profile") {
			t.Errorf("with %q:\n%s", profile, out)
		}
		u.run("init")
		u.isProtected()
	}
}

func TestStatusKnowsTheShellThatRunsIt(t *testing.T) {
	u := newUserOf(t, "bash")
	u.Setenv("TERM", "xterm")
	u.Setenv("SHELLFIRM_SHELL", "outer:1")
	u.Write("../.bashrc", bashAs().prompt+"\n")
	s := &session{startTerminal(t, u.Command("bash")), u.Sandbox}
	for _, step := range []struct{ line, shows string }{
		{"~/go/bin/shellfirm init", "This takes effect in new shells"},
		{"~/go/bin/shellfirm status", `this shell was opened before "shellfirm init"`},
		{"exec bash", "\n"},
		{"shellfirm status", "No problems found"},
		{"shellfirm pause; shellfirm status", `fix: run "shellfirm resume"`},
	} {
		s.expect("ready ")
		s.send(step.line + "\r")
		s.expect(step.shows)
	}
	s.expect("ready ")
	s.exit()
}

func TestStatusRunsEachAgentsHook(t *testing.T) {
	u := newUserOf(t, "bash")
	u.run("init")
	list, _ := u.run("connect")
	for line := range strings.Lines(list) {
		u.run("connect", strings.Fields(line)[0])
	}
	out, _ := u.run("status")
	verdict, _, _ := strings.Cut(out, "\n")
	for line := range strings.Lines(list) {
		// Zed has no hook, and Codex runs none until it is trusted.
		if name := strings.Fields(line)[0]; strings.Contains(verdict, name) == (name == "zed" || name == "codex") {
			t.Errorf("%s is wrong in:\n%s", name, out)
		}
	}
	u.hasNoTraceOfTheProbe()

	if err := os.Chmod(u.Path("../Documents/Cline/Hooks/PreToolUse"), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, _ := u.run("status"); !strings.Contains(out, "cline: its hook did not refuse the probe") {
		t.Errorf("a hook that cannot run passes:\n%s", out)
	}
}
