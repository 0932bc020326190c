package e2e

import (
	"os"
	"regexp"
	"strings"
)

const (
	notes       = "first draft\n"
	savedNotice = `shellfirm: saved notes.txt (12 B). "shellfirm undo" brings it back.`
)

// withNotes tells a story beside a real file. The program's subcommands are written down.
func withNotes(story func(*session)) func(*session) {
	return func(s *session) {
		s.box.StandIn("shellfirm", `echo "$1" >>"$HOME/calls"`+"\nexec '"+s.program()+`' "$@"`)
		s.box.StandIn("slow", "echo one; echo waiting-now >&2; read -r reply; echo two; exit 7")
		s.box.Write("notes.txt", notes)
		s.run("hash -r")
		story(s)
	}
}

// saves types a line, and checks that the notice has a row of its own below it.
func (s *session) saves(line string) {
	s.t.Helper()
	s.send(line + "\r")
	shown := s.match(`(?s)^(.*?)(` + regexp.QuoteMeta(savedNotice) + `|` + banner + `)`)
	if shown[2] == banner {
		s.solve()
		shown[1] = s.expect(savedNotice)
	}
	if row := shown[1][strings.LastIndex(shown[1], "\n")+1:]; strings.Contains(row, "notes.txt") || strings.Contains(row, "ready") {
		s.t.Errorf("the notice follows %q", row)
	}
}

func (s *session) undoes() {
	s.t.Helper()
	s.send("shellfirm undo\r")
	s.expect("[y/N]")
	s.send("y\r")
	s.expect("Restored 1 item")
	s.expect("ready 0>")
	if text, err := os.ReadFile(s.box.Path("notes.txt")); string(text) != notes {
		s.t.Errorf("notes.txt holds %q, %v", text, err)
	}
}

func (s *session) reportedEnds(want int) {
	s.t.Helper()
	s.run("true")
	calls, err := os.ReadFile(s.box.Path("../calls"))
	if got := strings.Count(string(calls), "post-command"); got != want {
		s.t.Errorf("post-command ran %d times, want %d (%v)", got, want, err)
	}
	if got := strings.Count(s.output(), savedNotice); got != 1 {
		s.t.Errorf("the notice showed %d times:\n%s", got, s.output())
	}
}

func undoStories() []hookCase {
	undone := func(line string) func(*session) {
		return withNotes(func(s *session) {
			s.saves(line)
			if between := s.expect("ready 0>"); strings.Contains(between, "> "+line) {
				s.t.Errorf("the line is below its notice: %q", between)
			}
			s.undoes()
			s.reportedEnds(1)
		})
	}
	return []hookCase{
		{name: "undo: rm", story: undone("rm notes.txt")},
		{name: "undo: strict options", shells: "bash trap zsh", before: "set -eu -o pipefail", story: undone("rm notes.txt")},
		{name: "undo: sed", story: undone("sed -i.bak s/first/second/ notes.txt")},
		{name: "undo: a slow redirection", story: withNotes(func(s *session) {
			s.saves("slow > notes.txt")
			s.expect("waiting-now")
			s.send("\r")
			s.expect("ready 7>")
			s.undoes()
			s.reportedEnds(1)
		})},
		{name: "undo: a later edit", story: withNotes(func(s *session) {
			s.saves("sed -i.bak s/first/second/ notes.txt")
			s.expect("ready 0>")
			s.box.Write("notes.txt", "later work\n")
			s.send("shellfirm undo\r")
			s.expect("CONFLICT")
			s.expect("ready 1>")
		})},
		{name: "undo: a suspended job", story: withNotes(func(s *session) {
			s.saves("slow > notes.txt")
			s.expect("waiting-now")
			s.send("\x1a")
			s.expect("ready ")
			s.reportedEnds(0)
			s.send("fg\r")
			s.match(`slow > notes.txt.*\n`)
			s.send("\r")
			s.expect("ready ")
		})},
	}
}
