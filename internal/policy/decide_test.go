package policy_test

import (
	"reflect"
	"strings"
	"testing"

	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

func TestChallenge(t *testing.T) {
	tree, reset := newRule("fs:tree", rule.Critical), newRule("git:reset", rule.High)
	soft := newRule("git:soft", rule.Low, "git:reset")
	remote := policy.Context{Signals: []policy.Signal{{Level: policy.Elevated, Reason: "an SSH session"}}}
	onRelease := policy.Context{Branches: policy.BranchSet{Names: []string{"release/2"}}}
	override := func(challenge policy.Challenge, branches ...string) func(*policy.Settings) {
		return func(s *policy.Settings) {
			s.Team.Overrides = []policy.Floor{{Name: "git:reset", Challenge: challenge, OnBranches: branches}}
		}
	}
	tests := []struct {
		name    string
		change  func(*policy.Settings)
		rules   []*rule.Rule
		scope   loss.Scope
		context policy.Context
		want    string
	}{
		{name: "Critical in a project", rules: []*rule.Rule{tree}, scope: loss.Project, want: "Math"},
		{name: "Critical in a namespace", rules: []*rule.Rule{tree}, scope: loss.Namespace, want: "Yes: Critical severity at namespace scope"},
		{name: "High on the machine", rules: []*rule.Rule{reset}, scope: loss.Machine, want: "Math"},
		{name: "a raised context", rules: []*rule.Rule{reset}, context: remote, want: "Yes: an SSH session"},
		{
			name: "every reason for the top rung", rules: []*rule.Rule{tree}, scope: loss.Machine, context: remote,
			want: "Yes: an SSH session, Critical severity at machine scope",
		},
		{
			name: "no reason for a lower rung", rules: []*rule.Rule{tree}, scope: loss.Machine, context: remote,
			change: func(s *policy.Settings) { s.Challenge, s.Context.Floors[policy.Elevated] = policy.Enter, policy.Math },
			want:   "Yes: Critical severity at machine scope",
		},
		{
			name: "nothing to raise", rules: []*rule.Rule{tree}, context: remote, want: "Yes",
			change: func(s *policy.Settings) { s.Challenge = policy.Yes },
		},
		{
			name: "no floor per severity unless named", rules: []*rule.Rule{tree, reset}, want: "Enter",
			change: func(s *policy.Settings) { s.Challenge = policy.Enter },
		},
		{
			name: "a floor per severity", rules: []*rule.Rule{reset}, want: "Yes: severity_escalation for High",
			change: func(s *policy.Settings) { s.SeverityFloors.For[rule.High] = policy.Yes },
		},
		{
			name: "floors per severity switched off", rules: []*rule.Rule{tree}, scope: loss.Machine, want: "Math",
			change: func(s *policy.Settings) { s.SeverityFloors.Off, s.SeverityFloors.For[rule.Critical] = true, policy.Yes },
		},
		{
			name: "a floor per group", rules: []*rule.Rule{reset}, want: "Yes: group_escalation for git",
			change: func(s *policy.Settings) { s.GroupFloors = []policy.Floor{{Name: "git", Challenge: policy.Yes}} },
		},
		{
			name: "a floor for a superseded check", rules: []*rule.Rule{reset, soft}, want: "Yes: check_escalation for git:reset",
			change: func(s *policy.Settings) { s.CheckFloors = []policy.Floor{{Name: "git:reset", Challenge: policy.Yes}} },
		},
		{name: "an override", change: override(policy.Yes), rules: []*rule.Rule{reset}, want: "Yes: team policy for git:reset"},
		{name: "an override cannot lower", change: override(policy.Enter), rules: []*rule.Rule{reset}, want: "Math"},
		{name: "an override of another check", change: override(policy.Yes), rules: []*rule.Rule{tree}, want: "Math"},
		{name: "an override on another branch", change: override(policy.Yes, "main", "release"), rules: []*rule.Rule{reset}, context: onRelease, want: "Math"},
		{
			name: "an override on its branch", change: override(policy.Yes, "main", "release/*"), rules: []*rule.Rule{reset}, context: onRelease,
			want: "Yes: team policy for git:reset on branch release/2",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := policy.Defaults()
			if test.change != nil {
				test.change(&s)
			}
			selection := s.Select(onOneCommand(test.rules...), policy.Person)
			selection.Findings[0].Scope = test.scope
			verdict := s.Decide(selection, test.context, policy.Person)
			got := strings.TrimSuffix(verdict.Challenge.String()+": "+strings.Join(verdict.RaisedBy, ", "), ": ")
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestVerdict(t *testing.T) {
	var (
		recoverable = newRule("fs:committed", rule.Critical)
		teams       = newRule("team:committed", rule.High)
		lossy       = newRule("git:reset", rule.High)
		medium      = newRule("docker:stop", rule.Medium)
	)
	const (
		overHigh     = "Severity HIGH meets or exceeds agent auto-deny threshold HIGH"
		overCritical = "Severity CRITICAL meets or exceeds agent auto-deny threshold HIGH"
		listed       = "Command matches a deny-listed pattern"
		nothingLost  = "everything is recoverable"
	)
	type verdict = policy.Verdict
	trusting := func(s *policy.Settings) { s.Relief, s.Agent.Relief = policy.RecoverableToo, policy.RecoverableToo }
	tests := []struct {
		name   string
		change func(*policy.Settings)
		caller policy.Caller
		rules  []*rule.Rule
		want   verdict
	}{
		{name: "no match", want: verdict{Action: policy.Pass, AgentAllowed: true}},
		{name: "Medium", rules: []*rule.Rule{medium}, want: verdict{Action: policy.Ask, AgentAllowed: true}},
		{name: "High", rules: []*rule.Rule{medium, lossy}, want: verdict{Action: policy.Ask, DenialReason: overHigh}},
		{
			name: "approval", rules: []*rule.Rule{lossy}, change: func(s *policy.Settings) { s.Agent.RequireHumanApproval = true },
			want: verdict{Action: policy.Ask, DenialReason: overHigh, NeedsHuman: true},
		},
		{
			name: "deny-listed", rules: []*rule.Rule{medium}, change: func(s *policy.Settings) { s.Denied = []string{medium.ID} },
			want: verdict{Action: policy.Deny, DenialReason: listed},
		},
		{
			name: "agents inherit min_severity", rules: []*rule.Rule{lossy}, change: func(s *policy.Settings) { s.MinSeverity = rule.Critical },
			want: verdict{Action: policy.Skip, SkipReason: "under min_severity Critical", AgentAllowed: true},
		},
		{
			name: "a person is told what a stricter agent gets", rules: []*rule.Rule{lossy},
			change: func(s *policy.Settings) { s.MinSeverity, s.Agent.MinSeverity = rule.Critical, new(rule.Severity) },
			want:   verdict{Action: policy.Skip, SkipReason: "under min_severity Critical", DenialReason: overHigh},
		},
		{
			name: "and what a laxer one gets", rules: []*rule.Rule{lossy}, change: func(s *policy.Settings) { s.Agent.MinSeverity = new(rule.Critical) },
			want: verdict{Action: policy.Ask, AgentAllowed: true},
		},
		{name: "recoverable", rules: []*rule.Rule{recoverable}, want: verdict{Action: policy.Ask, OffersSkip: true, DenialReason: overCritical}},
		{
			name: "allow_recoverable is not inherited", rules: []*rule.Rule{recoverable}, change: func(s *policy.Settings) { s.Relief = policy.RecoverableToo },
			want: verdict{Action: policy.Skip, SkipReason: nothingLost, DenialReason: overCritical},
		},
		{
			name: "agent.allow_recoverable", rules: []*rule.Rule{recoverable}, caller: policy.Agent,
			change: func(s *policy.Settings) { s.Agent.Relief = policy.RecoverableToo },
			want:   verdict{Action: policy.Skip, SkipReason: nothingLost, AgentAllowed: true},
		},
		{
			name: "a measurement carries over to the agent's threshold", rules: []*rule.Rule{recoverable, medium},
			change: func(s *policy.Settings) { s.Agent.Relief, s.Agent.MinSeverity = policy.RecoverableToo, new(rule.High) },
			want:   verdict{Action: policy.Ask, AgentAllowed: true},
		},
		{name: "one match with a loss", rules: []*rule.Rule{recoverable, lossy}, change: trusting, want: verdict{Action: policy.Ask, DenialReason: overCritical}},
		{name: "one match unmeasured", rules: []*rule.Rule{recoverable, medium}, change: trusting, want: verdict{Action: policy.Ask, DenialReason: overCritical}},
		{name: "a team's check", rules: []*rule.Rule{teams}, change: trusting, want: verdict{Action: policy.Ask, DenialReason: overHigh}},
		{
			name: "recoverable and deny-listed", rules: []*rule.Rule{recoverable},
			change: func(s *policy.Settings) { trusting(s); s.Team.Bans = []policy.Ban{{ID: recoverable.ID}} },
			want:   verdict{Action: policy.Deny, DenialReason: listed, Bans: []policy.Ban{{ID: recoverable.ID}}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := policy.Defaults()
			s.Origins = map[*rule.Rule]policy.Origin{teams: policy.FromTeam}
			if test.change != nil {
				test.change(&s)
			}
			selection := s.Select(onOneCommand(test.rules...), test.caller)
			for i, finding := range selection.Findings {
				selection.Findings[i].Recoverable = finding.Rule == recoverable || finding.Rule == teams
			}
			test.want.Challenge, test.want.Approvable = policy.Math, test.want.Action != policy.Deny
			if got := s.Decide(selection, policy.Context{}, test.caller); !reflect.DeepEqual(got, test.want) {
				t.Errorf("got  %+v\nwant %+v", got, test.want)
			}
		})
	}
}
