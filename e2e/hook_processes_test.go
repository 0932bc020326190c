package e2e

import (
	"fmt"
	"os"
	"strings"
)

// enters types a line, and waits until the shell wants the next.
func (s *session) enters(line string) {
	s.t.Helper()
	s.send(line + "\r")
	s.match(`(?s)\n.*?ready `)
	s.settle()
}

// childFaults returns the page faults of the shell's finished children, which any process or subshell adds to.
// Only Linux tells them.
func (s *session) childFaults() string {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.cmd.Process.Pid))
	if err != nil {
		return ""
	}
	const cminflt = 10
	return strings.Fields(string(stat))[cminflt]
}

func processCounts() []hookCase {
	return []hookCase{
		// The trap needs a subshell to read a new entry of the history, which a line of spaces can be.
		{name: "a blank line starts no process", before: "export HISTCONTROL=ignorespace", story: withNotes(func(s *session) {
			s.enters("true")
			s.enters("")
			s.box.Write("../calls", "")
			before := s.childFaults()
			for _, blank := range []string{"", " ", "   ", ""} {
				s.enters(blank)
			}
			if after := s.childFaults(); after != before {
				s.t.Errorf("the shell has forked: its children's page faults went from %s to %s", before, after)
			}
			s.run("true")
			if calls, err := os.ReadFile(s.box.Path("../calls")); string(calls) != "pre-command\n" {
				s.t.Errorf("blank lines and one safe line made these calls: %q, %v", calls, err)
			}
		})},
		{name: "the check replaces the subshell that catches its notice", shells: "bash", story: func(s *session) {
			s.box.StandIn("shellfirm", `cat >/dev/null; echo "parent $PPID." >&2`)
			s.run("hash -r")
			s.send("true\r")
			s.expect(fmt.Sprintf("parent %d.", s.cmd.Process.Pid))
			s.expect("ready ")
		}},
		{name: "a blank line that ends a command is checked", shells: "bash trap zsh", refused: risky + " \\\r \r"},
		{name: "a comment in the history hides nothing", shells: "trap", before: "HISTCONTROL=ignorespace", refused: "# " + risky + "\r\r " + risky + "\r"},
		{name: "a trap that was replaced comes back", shells: "trap", refused: "trap : DEBUG\r" + risky + "\r"},
	}
}
