package e2e

import (
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/shell"
)

// hookCase is a story that is told in each shell that it names.
type hookCase struct {
	name string
	// shells holds "bash", "trap" (bash's fallback), "zsh" and "fish". Empty means all.
	shells string
	// before and after are lines of the start-up file around the hook's.
	before, after string
	// refused is typed, challenged and refused, and none of it may run.
	refused string
	story   func(*session)
}

func TestBashHook(t *testing.T) { testHook(t, "bash", bashAs("bash"), hookCases()) }

// Without a line editor, bash gets the same fallback as bash 3.2.
func TestBashTrapHook(t *testing.T) { testHook(t, "trap", bashAs("bash", "--noediting"), hookCases()) }

func testHook(t *testing.T, kind string, sh hookedShell, cases []hookCase) {
	t.Helper()
	for _, c := range cases {
		if c.shells != "" && !slices.Contains(strings.Fields(c.shells), kind) {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := sh.start(t, c.before, c.after)
			if c.story != nil {
				c.story(s)
			} else {
				s.send(c.refused)
				s.refuse(escape)
				s.ran()
			}
			s.exit()
		})
	}
}

func hookCases() []hookCase { return slices.Concat(unmissableLines(), hookStories(), hookFailures()) }

func unmissableLines() []hookCase {
	const posix = "bash trap zsh"
	return []hookCase{
		{name: "plain", refused: risky + "\r"},
		{name: "Ctrl-J", refused: risky + "\n"},
		{name: "Ctrl-O", shells: "bash zsh", after: "bindkey -e 2>/dev/null", refused: risky + "\x0f"},
		{name: "mentions shellfirm", refused: risky + " && echo shellfirm\r"},
		{name: "list", refused: "git first; " + risky + "; git third\r"},
		{name: "pipeline", refused: "git first | " + risky + " | git third\r"},
		{name: "substitution", refused: "git first $(" + risky + ")\r"},
		{name: "subshell", refused: "(git first; " + risky + ")\r", shells: posix},
		{name: "subshell, then more", shells: "bash zsh", refused: "(" + risky + "); git third\r"},
		{name: "loop", shells: posix, refused: "while " + risky + "; do git body; done\r"},
		{name: "alias", after: "alias nuke='git reset'", refused: "nuke --hard\r"},
		{name: "alias of an alias", after: "alias g=git; alias nuke='g reset'", refused: "nuke --hard\r"},
		{name: "alias in a substitution", after: "alias nuke='git reset'", refused: "echo $(nuke --hard)\r"},
		{name: "leading space", shells: "bash trap", before: "HISTCONTROL=ignoreboth", refused: " " + risky + "\r"},
		{name: "leading space", shells: "zsh", before: "setopt hist_ignore_space", refused: " " + risky + "\r"},
		{name: "leading space", shells: "fish", refused: " " + risky + "\r"},
		{name: "shared history", shells: "bash trap", before: "PROMPT_COMMAND='history -a; history -n'", refused: risky + "\r"},
		{name: "no history", shells: "bash trap", before: "set +o history; HISTSIZE=0", refused: risky + "\r"},
		{name: "strict options", shells: posix, before: "set -u -o pipefail", refused: risky + "\r"},
		{name: "paste", shells: "bash zsh fish", refused: paste("git first\n"+risky+"\ngit third") + "\r"},
		{name: "backslash", refused: "git reset \\\r--hard\r"},
		{name: "open quote", refused: "git first 'a\rb'; " + risky + "\r"},
		{name: "block", shells: posix, refused: "for i in 1; do\rgit first\r" + risky + "; done\r"},
		{name: "block", shells: "fish", refused: "for i in 1\rgit first\r" + risky + "\rend\r"},
		{name: "vi insert", shells: "bash zsh", after: "set -o vi", refused: risky + "\r"},
		{name: "vi normal", shells: "bash zsh", after: "set -o vi", refused: risky + escape + "0\r"},
		{name: "vi Ctrl-D", shells: "bash", after: "set -o vi", refused: risky + "\x04"},
		{name: "vi insert", shells: "fish", after: "fish_vi_key_bindings", refused: risky + "\r"},
		{name: "vi normal", shells: "fish", after: "fish_vi_key_bindings; bind -M insert -m default @ repaint", refused: risky + "@\r"},

		{name: "global alias", shells: "zsh", after: "alias -g HARD=--hard", refused: "git reset HARD\r"},
		{name: "short loop", shells: "zsh", refused: "for i (a b) " + risky + "\r"},
		{name: "short if", shells: "zsh", refused: "if [[ -n a ]] { " + risky + " }\r"},
		{name: "glob qualifier", shells: "zsh", refused: "echo /(e:'" + risky + "':)\r"},
		{name: "hash is a word", shells: "zsh", refused: "echo a # && " + risky + "\r"},
		{name: "own interrupt trap", shells: "zsh", after: "TRAPINT() { return 0 }", refused: risky + "\r"},
		{name: "odd options", shells: "zsh", before: "setopt ksh_arrays sh_word_split no_unset", refused: risky + "\r"},

		{name: "parentheses", shells: "fish", refused: "echo (" + risky + ")\r"},
		{name: "and", shells: "fish", refused: "git first; and not " + risky + "\r"},
		{name: "function as alias", shells: "fish", after: "function nuke; git reset $argv; end", refused: "nuke --hard\r"},
		{name: "abbreviation", shells: "fish", after: "abbr nuke '" + risky + "'", refused: "git first; nuke\r"},
		{name: "abbreviation on a later line", shells: "fish", after: "abbr nuke '" + risky + "'", refused: paste("git first\nnuke") + "\r"},
		{name: "abbreviation anywhere", shells: "fish", after: "abbr --position anywhere H -- --hard", refused: "git reset H\r"},
		{name: "computed abbreviation", shells: "fish", refused: "git reset h4rd\r",
			after: "function hard; echo --hard; end; abbr h --position anywhere --regex 'h.rd' --function hard"},
		{name: "Enter rebound", shells: "fish", after: `function mine; commandline -f execute; end; bind \r mine`, refused: risky + "\r"},
	}
}

func hookStories() []hookCase {
	const posix = "bash trap zsh"
	return []hookCase{
		{name: "a safe line is silent", story: func(s *session) {
			if shown := s.run("git status; echo '" + risky + "'"); strings.Contains(shown, "shellfirm") {
				s.t.Errorf("the hook spoke: %q", shown)
			}
			s.ran("status")
		}},
		{name: "a correct answer", story: answerOnce},
		{name: "loaded twice", shells: "bash trap", after: `eval "$(shellfirm init bash)"`, story: answerOnce},
		{name: "loaded twice", shells: "zsh", after: `eval "$(shellfirm init zsh)"`, story: answerOnce},
		{name: "loaded twice", shells: "fish", after: "shellfirm init fish | source", story: answerOnce},
		{name: "cancel, again and again", before: "export HISTCONTROL=ignoreboth", story: func(s *session) {
			for _, key := range []string{interrupt, escape, interrupt} {
				s.send(risky + "\r")
				s.refuse(key)
			}
			answerOnce(s)
		}},
		{name: "status and last argument", shells: posix, story: func(s *session) {
			s.send("sh -c 'exit 3' kept\r")
			s.expect("ready 3>")
			s.send("echo \"<$? $_>\"\r")
			s.expect("<3 kept>")
		}},
		{name: "statuses of a pipeline", shells: "bash zsh fish", story: func(s *session) {
			s.send("sh -c 'exit 3' | sh -c 'exit 4'\r")
			s.expect("ready 4>")
			s.send("echo is $pipestatus $PIPESTATUS\r")
			s.expect("is 3")
		}},
		{name: "history", shells: posix, story: func(s *session) {
			s.run("git one")
			s.run("git two")
			if listed := s.run("fc -l 1"); strings.Count(listed, "git one") != 1 || strings.Contains(listed, "shellfirm") {
				s.t.Errorf("the history is %q", listed)
			}
		}},
		{name: "bang bang", shells: posix, story: func(s *session) {
			s.send("git reset\r")
			s.expect("ready 0>")
			s.send("!! --hard\r")
			if s.cmd.Args[len(s.cmd.Args)-1] != "--noediting" && !strings.HasSuffix(s.cmd.Path, "zsh") {
				s.expect(risky) // bash offers the expanded line for a second Enter.
				s.send("\r")
			}
			s.refuse(escape)
			s.ran("reset")
		}},
		{name: "history search", shells: "bash zsh", after: "bindkey -e 2>/dev/null", story: func(s *session) {
			s.send(risky + "\r")
			s.solve()
			s.expect("ready 0>")
			s.send("\x12hard\r")
			s.refuse(escape)
			s.ran(riskyRun)
		}},
		{name: "an abandoned quote hides nothing", shells: "bash zsh", story: func(s *session) {
			s.send("echo 'open\r")
			s.expect("more> ")
			s.pressCtrlC()
			s.expect("ready ")
			s.send(risky + "\r")
			s.refuse(escape)
			s.ran()
		}},
		{name: "a failed history expansion hides nothing", shells: posix, story: func(s *session) {
			s.send("echo !nothing '\r")
			s.expect("event not found")
			s.send("\x15" + risky + "\r")
			s.refuse(escape)
			s.ran()
		}},
		{name: "a heredoc is text", shells: posix, story: func(s *session) {
			s.send("cat >/dev/null <<'EOF'\r" + risky + "\rEOF\r")
			s.ran()
		}},
		{name: "a comment is text", shells: "zsh", before: "setopt interactive_comments", story: func(s *session) {
			s.send("echo a # && " + risky + "\r")
			s.ran()
		}},
		{name: "a DEBUG trap goes on", shells: "bash trap", before: `trap 'heard=$BASH_COMMAND' DEBUG`, story: func(s *session) {
			s.send("echo \"<$heard>\"\r")
			s.expect(`<echo "<$heard>">`)
			s.expect("ready ")
			answerOnce(s)
		}},
		{name: "scripts are not checked", story: func(s *session) {
			s.box.Write("script", risky+"\n")
			s.run(s.cmd.Path + " script; source ./script")
			s.ran(riskyRun, riskyRun)
		}},
		{name: "a long line", shells: "bash zsh", story: func(s *session) {
			s.box.Write("line", ": "+strings.Repeat("x", 140_000)+"; "+risky+"\n") // Linux takes no argument this long.
			s.send("history -r line 2>/dev/null || print -rs -- \"$(<line)\"; echo $((6*7))\r")
			s.expect("42")
			s.expect("ready ")
			s.send("\x1b[A\r")
			s.refuse(escape)
			s.ran()
		}},
	}
}

// answerOnce passes a challenge, and expects no second one.
func answerOnce(s *session) {
	s.send(risky + "\r")
	s.expect("Command: " + risky)
	s.solve()
	s.expect("ready 0>")
	s.ran(riskyRun)
}

func hookFailures() []hookCase {
	return []hookCase{
		{name: "a missing binary", story: func(s *session) {
			s.run(`export PATH="$HOME/../bin"`)
			s.send(risky + "\r")
			s.expect("shellfirm: warning: not found on PATH")
			s.expect("ready 0>")
			s.ran(riskyRun)
		}},
		{name: "a crashing binary", story: func(s *session) {
			s.box.StandIn("shellfirm", "exit 2")
			s.run("hash -r")
			s.send(risky + "\r")
			s.expect("shellfirm: warning: the check failed with status 2")
			s.expect("ready 0>")
			s.ran(riskyRun)
		}},
		{name: "an interrupted check", shells: "bash trap zsh", story: func(s *session) {
			s.stallCheck()
			s.pressCtrlC()
			s.expect("ready ")
			s.ran()
		}},
		{name: "an interrupted check", shells: "fish", story: func(s *session) {
			s.stallCheck()
			s.pressCtrlC()
			s.expect("--hard") // fish goes back to editing the line.
			s.send("\x15")
			s.ran()
		}},
		{name: "broken settings", story: func(s *session) {
			s.box.Write("../.config/shellfirm/settings.yaml", "challenge: [\n")
			s.send(risky + "\r")
			s.match(`shellfirm: warning: \S+settings.yaml:\d`)
			s.refuse(escape)
			s.ran()
		}},
	}
}

// stallCheck types a line whose check never ends.
func (s *session) stallCheck() {
	s.box.StandIn("shellfirm", `case $(cat) in *hard*) exec sh -c 'echo waiting; read never </dev/tty'; esac`)
	s.run("hash -r")
	s.send(risky + "\r")
	s.expect("waiting")
}

func TestPreCommandChallengesALinePastTheLimit(t *testing.T) {
	cmd := sandbox.New(t).Command("shellfirm", "pre-command", "--stdin")
	cmd.Stdin = strings.NewReader(strings.Repeat("x", shell.MaxLineBytes+1))
	tm := startTerminal(t, cmd)
	tm.expect("past the limit")
	tm.expect("Esc to cancel")
	tm.send(escape)
	if code := tm.wait(); code != 65 {
		t.Errorf("exit code %d, want 65", code)
	}
}
