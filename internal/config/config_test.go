package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	os.Exit(m.Run())
}

// Paths from a sandbox's working directory.
const (
	settingsFile = "../.config/shellfirm/settings.yaml"
	checksFolder = "../.config/shellfirm/checks/"
)

func stored(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "stored", name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func mustLoad(t *testing.T, box *sandbox.Sandbox) Config {
	t.Helper()
	c, err := Load(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// The files in testdata/stored are as users have them. They never change.
func TestStoredSettings(t *testing.T) {
	want := policy.Settings{
		Mode: policy.Mode{
			Challenge: policy.Enter, MinSeverity: rule.Medium, Relief: policy.RecoverableToo,
			SeverityFloors: policy.SeverityFloors{For: [...]policy.Challenge{0, policy.Enter, policy.Enter, policy.Enter, policy.Math, policy.Yes}},
		},
		EnabledGroups: []string{"fs", "git", "shell", "ops"}, DisabledGroups: []string{"vercel"},
		Ignored: []string{"git:clean_force"}, Denied: []string{"git:reset"},
		GroupFloors:        []policy.Floor{{Name: "git", Challenge: policy.Math}},
		CheckFloors:        []policy.Floor{{Name: "fs:recursively_delete", Challenge: policy.Yes}},
		RebuildableFolders: []string{".cache"},
		Undo:               policy.Defaults().Undo,
		Context: policy.ContextSettings{
			ProtectedBranches: policy.Branches{"trunk", "hotfix/*"}, ProductionClusters: []string{"customers"},
			ProductionVariables: []policy.Variable{{Name: "APP_TIER", Value: "gold"}}, SensitivePaths: []string{"/var/lib/ledger"},
			Floors: [...]policy.Challenge{0, policy.Math, policy.Yes},
		},
		Agent: policy.AgentSettings{
			AutoDenySeverity: rule.Critical, RequireHumanApproval: true, Relief: policy.RecoverableToo,
			Challenge: policy.Yes, MinSeverity: new(rule.Severity),
		},
	}
	text := stored(t, "settings.yaml")
	for name, saved := range map[string]string{
		"as written":   text,
		"on Windows":   byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n"),
		"with markers": "---\n" + text + "---\n",
		"in any case":  strings.NewReplacer("Yes", "YES", "Enter", "enter", "false", "fAlse", "null", "Null", "inherit", "Inherit", "agent:", "Agent:").Replace(text),
	} {
		t.Run(name, func(t *testing.T) {
			box := sandbox.New(t)
			box.Write(settingsFile, saved)
			c := mustLoad(t, box)
			expectEqual(t, c.Settings, want)
			expectEqual(t, c.Unused, []string{"wrappers"})
		})
	}
}

func TestStoredChecksAndPolicy(t *testing.T) {
	box := sandbox.New(t)
	box.Write(checksFolder+"regex.yml", stored(t, "checks/regex.yaml"))
	box.Write(checksFolder+".#regex.yaml", "[")
	box.Write(checksFolder+"notes.txt", "[")
	box.Write(PolicyName, stored(t, "policy.yaml"))
	c := mustLoad(t, box)
	if len(c.Regexes) != 2 {
		t.Fatalf("got %d regex checks, want 2", len(c.Regexes))
	}

	own, team := c.Regexes[0], c.Regexes[1]
	expectEqual(t, *own, rule.Regex{
		Rule: &rule.Rule{
			ID: "ops:drain_queue", Group: "ops", Severity: rule.High, Description: "Drops every waiting job.",
			Alternative: "queuectl pause", AlternativeInfo: "Keeps the jobs.",
		},
		Test: own.Test, PathExists: []int{1}, Contains: []string{"--all"}, NotContains: []string{"--dry-run"},
	})
	expectEqual(t, team.Rule.Severity, rule.Medium)
	expectEqual(t, c.Settings.Origins, map[*rule.Rule]policy.Origin{own.Rule: policy.FromUser, team.Rule: policy.FromTeam})
	expectEqual(t, c.Settings.Team, policy.Team{
		Bans:      []policy.Ban{{ID: "git:force_push", Place: box.Path(PolicyName) + ":12"}},
		Overrides: []policy.Floor{{Name: "git:clean_force", Challenge: policy.Yes, OnBranches: policy.Branches{"main", "release/*"}}},
	})
	expectEqual(t, c.Settings.Context.ProtectedBranches, append(policy.Defaults().Context.ProtectedBranches, "develop"))
}

func TestStoredStructuredChecks(t *testing.T) {
	box := sandbox.New(t)
	box.Write(checksFolder+"ship.yaml", byteOrderMark+strings.ReplaceAll(stored(t, "checks/structured.yaml"), "\n", "\r\n"))
	c := mustLoad(t, box)
	if len(c.Custom) != 1 || len(c.Custom[0].Rules) != 1 {
		t.Fatalf("got %+v, want one file with one rule", c.Custom)
	}
	custom := c.Custom[0].Rules[0]
	expectEqual(t, c.Checks, []Check{{custom, Source{box.Path(checksFolder + "ship.yaml"), 3, c.Checks[0].Examples}}})
	expectEqual(t, len(c.Checks[0].Examples), 2)
	expectEqual(t, c.Settings.Origins[custom], policy.FromUser)
	expectEqual(t, slices.Contains(c.Groups(), Group{"ops", 1, 1}), true)
}

// The reader of custom rules follows the same yaml tags as the library, and must agree with it.
func TestBuiltInFilesReadAsCustomOnes(t *testing.T) {
	paths, _ := filepath.Glob("../rule/catalogue/*.yaml")
	if len(paths) == 0 {
		t.Fatal("there is no catalogue")
	}
	var c Config
	for _, path := range paths {
		c.load(File{ChecksFile, path})
	}
	for _, check := range c.Checks {
		for _, example := range check.Examples {
			if example.Matches {
				check.Rule.Match = append(check.Rule.Match, example.Command)
			} else {
				check.Rule.NoMatch = append(check.Rule.NoMatch, example.Command)
			}
		}
	}
	rules := c.Rules()
	builtin, custom := rules[:len(rule.Builtin())], rules[len(rule.Builtin()):]
	slices.SortFunc(custom, func(a, b *rule.Rule) int { return strings.Compare(a.ID, b.ID) })
	if len(c.Errors) > 0 || len(c.nameUses) > 0 || len(custom) != len(builtin) {
		t.Fatalf("%d of %d rules, errors %v, unknown keys %v", len(custom), len(builtin), c.Errors, c.nameUses)
	}
	for i := range builtin {
		expectEqual(t, fmt.Sprintf("%+v", custom[i]), fmt.Sprintf("%+v", builtin[i]))
	}
}

func TestReachingLeavesTheOriginal(t *testing.T) {
	box := sandbox.New(t)
	box.Write(PolicyName, "deny: [a:a, a:b, a:c]\nchecks: [{id: a:a, test: a}]")
	box.Write("b/"+PolicyName, "deny: [b:b]\nchecks: [{id: b:b, test: b}]")
	box.Write("c/"+PolicyName, "deny: [c:c]")
	c := mustLoad(t, box)
	inB, inC := c.Reaching(new(paths.Resolver), box.Path("b/not/made/yet"), box.Path("b")), c.Reaching(new(paths.Resolver), box.Path("c"))
	expectEqual(t, inB.Settings.Team.Denied()[3:], []string{"b:b"})
	expectEqual(t, inC.Settings.Team.Denied()[3:], []string{"c:c"})
	expectEqual(t, len(c.Settings.Origins), 1)
}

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

func TestAPolicyLoosensNothing(t *testing.T) {
	box := sandbox.New(t)
	box.Write(PolicyName, stored(t, "settings.yaml"))
	got, want := mustLoad(t, box).Settings, policy.Defaults()
	want.Context.ProtectedBranches = append(want.Context.ProtectedBranches, "trunk", "hotfix/*")
	want.Context.ProductionClusters = append(want.Context.ProductionClusters, "customers")
	want.Context.ProductionVariables = append(want.Context.ProductionVariables, policy.Variable{Name: "APP_TIER", Value: "gold"})
	want.Context.SensitivePaths = []string{"/var/lib/ledger"}
	expectEqual(t, got, want)
}

func TestALinkLeadsAroundNoPolicy(t *testing.T) {
	box := sandbox.New(t)
	box.Write("repo/"+PolicyName, "deny: [a:b]")
	box.Files("repo/sub/file")
	box.Link("shortcut", "repo/sub")
	box.Host.Dir = box.Path("shortcut")
	expectEqual(t, mustLoad(t, box).Settings.Team.Denied(), []string{"a:b"})
	for _, dir := range []string{"/..", "/not/made/yet", "/../sub/"} {
		expectEqual(t, Config{}.Reaching(new(paths.Resolver), box.Host.Dir+dir).Settings.Team.Denied(), []string{"a:b"})
	}
}

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text + "deny: *a29\n"
}

// Whatever a stranger puts in a nested policy, the one above it stays in force.
func TestHostilePolicies(t *testing.T) {
	write := func(text string) func(*sandbox.Sandbox) error {
		return func(box *sandbox.Sandbox) error { return os.WriteFile(box.Path(PolicyName), []byte(text), 0o644) }
	}
	link := func(target string) func(*sandbox.Sandbox) error {
		return func(box *sandbox.Sandbox) error { return os.Symlink(target, box.Path(PolicyName)) }
	}
	tests := []struct {
		name   string
		create func(*sandbox.Sandbox) error
		want   string
	}{
		{"alias bomb", write(aliasBomb()), "aliases expand past the limit of 64 KiB"},
		{"alias of a long text", write("a: &a " + strings.Repeat("x", 50_000) + "\ndeny: [*a, *a]"), "aliases expand past"},
		{"alias of itself", write("deny: &a [*a]"), "aliases expand past"},
		{"deep nesting", write(strings.Repeat("[", 50_000)), "not valid YAML"},
		{"too large", write(strings.Repeat("#", maxFileBytes+1)), "the file is past the limit of 256 KiB"},
		{"too large together", write(strings.Repeat("#", maxFileBytes)), "this policy and those above it are past the limit"},
		{"costly expressions", write("checks:\n" + strings.Repeat("- {id: a:b, test: '.{1000}'}\n", 101)), "past the limit of 100000 states"},
		{"many rules", write("checks:\n" + strings.Repeat("- {programs: ["+strings.Repeat("a,", 3000)+"], rules: []}\n", 3)), "past the limit of 16 KiB"},
		{"a long subcommand", write("checks: {programs: [a], rules: [{or: [{command: '* * * * *'}]}]}"), "past the limit of 4 words"},
		{"a long context", write("context: {sensitive_paths: [" + strings.Repeat("a,", 201) + "]}"), "past the limit of 200 entries"},
		{"pipe", func(box *sandbox.Sandbox) error { return syscall.Mkfifo(box.Path(PolicyName), 0o644) }, "not a regular file"},
		{"folder", link("."), "not a regular file"},
		{"broken link", link("absent"), "no such file"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			box := sandbox.New(t)
			box.Write("../"+PolicyName, "ids: &ids [a:b]\ndeny: *ids")
			if err := test.create(box); err != nil {
				t.Fatal(err)
			}
			c, err := Load(box.Host)
			if err == nil || !strings.HasPrefix(err.Error(), box.Path(PolicyName)) || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			expectEqual(t, c.Settings.Team.Denied(), []string{"a:b"})
		})
	}
}

func TestPersonalFilesHaveLimitsToo(t *testing.T) {
	for _, file := range []string{settingsFile, checksFolder + "a.yaml"} {
		for text, want := range map[string]string{
			aliasBomb():                         ":5: aliases expand past the limit of 64 KiB",
			strings.Repeat("#", maxFileBytes+1): ": the file is past the limit of 256 KiB",
		} {
			box := sandbox.New(t)
			box.Write(file, text)
			_, err := Load(box.Host)
			expectEqual(t, fmt.Sprint(err), box.Path(file)+want)
		}
	}
}

func TestDir(t *testing.T) {
	box := sandbox.New(t)
	ours, upstreams := box.Path("../.config/shellfirm"), box.Path("../Library/Application Support/shellfirm")
	expectEqual(t, dirOn(host.MacOS, box.Host), ours)
	box.Files(upstreams + "/settings.yaml")
	expectEqual(t, dirOn(host.MacOS, box.Host), upstreams)
	expectEqual(t, dirOn(host.Linux, box.Host), ours)
	box.Files(ours + "/audit.log")
	expectEqual(t, dirOn(host.MacOS, box.Host), ours)

	box.Setenv("XDG_CONFIG_HOME", "relative")
	expectEqual(t, dirOn(host.Linux, box.Host), ours)
	box.Setenv("XDG_CONFIG_HOME", "/base")
	expectEqual(t, dirOn(host.Linux, box.Host), "/base/shellfirm")
	expectEqual(t, SettingsPath(host.Host{}), "")
}

func TestNearest(t *testing.T) {
	known := []string{"challenge", "min_severity", "deny_patterns_ids", "git:force_push", "git:reset", "gcp", "git", "npm"}
	for name, want := range map[string]string{
		"chalenge": "challenge", "Min-Severity": "min_severity", "deny": "deny_patterns_ids",
		"force_push": "git:force_push", "git:forcepush": "git:force_push", "git:rest": "git:reset", "colour": "", "": "",
		"gti": "git", "nope": "", "y": "",
	} {
		if got := nearest(name, known); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range []string{
		starterPolicy, starterSettings, "deny: &a [*a]",
		stored(f, "settings.yaml"), stored(f, "policy.yaml"), stored(f, "checks/regex.yaml"), stored(f, "checks/structured.yaml"),
	} {
		f.Add(text)
	}
	box := sandbox.New(f)
	box.Files(settingsFile, checksFolder+"a.yaml")
	box.Write("../"+PolicyName, "deny: [a:b]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, file := range []string{settingsFile, checksFolder + "a.yaml", PolicyName} {
			if err := os.WriteFile(box.Path(file), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if c, _ := Load(box.Host); !c.Settings.Denies("a:b") {
			t.Error("the outer policy was lost")
		}
	})
}

func BenchmarkLoadWithoutFiles(b *testing.B) {
	box := sandbox.New(b)
	for b.Loop() {
		if _, err := Load(box.Host); err != nil {
			b.Fatal(err)
		}
	}
}

func dirOn(system host.System, h host.Host) string {
	h.System = system
	return Dir(h)
}
