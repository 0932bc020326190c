package e2e

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// measures types a removal, refuses it, and checks the count in its banner.
func (s *session) measures(line, want string) {
	s.t.Helper()
	s.send(line + "\r")
	if shown := s.expect("Esc to cancel"); !strings.Contains(shown, want) || strings.Contains(shown, "Assumes") {
		s.t.Errorf("the banner for %s lacks %q: %q", line, want, shown)
	}
	s.send(escape)
	s.expect("ready ")
}

// withFiles tells a story among a few files, with a stand-in for rm.
func withFiles(story func(*session)) func(*session) {
	return func(s *session) {
		s.box.Files("src/a", "src/b", "src/.env", "src/deep/er/a", "../far/away/one")
		s.box.StandIn("rm", "")
		s.run("hash -r")
		story(s)
	}
}

func measured(line, want string) func(*session) {
	return withFiles(func(s *session) { s.measures(line, want) })
}

func (s *session) auditLog() string {
	s.t.Helper()
	log, err := os.ReadFile(s.box.Path("../.config/shellfirm/audit.log"))
	s.must(err)
	return string(log)
}

func shellState() []hookCase {
	const posix = "bash trap zsh"
	variable := withFiles(func(s *session) {
		s.measures(`rm -r ./"$D"/*`, "~3 files")
		s.measures(`rm -r ./$D/deep $PWD/$D/a`, "~2 files")
		if log := s.auditLog(); strings.Contains(log, "src") || !strings.Contains(log, `"count":3`) {
			s.t.Errorf("the log is %s", log)
		}
	})
	return []hookCase{
		{name: "state: a variable", shells: posix, before: "D=src; set -u", story: variable},
		{name: "state: a variable", shells: "fish", before: "set -g D src", story: variable},
		{name: "state: a list", shells: posix, before: "L=(src/a src/deep)", story: measured(`rm -r -- "${L[@]}" "${L[@]}"`, "~2 files")},
		{name: "state: a list", shells: "fish", before: "set -g L src/a src/deep", story: measured(`rm -r -- $L $L`, "~2 files")},
		{name: "state: a function", shells: posix, before: `inner() { rm -r "$1"; }; tidy() { inner "$@"; }`, story: measured("tidy src", "~4 files")},
		{name: "state: a function", shells: "fish", before: "function inner; rm -r $argv[1]; end; function tidy; true; inner $argv[1]; end", story: measured("tidy src", "~4 files")},
		{name: "state: only named variables are sent", before: "eval 'NAMED=shown OTHER=hidden' || eval 'set -g NAMED shown; set -g OTHER hidden'", story: func(s *session) {
			s.box.StandIn("shellfirm", `cat >>"$HOME/sent"`)
			s.run("hash -r")
			s.run("true $NAMED OTHER")
			if sent, err := os.ReadFile(s.box.Path("../sent")); !strings.Contains(string(sent), "NAMED=shown") || strings.Contains(string(sent), "hidden") {
				s.t.Errorf("the hook sent %q, %v", sent, err)
			}
		}},
		{name: "state: an unexported value stays out of the log", before: "eval 'V=quokka' || eval 'set -g V quokka'", story: withFiles(func(s *session) {
			s.box.Files("quokka/a", "quokka/.env")
			s.box.StandIn("psql", "")
			lines := []string{`rm -r ./$V`, `cd ./$V; rm -r ./*`, `rm ./$V/.env`, `psql -c "DROP TABLE $V"`, `sh -c "rm -r ./$V"`, risky + ` $V`}
			for _, line := range lines {
				s.send(line + "\r")
				s.expect("Esc to cancel")
				s.send(escape)
				s.expect("ready ")
			}
			// The count shows that the value did reach the check.
			if log := s.auditLog(); strings.Contains(log, "quokka") || !strings.Contains(log, `"count":2`) || strings.Count(log, "\n") < len(lines) {
				s.t.Errorf("the log is %s", log)
			}
		})},
		{name: "state: dotglob", shells: "bash trap", after: "shopt -s dotglob", story: measured("rm -r src/*", "~4 files")},
		{name: "state: a new shell's flags", shells: "bash", story: measured("bash -O dotglob -c 'rm -r src/*'", "~4 files")},
		{name: "state: globstar", shells: "bash trap", after: "shopt -s globstar nocaseglob", story: measured("rm -r src/**/[A]", "~2 files")},
		{name: "state: extended_glob", shells: "zsh", after: "setopt extended_glob glob_dots no_case_glob", story: measured("rm -r src/^A", "~3 files")},
		{name: "state: CDPATH", shells: "bash trap", after: "CDPATH=~/far", story: measured("cd away; rm -r ./*", "~1 file")},
		{name: "state: CDPATH", shells: "zsh", after: "cdpath=(~/far)", story: measured("cd away; rm -r ./*", "~1 file")},
		{name: "state: CDPATH", shells: "fish", after: "set -g CDPATH . ~/far", story: measured("cd away; rm -r ./*", "~1 file")},
		{name: "state: history", shells: "bash", after: "shopt -u histverify", story: withFiles(func(s *session) {
			s.send("echo src\r")
			s.expect("ready 0>")
			s.send("rm -r !$\r")
			if shown := s.expect("rm -r src"); strings.Contains(shown, banner) {
				s.t.Errorf("the line was challenged before it was expanded: %q", shown)
			}
			s.measures("", "~4 files")
		})},
		{name: "state: a quoted bang is checked", shells: "bash", refused: risky + `; echo '!$' "a!" \!b` + "\r"},
	}
}

func dyingChecks() []hookCase {
	// wrap puts a script in front of the real program.
	wrap := func(s *session, script string) {
		s.box.StandIn("shellfirm", script+"\nexec '"+s.program()+`' "$@"`)
		s.run("hash -r")
	}
	return []hookCase{
		{name: "death: killed at the challenge", story: func(s *session) {
			wrap(s, `echo $$ >"$HOME/pid"`)
			s.send(risky + "\r")
			s.sum()
			text, err := os.ReadFile(s.box.Path("../pid"))
			s.must(err)
			pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
			s.must(err)
			s.must(syscall.Kill(pid, syscall.SIGKILL))
			s.expect("died with status 137")
			s.expect("ready ")
			s.ran()
			if log := s.auditLog(); !strings.Contains(log, `"Cancelled"`) || !strings.Contains(log, "git:reset") {
				s.t.Errorf("the log is %s", log)
			}
			if modes := s.run("stty -a"); strings.Contains(modes, "-isig") || strings.Contains(modes, "-icanon") {
				s.t.Errorf("the terminal is left as %s", modes)
			}
		}},
		{name: "death: a crash on one line", story: func(s *session) {
			wrap(s, `cat >"$HOME/in"; exec <"$HOME/in"; case $* in *--died*) ;; *) grep -q -e --hard "$HOME/in" && exit 2; esac`)
			s.send(risky + "\r")
			s.expect("died with status 2")
			s.expect("ready ")
			s.ran()
			if log := s.auditLog(); !strings.Contains(log, "died with status 2") {
				s.t.Errorf("the log is %s", log)
			}
		}},
		{name: "death: too little memory to start", story: func(s *session) {
			wrap(s, "exit 2")
			s.run("git before") // With no limit in the shell, this is a broken install.
			s.run("ulimit -v 8000000")
			for _, outcome := range []string{"enter the line again", "runs unchecked"} {
				s.send(risky + "\r")
				s.expect(outcome)
				s.expect("ready ")
			}
			s.box.StandIn("shellfirm", "cat >/dev/null")
			s.ran("before", riskyRun)
		}},
		{name: "death: killed on every line", story: func(s *session) {
			wrap(s, "kill -KILL $$")
			s.send(risky + "\r")
			s.expect("runs unchecked")
			s.expect("ready 0>")
			s.ran(riskyRun)
		}},
	}
}

// rustPlugins has stand-ins with the names and the calls of the Rust shellfirm's plugins.
func rustPlugins() []hookCase {
	var cases []hookCase
	for _, plugin := range []struct{ name, shell, text string }{
		{"preexec", "zsh", `shellfirm-pre-command() { shellfirm pre-command -c "$1" }; preexec_functions+=(shellfirm-pre-command)`},
		{"widget", "zsh", `shellfirm-pre-command() { shellfirm pre-command -c "$BUFFER"; zle .accept-line }; zle -N accept-line shellfirm-pre-command`},
		{"event", "fish", `function checkShellFirm --on-event fish_preexec; shellfirm pre-command -c "$argv"; end`},
		{"key", "fish", `function pre_exec; shellfirm pre-command -c (commandline); commandline -f execute; end; bind \r pre_exec`},
	} {
		story := func(s *session) {
			s.send(risky + "\r")
			s.refuse(escape)
			answerOnce(s)
		}
		cases = append(cases,
			hookCase{name: "plugin: " + plugin.name + " first", shells: plugin.shell, before: plugin.text, story: story},
			hookCase{name: "plugin: " + plugin.name + " last", shells: plugin.shell, after: plugin.text, story: story})
	}
	return cases
}
