package guard_test

import (
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/setup/connect"
)

func TestWhatAFaultyFileGoverns(t *testing.T) {
	const (
		team     = "repo/.shellfirm.yml"
		settings = "../.config/shellfirm/settings.yml"
		checks   = "../.config/shellfirm/checks/own.yml"
		lost     = "checks:\n\t- {id: a:b, test: wipe}\n"
	)
	tests := []struct {
		file, text, line string
		want             policy.Action
		agentAllowed     bool
	}{
		{team, "deny:\n\t- git:force_push", "git push -f", policy.Ask, false},
		{team, "<<<<<<< HEAD\ndeny: [a:b]\n=======\ndeny: []\n>>>>>>> x\n", "git reset --hard", policy.Ask, false},
		{team, "# caf\xe9 noir\ndeny: [git:force_push]", "git push -f", policy.Ask, false},
		{team, "deny: git:force_push", "git push -f", policy.Ask, false},
		{team, "# checks:\ndeny: [", "make wipe", policy.Pass, false},
		{team, lost, "make wipe", policy.Ask, false},
		{team, lost, "vim .shellfirm.yml; make wipe", policy.Ask, false},
		{team, lost, "ls; git diff; vim .shellfirm.yml; shellfirm policy validate", policy.Pass, false},
		{team, "checks: [{id: a:b, test: '('}]", "make wipe", policy.Ask, false},
		{checks, "- {id: a:b, test: '('}", "make wipe", policy.Ask, false},
		{checks, "[", "nano ~/.config/shellfirm/checks/own.yml", policy.Pass, false},
		{settings, "min_severity: Critical\ndeny_patterns_ids: git:reset", "git reset --hard", policy.Ask, false},
		{settings, "[", "make wipe", policy.Pass, false},

		{team, "denny: [git:force_push]", "git push -f", policy.Ask, false},
		{team, "deny: [git:force-push]", "git push -f", policy.Ask, false},
		{team, "deny: [git:force-push]", "git reset --hard", policy.Skip, true},
	}
	for _, test := range tests {
		box := sandbox.New(t)
		box.Files("repo/file")
		box.Write("../.config/shellfirm/settings.yaml", "min_severity: Critical\nignores_patterns_ids: [git:force_push]")
		box.Write(test.file, test.text)
		cfg, _ := config.Load(box.Host) // A shell's hook goes on after an error.
		g, line := guard.Guard{Host: box.Host, Config: cfg, Installed: connect.Protected}, "cd repo && "+test.line

		a, err := g.Check(t.Context(), guard.Request{Line: line})
		named := strings.Contains(strings.Join(a.Verdict.RaisedBy, ""), box.Path(test.file)+":")
		if v := a.Verdict; err != nil || v.Action != test.want || v.AgentAllowed != test.agentAllowed || v.Action == policy.Ask && !named {
			t.Errorf("%q, %s: got %+v, %v", test.text, test.line, v, err)
		}
		if test.file == team && len(a.Mistakes) == 0 {
			t.Errorf("%q, %s: the mistake is not reported", test.text, test.line)
		}
		if a, err = g.Check(t.Context(), guard.Request{Line: line, Caller: policy.Agent}); a.Verdict.AgentAllowed != test.agentAllowed {
			t.Errorf("%q, %s: an agent got %+v, %v", test.text, test.line, a.Verdict, err)
		}
	}
}

func TestEverySpellingOfATestMatches(t *testing.T) {
	for _, test := range []string{
		"test: |\n    make\\s+wipe$\n",
		"test: >\n    make\n    wipe\n",
		"test: |+\n    make wipe\n\n",
		"test: |\n    (?x) make \\s+ # the target\n    wipe\n",
		`test: "\bmake wipe\b"`,
		"<<: [{test: make wipe}, {test: other}]",
		"<<: {test: other}\n  test: make wipe",
		"test: make\n  filters:\n  - type: Contains\n    value: |\n      wipe\n",
	} {
		box := sandbox.New(t)
		box.Write(config.PolicyName, "deny: [a:b]\nchecks:\n- id: a:b\n  "+test)
		cfg, err := config.Load(box.Host)
		if err != nil {
			t.Fatal(err)
		}
		for line, want := range map[string]policy.Action{"make wipe": policy.Deny, "make other": policy.Pass} {
			a, err := guard.Guard{Host: box.Host, Config: cfg}.Check(t.Context(), guard.Request{Line: line})
			if err != nil || a.Verdict.Action != want || len(a.Mistakes) > 0 {
				t.Errorf("%q, %s: got %+v, %v, %v", test, line, a.Verdict, a.Mistakes, err)
			}
		}
	}
}
