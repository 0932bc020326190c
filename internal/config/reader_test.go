package config

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

func TestEmptySettingsAreTheDefaults(t *testing.T) {
	uncommented := strings.NewReplacer("\n#  ", "\n  ", "\n# ", "\n# ", "\n#", "\n").Replace(starterSettings)
	for _, text := range []string{"", "\r\n", byteOrderMark, "---\n", "{}", "challenge:\ncontext:\n", starterSettings, uncommented} {
		box := sandbox.New(t)
		box.Write(settingsFile, text)
		c := mustLoad(t, box)
		expectEqual(t, c.Settings, policy.Defaults())
		expectEqual(t, c.Warnings(), nil)
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	const check = "- id: a:b\n  test: a\n"
	const rules = "programs: [a]\nrules:\n- id: a:b\n  description: c\n"
	tests := []struct{ file, text, want string }{
		{settingsFile, "\nchallenge: Hard", `:2: unknown challenge "Hard": use Math, Enter or Yes`},
		{settingsFile, "min_severity: 3", `:1: unknown severity "3": use all, Info, Low, Medium, High or Critical`},
		{settingsFile, "agent:\n  auto_deny_severity: all", `:2: unknown severity "all": use Info, Low, Medium, High or Critical`},
		{settingsFile, "blast_radius: maybe", `:1: unknown value "maybe": use true or false`},
		{settingsFile, "deny_patterns_ids: git:reset", ":1: expected a list such as [a, b], but found a single value"},
		{settingsFile, "deny_patterns_ids:\n- git: reset", `:2: expected a single value, but found "key: value"`},
		{settingsFile, "challenge:Math", `:1: expected "key: value", but found a single value`},
		{settingsFile, "challenge: Math\nchallenge: Yes", ":2: challenge is set twice, first on line 1"},
		{settingsFile, "challenge: Math\n---\nchallenge: Yes", `:2: a second document starts here: remove the "---"`},
		{settingsFile, "agent:\n\tchallenge: Yes", ":2: not valid YAML: found character that cannot start any token (indent with spaces, not tabs)"},
		{settingsFile, "a: b: c", ":1: not valid YAML: mapping values are not allowed in this context"},
		{settingsFile, "a: 1\nb: 2\nc: [x\nd: 3\n", ":3: not valid YAML: did not find expected ',' or ']'"},
		{settingsFile, "a: 1\nb:\n    c: 1\n  d: 2\ne: 3\n", ":4: not valid YAML: did not find expected key"},
		{settingsFile, "a: 1\n# caf\xe9 noir\nb: 2\n", ":2: not valid YAML: invalid trailing UTF-8 octet (save the file as UTF-8)"},
		{settingsFile, "<<: 3", `:1: "<<" takes a mapping or a list of them, such as *defaults`},
		{checksFolder + "a.yaml", `- {id: a:b, test: "a\s"}`, ":1: not valid YAML: found unknown escape character (put text that has a backslash in single quotes)"},
		{filepath.Clean(checksFolder), check, ": not a directory"},
		{checksFolder + "a.yaml", "- test: a", ":1: the check has no id"},
		{checksFolder + "a.yaml", "- id: a:b", ":1: check a:b has no test"},
		{checksFolder + "a.yaml", "- id: a:b\n  test: a(", ":2: not a regular expression: missing closing ): a("},
		{checksFolder + "a.yaml", check + "  filters: [{type: PathExists, value: 1}]", `:3: the test has no capture "1": use a number from 0 to 0`},
		{checksFolder + "a.yaml", check + "  filters: [{type: Has, value: x}]", `:3: unknown filter type "Has": use PathExists, Contains or NotContains`},
		{checksFolder + "a.yaml", check + "  filters: [{type: NotContains}]", ":3: the NotContains filter has no value"},
		{checksFolder + "a.yaml", "id: a:b\ntest: a", `:1: a check with a test belongs in a list: start it with "- "`},
		{checksFolder + "a.yaml", "checks:\n" + check, `:1: only a team policy has a "checks" key: keep just the list under it`},
		{checksFolder + "a.yaml", "programs: a\nrules: []", ":1: expected a list such as [a, b], but found a single value"},
		{checksFolder + "a.yaml", "language: go\nrules: []", `:1: unknown language "go": use sql, redis or mongo`},
		{checksFolder + "a.yaml", rules + "  severity: Bad", `:5: unknown severity "Bad": use Info, Low, Medium, High or Critical`},
		{checksFolder + "a.yaml", rules, ":3: rule a:b: it needs a severity: Info, Low, Medium, High or Critical"},
		{PolicyName, "checks:\n- {programs: [a], rules: [{id: a:b, probe: delete}]}", ":2: rule a:b: a team policy runs nothing, so its rules have no probe"},
		{PolicyName, "deny:\n- {message: a}", ":2: the ban has no id"},
		{PolicyName, "precious_paths: ['a[']", `:1: "a[" is no glob: close its "[", or write "\[" for a plain one`},
		{PolicyName, "overrides:\n- challenge: Yes", ":2: the override has no id"},
		{PolicyName, "overrides:\n- id: a:b\n  challenge: Deny", `:3: unknown challenge "Deny": use Math, Enter or Yes, or list the id under "deny"`},
	}
	for _, test := range tests {
		box := sandbox.New(t)
		box.Write(test.file, test.text)
		c, err := Load(box.Host)
		if want := box.Path(test.file) + test.want; err == nil || err.Error() != want || len(c.Errors) != 1 || len(c.Checks) != 0 {
			t.Errorf("%q: got %v and %d checks, want only %s", test.text, c.Errors, len(c.Checks), want)
		}
	}
}

func TestAMistakeCostsOnlyItself(t *testing.T) {
	box := sandbox.New(t)
	box.Write(settingsFile, "challenge: Hard\ndeny_patterns_ids: [own:a]\n")
	box.Write(checksFolder+"a.yaml", "- {id: a:bad, test: '('}\n- {id: a:good, test: x}\n")
	box.Write("../"+PolicyName, "overrides: 3\ndeny: [outer:a]\n")
	box.Write(PolicyName, "deny: [")
	box.Write("sub/"+PolicyName, "deny: [inner:a]\ndeny: [inner:b]\n")
	box.Host.Dir = box.Path("sub")

	c, _ := Load(box.Host)
	expectEqual(t, len(c.Errors), 5)
	expectEqual(t, c.Settings.Challenge, policy.Math)
	expectEqual(t, slices.Concat(c.Settings.Denied, c.Settings.Team.Denied()), []string{"own:a", "outer:a", "inner:a", "inner:b"})
	if len(c.Checks) != 1 || c.Checks[0].Rule.ID != "a:good" {
		t.Errorf("checks %+v", c.Checks)
	}
}

func TestAMergeKeyIsApplied(t *testing.T) {
	box := sandbox.New(t)
	box.Write(PolicyName, "version: 1\noverrides:\n- &hard {id: git:reset, challenge: Yes}\n- {<<: *hard, id: git:force_push}")
	c := mustLoad(t, box)
	expectEqual(t, c.Warnings(), nil)
	expectEqual(t, floors(c.Settings.Team.Overrides), []string{"git:reset=Yes", "git:force_push=Yes"})
}
