package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// elsewhere runs the program as another terminal would.
func (s *session) elsewhere(args ...string) {
	s.t.Helper()
	if out, err := s.box.Command("shellfirm", args...).CombinedOutput(); err != nil {
		s.t.Fatalf("%q: %v\n%s", args, err, out)
	}
}

// init installs the hook. It starts the other shells too, whose prompts may run git.
func (s *session) init() {
	s.t.Helper()
	s.elsewhere("init")
	s.box.Write("../ran", "")
}

func (s *session) runsInSilence(line string) {
	s.t.Helper()
	if shown := s.run(line); strings.Contains(shown, "shellfirm") {
		s.t.Errorf("the hook spoke: %q", shown)
	}
}

func (s *session) shellName() string { return filepath.Base(s.cmd.Path) }

func uninstallStories() []hookCase {
	return []hookCase{
		{name: "uninstall: an open shell stops, and init starts it again", story: func(s *session) {
			s.elsewhere("uninstall")
			s.runsInSilence(risky)
			s.ran(riskyRun)
			s.init()
			answerOnce(s)
		}},
		{name: "uninstall: the program is deleted before the next line", story: func(s *session) {
			s.run(`export PATH="$HOME/../bin"`)
			s.elsewhere("uninstall")
			s.runsInSilence(risky)
			s.ran(riskyRun)
		}},
		{name: "uninstall: a shell that loads the hook later checks", story: func(s *session) {
			s.elsewhere("uninstall") // It leaves the test's line, which has no marker.
			s.send("exec " + strings.Join(s.cmd.Args, " ") + "\r")
			s.expect("ready ")
			s.run("true")
			answerOnce(s)
		}},
		{name: "uninstall: init stops only the kind that it removed", story: func(s *session) {
			other := map[string]string{"bash": ".zshrc", "zsh": ".bashrc", "fish": ".bashrc"}[s.shellName()]
			kind := strings.TrimSuffix(other[1:], "rc")
			s.box.Write("../"+other, "# Added by shellfirm init\neval \"$(shellfirm init "+kind+")\"\n")
			s.elsewhere("init", "--uninstall")
			s.send(risky + "\r")
			s.refuse(escape)

			for _, file := range []string{".bashrc", ".zshrc", ".config/fish/config.fish"} {
				s.box.Write("../"+file, "")
			}
			s.init()
			s.elsewhere("init", s.shellName(), "--uninstall")
			s.runsInSilence(risky)
			s.ran(riskyRun)
		}},
		{name: "uninstall: !! takes one Enter again", shells: "bash", story: func(s *session) {
			s.run("git one")
			s.elsewhere("uninstall")
			s.send("!!\r")
			s.expect("has-run\n")
			s.ran("one", "one")
		}},
	}
}

// testReleasedHook uninstalls under a shell that loaded the hook of the first release.
func testReleasedHook(t *testing.T, sh hookedShell) {
	t.Helper()
	hook, err := os.ReadFile(filepath.Join("released", "hook."+sh.command[0]))
	if err != nil {
		t.Fatal(err)
	}
	sh.loader = string(hook)
	s := sh.start(t, "", "")
	s.send(risky + "\r")
	s.refuse(escape)
	s.elsewhere("uninstall")
	s.runsInSilence(risky)
	s.ran(riskyRun)
	s.exit()
}
