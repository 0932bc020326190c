package policy_test

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/effect"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	os.Exit(m.Run())
}

func newRule(id string, severity rule.Severity, supersedes ...string) *rule.Rule {
	group, _, _ := strings.Cut(id, ":")
	return &rule.Rule{ID: id, Group: group, Severity: severity, Supersedes: supersedes}
}

// onOneCommand returns a match of each rule, all on the same command.
func onOneCommand(rules ...*rule.Rule) []rule.Match {
	step := &effect.Step{}
	var matches []rule.Match
	for _, r := range rules {
		matches = append(matches, rule.Match{Rule: r, Step: step})
	}
	return matches
}

// describe lists findings by id, with "!" after one that is deny-listed.
func describe(findings []policy.Finding) string {
	var ids []string
	for _, finding := range findings {
		id := finding.Rule.ID
		if finding.DenyListed {
			id += "!"
		}
		ids = append(ids, id)
	}
	return strings.Join(ids, " ")
}

func TestSelect(t *testing.T) {
	var (
		tree     = newRule("fs:tree", rule.Critical, "fs-strict:any")
		strict   = newRule("fs-strict:any", rule.Medium)
		reset    = newRule("git:reset", rule.High)
		soft     = newRule("git:soft", rule.Low, "git:reset")
		softer   = newRule("git:softer", rule.Info, "git:soft")
		pipe     = newRule("shell:pipe", rule.High)
		general  = &rule.Rule{ID: "aws:delete", Group: "aws", Severity: rule.High, Fallback: true}
		exact    = newRule("aws:queue", rule.Medium)
		own      = newRule("mine-strict:deploy", rule.Low)
		team     = newRule("team:deploy", rule.Low, "git:reset")
		impostor = newRule("git:reset", rule.Info)
		usurper  = newRule("mine:usurper", rule.Info, "team:deploy")
		ping     = newRule("mine:ping", rule.High, "mine:pong")
		pong     = newRule("mine:pong", rule.High, "mine:ping")
	)
	type settings = policy.Settings
	list := func(names ...string) []string { return names }
	tests := []struct {
		name            string
		settings        settings
		rules           []*rule.Rule
		findings, minor string
	}{
		{"most severe first", settings{}, []*rule.Rule{exact, reset, tree}, "fs:tree git:reset aws:queue", ""},
		{"strict and shell are off", settings{}, []*rule.Rule{strict, pipe}, "", ""},
		{"until enabled", settings{EnabledGroups: list("FS-Strict", "shell")}, []*rule.Rule{strict, pipe}, "shell:pipe fs-strict:any", ""},
		{"a short enabled list switches nothing off", settings{EnabledGroups: list("fs")}, []*rule.Rule{reset, strict}, "git:reset", ""},
		{"disabling covers the strict twin", settings{EnabledGroups: list("fs-strict"), DisabledGroups: list("fs")}, []*rule.Rule{tree, strict}, "", ""},
		{"but not the other way", settings{DisabledGroups: list("fs-strict")}, []*rule.Rule{tree}, "fs:tree", ""},
		{"a custom group is on", settings{}, []*rule.Rule{own}, "mine-strict:deploy", ""},
		{"superseded", settings{EnabledGroups: list("fs-strict")}, []*rule.Rule{strict, tree}, "fs:tree", ""},
		{"superseded in a chain", settings{}, []*rule.Rule{reset, soft, softer}, "git:softer", ""},
		{"superseded in a circle", settings{}, []*rule.Rule{ping, pong}, "mine:ping mine:pong", ""},
		{"ignoring removes only its own id", settings{EnabledGroups: list("fs-strict"), Ignored: list("fs:tree")}, []*rule.Rule{strict, tree}, "fs-strict:any", ""},
		{"a fallback gives way", settings{}, []*rule.Rule{general, exact}, "aws:queue", ""},
		{"but not to a custom check", settings{}, []*rule.Rule{general, own, team}, "aws:delete mine-strict:deploy team:deploy", ""},
		{"a minor rule hides no major one", settings{Mode: policy.Mode{MinSeverity: rule.High}}, []*rule.Rule{reset, soft}, "git:reset", "git:soft"},
		{"nor a major fallback", settings{Mode: policy.Mode{MinSeverity: rule.High}}, []*rule.Rule{general, exact}, "aws:delete", "aws:queue"},
		{"denied and superseded", settings{Denied: list("fs-strict:any")}, []*rule.Rule{strict, tree}, "fs:tree!", ""},
		{"denied but not matched", settings{Denied: list("fs-strict:any")}, []*rule.Rule{tree}, "fs:tree", ""},
		{"denied and off", settings{Denied: list("Shell:Pipe")}, []*rule.Rule{pipe}, "shell:pipe!", ""},
		{"denied and minor", settings{Denied: list("git:soft"), Mode: policy.Mode{MinSeverity: rule.High}}, []*rule.Rule{soft}, "git:soft!", ""},
		{"a team's rule hides nothing", settings{}, []*rule.Rule{team, reset}, "git:reset team:deploy", ""},
		{"a team's rule replaces nothing", settings{}, []*rule.Rule{impostor, reset}, "git:reset git:reset", ""},
		{
			"nothing personal defeats a team's rule",
			settings{Ignored: list("team:deploy"), DisabledGroups: list("team"), Mode: policy.Mode{MinSeverity: rule.Critical}},
			[]*rule.Rule{team, usurper}, "team:deploy", "mine:usurper",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.settings.Origins = map[*rule.Rule]policy.Origin{
				own: policy.FromUser, usurper: policy.FromUser, team: policy.FromTeam, impostor: policy.FromTeam,
			}
			got := test.settings.Select(onOneCommand(test.rules...), policy.Person)
			if describe(got.Findings) != test.findings || describe(got.Minor) != test.minor {
				t.Errorf("got %q and minor %q, want %q and %q", describe(got.Findings), describe(got.Minor), test.findings, test.minor)
			}
		})
	}
}

func TestSelectSupersedesOnlyOnTheSameCommand(t *testing.T) {
	general, exact := newRule("git:general", rule.High), newRule("git:exact", rule.Low, "git:general")
	matches := slices.Concat(onOneCommand(general, exact), onOneCommand(general), onOneCommand(general))
	got := policy.Defaults().Select(matches, policy.Person)
	if describe(got.Findings) != "git:general git:exact" || len(got.Findings[0].Matches) != 2 {
		t.Fatalf("got %+v, want git:general with two matches, then git:exact", got.Findings)
	}
	if len(got.Dismissed) != 1 || got.Dismissed[0].Reason != "git:exact supersedes it" {
		t.Errorf("dismissed %+v", got.Dismissed)
	}
}

// Whatever the rules and the personal settings, a match on a team's deny list
// refuses people and agents, and every match is accounted for once.
func TestNothingDefeatsATeamsDeny(t *testing.T) {
	ids := []string{"fs:a", "fs:b", "fs-strict:c", "shell:d", "mine:e"}
	someIDs := rapid.SliceOfN(rapid.SampledFrom(ids), 0, 3)
	severity := rapid.Map(rapid.IntRange(1, 5), func(n int) rule.Severity { return rule.Severity(n) })
	rapid.Check(t, func(t *rapid.T) {
		s := policy.Defaults()
		s.Ignored, s.MinSeverity = someIDs.Draw(t, "ignored"), severity.Draw(t, "min")
		s.DisabledGroups = rapid.SliceOf(rapid.SampledFrom([]string{"fs", "shell", "mine"})).Draw(t, "disabled")
		s.Agent = policy.AgentSettings{AutoDenySeverity: rule.Critical, RequireHumanApproval: true, MinSeverity: new(severity.Draw(t, "agent min"))}
		s.Origins = map[*rule.Rule]policy.Origin{}
		var rules []*rule.Rule
		for _, id := range rapid.SliceOfN(rapid.SampledFrom(ids), 1, 6).Draw(t, "matched") {
			r := newRule(id, severity.Draw(t, "severity"), someIDs.Draw(t, "supersedes")...)
			r.Fallback = rapid.Bool().Draw(t, "fallback")
			s.Origins[r] = policy.Origin(rapid.IntRange(0, 2).Draw(t, "origin"))
			rules = append(rules, r)
		}
		s.Team.Bans = []policy.Ban{{ID: rules[0].ID}}

		selection := s.Select(onOneCommand(rules...), policy.Person)
		if v := s.Decide(selection, policy.Context{}, policy.Person); v.Action != policy.Deny || v.AgentAllowed || v.NeedsHuman {
			t.Fatalf("verdict %+v", v)
		}
		accounted := len(selection.Dismissed)
		for _, finding := range slices.Concat(selection.Findings, selection.Minor) {
			accounted += cmp.Or(len(finding.Matches), len(rules)) // A finding without a match fails too.
		}
		if accounted != len(rules) {
			t.Fatalf("%d matches became %+v", len(rules), selection)
		}
	})
}

func BenchmarkSelect(b *testing.B) {
	tree, strict := newRule("fs:tree", rule.Critical, "fs:any"), newRule("fs:any", rule.Medium)
	for _, commands := range []int{500, 5000} {
		var matches []rule.Match
		for range commands {
			matches = append(matches, onOneCommand(tree, strict)...)
		}
		b.Run(strconv.Itoa(commands), func(b *testing.B) {
			for b.Loop() {
				policy.Defaults().Select(matches, policy.Person)
			}
		})
	}
}
