package guard_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
)

// project returns a guard in a small repository, where examples find files to lose.
func project(t sandbox.T) guard.Guard {
	box := sandbox.New(t)
	box.Setenv("GIT_AUTHOR_DATE", "2025-01-01T00:00:00Z") // The commit then has the same id in every run.
	box.Setenv("GIT_COMMITTER_DATE", "2025-01-01T00:00:00Z")
	box.Files("README.md", "notes.txt", "package.json", "src/main.go", "src/util/a.go", "docs/guide.md", "logs/a.log", "logs/b.log")
	box.Git("init", "-b", "main")
	box.Git("add", ".")
	box.Git("commit", "-m", "start")
	box.Git("branch", "feature")
	box.Files(".env", "data/app.db", "../.tool.json", "../.profile")
	for _, plan := range []string{"shrink.tfplan", "grow.tfplan"} {
		content, err := os.ReadFile("../loss/terraform/testdata/" + plan)
		if err != nil {
			t.Fatalf("%v", err)
		}
		box.Write("../../"+plan, string(content))
	}
	stoppedMerge(box, "../merging")
	box.Write("../merging/notes.txt", "both")
	return guard.Guard{Host: box.Host, Config: config.Config{Settings: policy.Defaults()}}
}

func TestRuleExamples(t *testing.T) {
	g := project(t)
	for _, r := range rule.Builtin() {
		t.Run(r.ID, func(t *testing.T) {
			t.Parallel()
			if len(r.Match) == 0 || len(r.NoMatch) == 0 {
				t.Error("a rule needs both match and no_match examples")
			}
			check := config.Check{Rule: r}
			for i, line := range slices.Concat(r.Match, r.NoMatch) {
				check.Examples = append(check.Examples, config.Example{Command: line, Matches: i < len(r.Match)})
			}
			for _, failure := range g.TryCheck(t.Context(), check) {
				t.Error(failure)
			}
			g := g
			g.Config.Settings.BlastRadius, g.Config.Settings.EnabledGroups = false, []string{r.Group}
			a, _ := g.Check(t.Context(), guard.Request{Line: r.Match[0]})
			if r.Probe != "" && !slices.ContainsFunc(a.Findings, func(f policy.Finding) bool { return f.Rule.ID == r.ID && f.Scope != 0 }) {
				t.Errorf("no measurer knows the probe %q", r.Probe)
			}
		})
	}
}

func TestCatalogueIsConsistent(t *testing.T) {
	rules := rule.Builtin()
	for i, r := range rules {
		if i > 0 && rules[i-1].ID == r.ID {
			t.Errorf("%s is defined twice", r.ID)
		}
		if !strings.HasSuffix(r.Description, ".") {
			t.Errorf("%s: the description is not a sentence", r.ID)
		}
		if (r.Alternative == "") != (r.AlternativeInfo == "") {
			t.Errorf("%s: an alternative and its reason come together", r.ID)
		}
		for _, id := range r.Supersedes {
			if !slices.ContainsFunc(rules, func(other *rule.Rule) bool { return other.ID == id }) {
				t.Errorf("%s supersedes %s, which does not exist", r.ID, id)
			}
		}
	}
}

// Users' ignore and deny lists hold these ids, from the Rust shellfirm 0.3.10.
func TestUpstreamIDsKeepTheirSeverity(t *testing.T) {
	listed, err := os.ReadFile("testdata/upstream-ids.tsv")
	if err != nil {
		t.Fatal(err)
	}
	severities := map[string]string{}
	for _, r := range rule.Builtin() {
		severities[r.ID] = r.Severity.String()
	}
	for row := range strings.Lines(string(listed)) {
		if id, want, _ := strings.Cut(strings.TrimSpace(row), "\t"); severities[id] != want {
			t.Errorf("%s has severity %q, want %s", id, severities[id], want)
		}
	}
}

// stoppedMerge makes a repository with a conflict in notes.txt, which ignores src/.env.
func stoppedMerge(box *sandbox.Sandbox, dir string) {
	commit := func(text string) {
		box.Write(dir+"/notes.txt", text)
		box.Git("-C", dir, "add", ".")
		box.Git("-C", dir, "commit", "-m", text)
	}
	box.Git("init", "-b", "main", dir)
	box.Write(dir+"/.gitignore", ".env\n")
	box.Files(dir+"/src/a.go", dir+"/src/.env", dir+"/docs/a.md")
	commit("base")
	box.Git("-C", dir, "checkout", "-b", "other")
	commit("theirs")
	box.Git("-C", dir, "checkout", "main")
	commit("ours")
	_ = box.Command("git", "-C", dir, "merge", "other").Run() // It stops at the conflict.
}

// Advice must be milder than what it replaces, and open to an agent.
func TestAlternativesAreMilder(t *testing.T) {
	g := project(t)
	g.Config.Settings.BlastRadius = false
	placeholder := regexp.MustCompile(`<[a-z][^<>]*>`)
	for _, r := range rule.Builtin() {
		if r.Alternative == "" {
			continue
		}
		a, err := g.Check(t.Context(), guard.Request{Line: placeholder.ReplaceAllString(r.Alternative, "example")})
		if err != nil {
			t.Errorf("%s: %v", r.ID, err)
		}
		for _, finding := range a.Findings {
			if finding.Rule.Severity >= min(r.Severity, rule.High) {
				t.Errorf("%s recommends %q, which matches %s", r.ID, r.Alternative, finding.Rule.ID)
			}
		}
	}
}
