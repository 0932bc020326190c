package e2e

import (
	"regexp"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// answerTo has a front end challenge a line, which is never run, and types a key.
func answerTo(t *testing.T, box *sandbox.Sandbox, front, line, key string) {
	t.Helper()
	tm := startTerminal(t, box.Command("shellfirm", front, "-c", line))
	tm.expect(enterPrompt)
	tm.send(key)
	if code := tm.wait(); (code == 0) != (key == "\r") {
		t.Fatalf("exit code %d; the screen:\n%s", code, tm.output())
	}
}

func summaryOf(t *testing.T, box *sandbox.Sandbox) string {
	t.Helper()
	out, err := box.Command("shellfirm", "audit", "summary").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func newAskingProject(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	box.Setenv("NO_COLOR", "1")
	box.Write("../.config/shellfirm/settings.yaml", "challenge: Enter\nseverity_escalation: {enabled: false}\n"+
		"context: {protected_branches: []}\n")
	box.Files("src/a.go")
	box.Git("init", "-b", "topic")
	box.Git("add", ".")
	box.Git("commit", "-m", "First")
	return box
}

var advised = regexp.MustCompile(`(?m)^ +shellfirm config (.*)$`)

// adviceIn returns what follows "shellfirm config" in each command of a summary.
func adviceIn(summary string) (advice []string) {
	for _, command := range advised.FindAllStringSubmatch(summary, -1) {
		advice = append(advice, command[1])
	}
	return advice
}

func TestAdviceOfTheSummaryQuietsTheLine(t *testing.T) {
	for _, c := range []struct{ name, front, line, advice string }{
		{"a path", "pre-command", "rm -rf out", "exceptions --add fs:recursively_delete --path APP/out"},
		{"a path that needs quotes", "pre-command", `rm -rf "it's \$(a) b"`, `exceptions --add fs:recursively_delete --path 'APP/it'\''s $(a) b'`},
		{"a path from a variable", "pre-command", "rm -rf ./$PLACE", "exceptions --add fs:recursively_delete --project APP"},
		{"a repository", "pre-command", "git clean -fd", "exceptions --add git:clean_force --project APP"},
		{"a remote", "pre-command", "git push --force origin topic", "ignore git:force_push"},
		{"two checks", "pre-command", "rm -rf out; git push -f origin topic", "exceptions --add fs:recursively_delete --path APP/out\nignore git:force_push"},
		{"a check that asks nothing", "pre-command", "rm -rf absent; git push -f origin topic", "ignore git:force_push"},
		{"check uses no exceptions", "check", "rm -rf src", "set allow_recoverable true"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			box := newAskingProject(t)
			box.Files("out/a.txt", "it's $(a) b/a.txt", "quokka/a.txt")
			box.Setenv("PLACE", "quokka")
			for range 3 {
				if early := summaryOf(t, box); advised.MatchString(early) {
					t.Fatalf("there is advice already:\n%s", early)
				}
				answerTo(t, box, c.front, c.line, "\r")
			}
			summary := summaryOf(t, box)
			got := adviceIn(summary)
			if want := strings.ReplaceAll(c.advice, "APP", box.Host.Dir); strings.Join(got, "\n") != want {
				t.Fatalf("want %s in:\n%s", want, summary)
			}
			for _, words := range got {
				if out, err := box.Command("bash", "-c", "shellfirm config "+words).CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, out)
				}
			}
			box.Setenv(detach, "1")
			if out, err := box.Command("shellfirm", c.front, "-c", c.line).CombinedOutput(); err != nil {
				t.Errorf("the line still stops (%v): %s", err, out)
			}
			if after := summaryOf(t, box); strings.Contains(after, "Always confirmed") {
				t.Errorf("the advice is given again:\n%s", after)
			}
		})
	}
}

func TestSummaryRespectsATeamAndADecline(t *testing.T) {
	const line = "git push --force origin topic"
	box := newAskingProject(t)
	for range 3 {
		answerTo(t, box, "pre-command", line, "\r")
	}
	if got := summaryOf(t, box); !strings.Contains(got, "switches git:force_push off everywhere, for agents too") {
		t.Errorf("there is no warning:\n%s", got)
	}

	// The policy is newer than the confirmations, and the summary is read in another folder.
	elsewhere := *box
	elsewhere.Host.Dir = box.Host.Home()
	for _, policy := range []string{"overrides: [{id: 'git:force_push', challenge: Enter}]", "deny: [{id: 'git:force_push', on_branches: [main]}]"} {
		box.Write(".shellfirm.yaml", "version: 1\n"+policy)
		if got := summaryOf(t, &elsewhere); advised.MatchString(got) || !strings.Contains(got, "A team policy") {
			t.Errorf("under %s:\n%s", policy, got)
		}
	}

	answerTo(t, box, "pre-command", line, escape)
	if got := summaryOf(t, box); strings.Contains(got, "Always confirmed") || !regexp.MustCompile(`declined +1 +0`).MatchString(got) {
		t.Errorf("after a decline:\n%s", got)
	}
}
