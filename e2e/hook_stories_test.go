package e2e

import "strings"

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
		{name: "an abandoned quote hides nothing", shells: "bash zsh", story: abandonQuote},
		{name: "nor with a read-only PROMPT_COMMAND", shells: "bash", before: "readonly PROMPT_COMMAND=:", story: abandonQuote},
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
		{name: "bash-preexec first", shells: "bash trap", before: preexecStandIn, story: announcedOnce},
		{name: "bash-preexec last", shells: "bash trap", after: preexecStandIn, story: announcedOnce},
		{name: "an exported PROMPT_COMMAND", shells: "bash trap", before: "export PROMPT_COMMAND=:", story: func(s *session) {
			if shown := s.run("bash --norc -i </dev/null"); strings.Contains(shown, "shellfirm") {
				s.t.Errorf("a shell without the hook showed %q", shown)
			}
		}},
		{name: "tracing leaves out the check", shells: "bash zsh", story: func(s *session) {
			s.run("set -x")
			if shown := s.run("git one"); strings.Contains(shown, "pre-command") {
				s.t.Errorf("the trace is %q", shown)
			}
			s.send("echo \"<${-//[^x]}>\"\r")
			s.expect("<x>")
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

// preexecStandIn has the names of bash-preexec, and its way of taking whatever
// runs first after a prompt for the typed line.
const preexecStandIn = `__bp_precmd_invoke_cmd() { for f in "${precmd_functions[@]}"; do "$f"; done; }
__bp_preexec_invoke_exec() { if [[ $armed ]]; then armed=; echo "announced <$BASH_COMMAND>"; fi; }
trap '__bp_preexec_invoke_exec "$_"' DEBUG
PROMPT_COMMAND+=$'\n__bp_precmd_invoke_cmd\narmed=1'`

func announcedOnce(s *session) {
	for _, line := range []string{"git one", "git two"} {
		if shown := s.run(line); strings.Count(shown, "announced") != 1 || !strings.Contains(shown, "<"+line+">") {
			s.t.Errorf("%q showed %q", line, shown)
		}
	}
	s.send(risky + "\r")
	s.refuse(escape)
	s.ran("one", "two")
}

func abandonQuote(s *session) {
	s.send("echo 'open\r")
	s.expect("more> ")
	s.pressCtrlC()
	s.expect("ready ")
	s.send(risky + "\r")
	s.refuse(escape)
	s.ran()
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
			s.expect("Type yes to continue") // The file may have held a ban.
			s.send(escape)
			s.expect("ready ")
			s.ran()
		}},
	}
}

// stallCheck types a line whose check never ends.
func (s *session) stallCheck() {
	s.box.StandIn("shellfirm", `case $(cat) in *hard*) exec sh -c 'echo waiting >&2; read never </dev/tty'; esac`)
	s.run("hash -r")
	s.send(risky + "\r")
	s.expect("waiting")
}
