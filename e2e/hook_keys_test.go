package e2e

import (
	"os"
	"os/exec"
	"strings"
)

const settingsFile = "../.config/shellfirm/settings.yaml"

// inProject tells a story in a real repository that holds some unsaved work. rm is a stand-in.
func inProject(story func(*session)) func(*session) {
	return func(s *session) {
		s.must(os.Remove(s.box.Path("../../bin/git")))
		s.box.StandIn("rm", `echo "$*" >>"$HOME/ran"`)
		s.box.Files("kept/a")
		s.box.Git("init", "-q", "-b", "topic")
		s.box.Git("add", ".")
		s.box.Git("commit", "-qm", "First")
		s.box.Files("out/1", "out/2", "out/3", "out/4", "out/5", "out/6", "out/7", "src/a", "../far/a")
		s.run("hash -r")
		story(s)
	}
}

// presses types a line, and a key at its challenge.
func (s *session) presses(line, key string) {
	s.t.Helper()
	s.send(line + "\r")
	s.sum()
	s.send(key)
}

// cancels expects a challenge for a line.
func (s *session) cancels(line string) {
	s.t.Helper()
	s.send(line + "\r")
	s.expect("Esc to cancel")
	s.send(escape)
	s.expect("ready ")
}

// waives passes the challenge for a line with one of the keys that stop the asking.
func (s *session) waives(line, key string) {
	s.t.Helper()
	s.presses(line, key)
	s.expect("Answer to run the line")
	s.solve()
	s.expect("no longer asking")
	s.expect("ready 0>")
}

func (s *session) removed(want ...string) {
	s.t.Helper()
	s.run("true") // bash draws its prompt once more before it runs a line.
	if log, err := os.ReadFile(s.box.Path("../ran")); strings.TrimSpace(string(log)) != strings.Join(want, "\n") {
		s.t.Fatalf("rm was given %q (%v), want %q", log, err, want)
	}
}

func promptKeys() []hookCase {
	const editors = "bash zsh fish"
	return []hookCase{
		{name: "keys: cancel", story: func(s *session) {
			for _, keys := range []string{"n", "q", "no\r", "quit\r"} {
				s.presses(risky, keys)
				s.expect("ready ")
			}
			s.ran()
			if strings.Contains(s.output(), "not found") || strings.Contains(s.output(), "Unknown command") {
				s.t.Errorf("the rest of a word reached the shell:\n%s", s.output())
			}
		}},
		{name: "keys: list", story: inProject(func(s *session) {
			s.presses("rm -r out", "l")
			s.expect("  out/1\n  out/2\n  out/3\n  out/4\n  out/5\n  out/6\n  out/7\n")
			s.solve()
			s.expect("ready 0>")
			s.removed("-r out")
		})},
		{name: "keys: edit", shells: editors, story: func(s *session) {
			s.presses(risky, "e")
			s.expect("ready ")
			s.expect("--hard")
			s.send(strings.Repeat("\x7f", len("hard")) + "soft\r")
			s.expect("ready 0>")
			s.ran("reset --soft")
		}},
		{name: "keys: a line that is put back is checked again", shells: editors, story: func(s *session) {
			s.presses(risky, "e")
			s.expect("ready ")
			s.expect("--hard")
			s.cancels("")
			s.ran()
		}},
		{name: "keys: a cancelled line stays in the history", shells: editors, story: func(s *session) {
			s.run("git one; sleep 1") // fish 3 merges its history once in a second at most.
			s.cancels(risky + ` 'a\b'`)
			s.send("\x10")
			s.expect("--hard")
			s.send("\r")
			s.expect("Command: " + risky + ` 'a\b'`)
			s.sum()
			s.send(escape)
			s.expect("ready ")
			s.ran("one")
		}},
		{name: "keys: but not one that the shell leaves out", shells: "bash fish", before: "export HISTCONTROL=ignorespace", story: func(s *session) {
			s.run("sleep 1")
			s.cancels(" " + risky)
			if listed := s.run("history | cat"); strings.Contains(listed, risky) {
				s.t.Errorf("the history is %q", listed)
			}
		}},
		{name: "keys: an exception needs the answer", story: inProject(func(s *session) {
			s.presses("rm -r out", "p")
			s.sum()
			s.send("\r")
			s.expect("That is not the answer")
			s.send(escape)
			s.expect("ready ")
			if _, err := os.Stat(s.box.Path(settingsFile)); err == nil {
				s.t.Error("the settings were written")
			}
			s.removed()
		})},
		{name: "keys: this path", story: inProject(func(s *session) {
			s.waives("rm -r out", "p")
			if shown := s.run("rm -r ./out/"); !strings.Contains(shown, "shellfirm: saved") {
				s.t.Errorf("nothing was saved: %q", shown)
			}
			s.cancels("rm -r out src")
			s.run("shellfirm config exceptions --remove 1")
			s.cancels("rm -r out")
			s.removed("-r out", "-r ./out/")
		})},
		{name: "keys: this project", story: inProject(func(s *session) {
			s.waives("rm -r out", "r")
			s.run("rm -r src")
			s.cancels("rm -r ../far")
			s.removed("-r out", "-r src")
		})},
		{name: "keys: when nothing is lost", story: inProject(func(s *session) {
			s.waives("rm -r kept", "s")
			s.run("rm -r kept")
			s.cancels("rm -r src")
			s.removed("-r kept", "-r kept")
		})},
		{name: "keys: a loop asks once", shells: "bash trap zsh", story: loopAsksOnce("for i in 1 2; do\r" + risky + "\rgit next\rdone\r")},
		{name: "keys: so does one that starts on its first line", shells: "bash zsh", story: loopAsksOnce("for i in 1 2; do " + risky + "\rgit next\rdone\r")},
		{name: "keys: a loop asks once", shells: "fish", story: loopAsksOnce("for i in 1 2\r" + risky + "\rgit next\rend\r")},
		{name: "keys: a loop that an alias ends", shells: "bash", after: "alias end=done", refused: "for i in 1; do\r" + risky + "; end\r"},
		{name: "pause", story: inProject(func(s *session) {
			s.box.Write(settingsFile, "deny_patterns_ids: [git:reset]\n")
			s.run("shellfirm pause 15m")
			if shown := s.run("rm -r out"); !strings.Contains(shown, "shellfirm: saved") {
				s.t.Errorf("nothing was saved: %q", shown)
			}
			s.send(risky + "\r")
			s.expect("COMMAND DENIED")
			s.expect("ready ")
			if shown := s.run("env PATH=/nowhere " + s.program() + " status"); !strings.Contains(shown, "PAUSED for another") {
				s.t.Errorf("the status is %q", shown)
			}
			s.run("shellfirm resume")
			s.cancels("rm -r src")
			s.removed("-r out")
		})},
		{name: "pause: only this shell", shells: editors, story: func(s *session) {
			s.run("shellfirm pause")
			s.send(s.cmd.Path + "\r")
			s.run("true")
			s.cancels(risky)
			s.send("exit 5\r")
			s.expect("ready 5>")
			s.run(risky)
			s.ran(riskyRun)
		}},
		{name: "pause: it runs out", story: func(s *session) {
			s.run("shellfirm pause 1ms; sleep 0.01")
			s.cancels(risky)
			s.ran()
		}},
	}
}

func loopAsksOnce(typed string) func(*session) {
	return func(s *session) {
		s.send(typed)
		s.solve()
		s.expect("ready 0>")
		s.ran(riskyRun, "next", riskyRun, "next")
	}
}

// program returns the path of shellfirm.
func (s *session) program() string {
	s.t.Helper()
	program, err := exec.LookPath("shellfirm")
	s.must(err)
	return program
}
