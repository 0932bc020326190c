package config

import (
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

func TestDeadBans(t *testing.T) {
	tests := []struct{ file, text, fix, meant string }{
		{PolicyName, "denny: [git:reset]", `did you mean "deny"?`, "git:reset"},
		{PolicyName, "deny_patterns_ids: [git:reset]", "use one of", "git:reset"},
		{PolicyName, "context:\n  deny: [git:reset]", "use one of", "git:reset"},
		{PolicyName, "deny: [git:force-push]", `did you mean "git:force_push"?`, "git:force_push"},
		{PolicyName, "deny: [“git:reset”]", "remove the curly quotes", "git:reset"},
		{PolicyName, "denny: [{id: git:reset, message: 'See: the wiki'}]", `did you mean "deny"?`, "git:reset"},
		{PolicyName, "deny: [{id: git:force-push}]", `did you mean "git:force_push"?`, "git:force_push"},
		{PolicyName, "deny: [zzz:qqqqqq]", "shows the ids", ""},
		{PolicyName, "forbid: [git:reset]", "use one of", ""},
		{PolicyName, "cheks: []", `did you mean "checks"?`, ""},
		{PolicyName, "includes: [../base.yaml]", "no file can include another", ""},
		{PolicyName, "overrides: [{id: git:rest, challenge: Yes}]", `did you mean "git:reset"?`, ""},
		{PolicyName, "overrides: [{id: git:reset}]", `add "challenge: Yes"`, ""},
		{PolicyName, "checks: [{id: a:b, test: “wipe”}]", "straight single quotes", ""},
		{PolicyName, "checks: [{id: a:b, test: make\u00a0wipe}]", "use a plain space", ""},
		{checksFolder + "a.yml", "- id: a:b\n  test: |\n    a\n    b\n", "(?x)", ""},
		{settingsFile, "deny: [git:reset]", `did you mean "deny_patterns_ids"?`, "git:reset"},
		{settingsFile, "deny_patterns_ids: [git:force-push]", "did you mean", "git:force_push"},

		{PolicyName, "owner: platform\nshared: &ids [git:reset]\ndeny: *ids", "", ""},
		{PolicyName, "deny: [GIT:Reset, a:b]\nchecks: [{id: a:b, test: a}]", "", ""},
		{settingsFile, "deny_patterns_ids: [zzz:qqqqqq]\nignore_patterns_ids: [git:reset]", "", ""},
	}
	for _, test := range tests {
		box := sandbox.New(t)
		box.Write(test.file, test.text)
		problems, faults := mustLoad(t, box).DeadBans()
		var fix, meant string
		for _, problem := range problems {
			fix += problem.Fix
		}
		for _, fault := range faults {
			meant += strings.Join(fault.IDs, " ")
		}
		if !strings.Contains(fix, test.fix) || (fix == "") != (test.fix == "") || meant != test.meant {
			t.Errorf("%q: got the hint %q and the ids %q, want %q and %q", test.text, fix, meant, test.fix, test.meant)
		}
	}
}

func TestBothSpellingsOfAName(t *testing.T) {
	box := sandbox.New(t)
	other := strings.Replace(settingsFile, ".yaml", ".yml", 1)
	box.Write(other, "challenge: Enter\ndeny_patterns_ids: [git:reset]")
	box.Write(otherPolicyName, "version: 1\ndeny: [git:force_push]")
	expectEqual(t, mustLoad(t, box).Settings.Challenge, policy.Enter)
	expectEqual(t, SettingsPath(box.Host), box.Path(other))

	box.Write(settingsFile, "challenge: Yes")
	box.Write(PolicyName, "version: 1\ndeny: [git:clean_force]")
	c := mustLoad(t, box)
	expectEqual(t, c.Settings.Challenge, policy.Yes)
	expectEqual(t, slices.Concat(c.Settings.Denied, c.Settings.Team.Denied()), []string{"git:reset", "git:clean_force", "git:force_push"})
	expectEqual(t, SettingsPath(box.Host), box.Path(settingsFile))
	expectEqual(t, c.Warnings(), []*Problem{{box.Path(other), 0, "settings.yaml is there too: both apply, and its values win", "keep one of them"}})
}

func TestAnEditHidesNoMergedList(t *testing.T) {
	box := sandbox.New(t)
	box.Write(settingsFile, "base: &base {deny_patterns_ids: [git:reset]}\n<<: *base\n")
	if err := Edit(box.Path(settingsFile), Add(KeyDenied, "a:b")); err == nil {
		t.Error("the edit went through")
	}
	expectEqual(t, mustLoad(t, box).Settings.Denied, []string{"git:reset"})
}
