package challenge

import (
	"regexp"
	"strings"
	"testing"

	"shellfirm/internal/effect"
	"shellfirm/internal/guard"
	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/git"
)

func deletion(folder string, touched loss.Count) policy.Finding {
	places := []loss.Place{{Name: folder, Kind: loss.Folder}}
	entry := &loss.Entry{Step: &effect.Step{}, Act: effect.RemoveTree, Touched: &touched, Files: &loss.FileDetails{Places: places}}
	return policy.Finding{Scope: loss.Project, Ledger: loss.Ledger{Entries: []*loss.Entry{entry}}, Rule: &rule.Rule{
		Probe: "delete", ID: "fs:recursively_delete", Severity: rule.Critical, Description: "You are going to delete everything in the path.",
		Alternative: "trash <path>", AlternativeInfo: "Renames instead of deleting, allowing easy recovery.",
	}}
}

func banner(verdict policy.Verdict, findings ...policy.Finding) Banner {
	return Banner{Assessment: guard.Assessment{Selection: policy.Selection{Findings: findings}, Verdict: verdict}}
}

func expectBanner(t *testing.T, b Banner, want string) {
	t.Helper()
	if got := b.render(false); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	colored := b.render(true)
	if got := regexp.MustCompile(`(?m)^\x1b\[[\d;]+m(.*)\x1b\[0m$`).ReplaceAllString(colored, "$1"); got != want || colored == want {
		t.Errorf("color is not all that differs in %q", colored)
	}
}

func TestBanner(t *testing.T) {
	b := banner(policy.Verdict{Action: policy.Ask}, deletion("./node_modules", loss.Count{N: 5629, Bytes: 247e6}))
	b.Context.Labels = []string{"branch=topic"}
	expectBanner(t, b, `============ RISKY COMMAND DETECTED ============
Severity: CRITICAL
You are going to delete everything in the path.
Blast radius: Deletes ~5,629 files (247 MB) in ./node_modules
Alternative: trash <path>
(Renames instead of deleting, allowing easy recovery.)
`)
}

func TestBannerWithEverything(t *testing.T) {
	b := banner(
		policy.Verdict{Action: policy.Ask, Challenge: policy.Yes, RaisedBy: []string{"an SSH session", "a root shell"}, OffersSkip: true},
		deletion("a\x1b[2J", loss.Count{N: 2, Bytes: 9}),
		policy.Finding{Rule: &rule.Rule{Severity: rule.Low, Description: "Folded in YAML.\n", Alternative: "trash <path>"}},
		policy.Finding{Rule: &rule.Rule{Severity: rule.Low, Description: "Third.", Alternative: "ls"}},
	)
	b.Findings[0].Assumed = []string{"100%"}
	b.Ledger.Entries = []*loss.Entry{{Lost: loss.Losses{Commits: []git.Commit{{ID: "1234567", Subject: "a\nb"}}}}}
	b.Line, b.ShowCommand, b.Notes = "rm -r a\rls", true, []string{"The line does not parse."}
	b.Context = policy.Context{Level: policy.Critical, Labels: []string{"ssh=true", "root=true"}}
	expectBanner(t, b, `
============ RISKY COMMAND DETECTED ============
Command: rm -r a\rls
Severity: CRITICAL
You are going to delete everything in the path.
Blast radius: Deletes ~2 files (9 B) in a\x1b[2J
Assumes that 100% is empty.
Folded in YAML.
Third.
Cannot be recovered: 1 commit (1234567 a\nb)
Context: ssh=true, root=true
Challenge raised to Yes by: an SSH session, a root shell
Alternative: trash <path>
Alternative: ls
Note: The line does not parse.
`)
}

func TestBannerOfADenial(t *testing.T) {
	finding := policy.Finding{Rule: &rule.Rule{ID: "team:deploy", Severity: rule.Medium, Description: "Deploys."}, DenyListed: true}
	expectBanner(t, banner(policy.Verdict{Action: policy.Deny}, finding), `============ COMMAND DENIED ============
Severity: MEDIUM
Deploys.
On a deny list: team:deploy
`)
}

func TestBannerShortensALongCommand(t *testing.T) {
	b := banner(policy.Verdict{Action: policy.Ask})
	b.Line, b.ShowCommand = "first "+strings.Repeat("x", 5000)+" last", true
	if got := b.render(false); !regexp.MustCompile(`=\nCommand: first x{100,200} … x{50,100} last\n$`).MatchString(got) {
		t.Errorf("got %q", got)
	}
}
