package policy_test

import (
	"os"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/setup/connect"
)

// workspace has a policy in the project and in a folder of it, Claude Code's
// folder as a link into dotfiles, one project hook that is ours and one that is not,
// links to the settings, and two patches.
func workspace(t *testing.T) guard.Guard {
	t.Helper()
	box := sandbox.New(t)
	home := box.Host.Home()
	box.Write(home+"/.config/shellfirm/settings.yaml", "challenge: Math\n")
	box.Files("notes.txt", "src/a.go", ".gemini/settings.json", home+"/.config/shellfirm/audit.log", home+"/dotfiles/claude/settings.json")
	box.Write(".shellfirm.yaml", "version: 1\n")
	box.Write("service/.shellfirm.yaml", "version: 1\n")
	box.Write(".cursor/hooks.json", "shellfirm hook cursor")
	box.Link(home+"/.claude", "dotfiles/claude")
	box.Link("link-to-settings", home+"/.config/shellfirm/settings.yaml")
	box.Link("link-to-config", "../.config")
	box.Write("policy.patch", "diff --git a/.shellfirm.yaml b/.shellfirm.yaml\r\n--- a/.shellfirm.yaml\r\n+++ b/.shellfirm.yaml\r\n")
	box.Write("notes.patch", "--- a/notes.txt\n+++ b/notes.txt\n@@ -0,0 +1 @@\n+See .shellfirm.yaml\n")
	if err := os.Link(home+"/.config/shellfirm/settings.yaml", box.Path("hard-link")); err != nil {
		t.Fatal(err)
	}
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	box.Setenv("BINARY", binary)
	cfg, err := config.Load(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Settings.BlastRadius = false
	return guard.Guard{Host: box.Host, Config: cfg, Installed: connect.Protected}
}

// changed returns the first asset that a line is refused for, or "nothing".
func changed(t *testing.T, g guard.Guard, line string, caller policy.Caller) string {
	t.Helper()
	a, err := g.Check(t.Context(), guard.Request{Line: line, Caller: caller})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range a.Findings {
		if asset, ok := strings.CutPrefix(finding.Rule.ID, "shellfirm:change_"); ok && !a.Verdict.AgentAllowed {
			return asset
		}
	}
	return "nothing"
}

func TestProtectedAssets(t *testing.T) {
	cases, err := os.ReadFile("testdata/protected.txt")
	if err != nil {
		t.Fatal(err)
	}
	g, want := workspace(t), ""
	for line := range strings.Lines(string(cases)) {
		switch line = strings.TrimSpace(line); {
		case line == "", line[0] == '#':
		case line[0] == '[':
			want = strings.Trim(line, "[]")
		default:
			line = strings.ReplaceAll(line, "↵", "\n")
			if got := changed(t, g, line, policy.Agent); got != want {
				t.Errorf("%s: changes %s, want %s", line, got, want)
			}
			if got := changed(t, g, line, policy.Person); got != "nothing" {
				t.Errorf("%s: a person is refused for the %s", line, got)
			}
		}
	}
}
