package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
)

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
