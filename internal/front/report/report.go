// Package report turns an assessment into words and JSON. Every sentence about
// what a line would destroy is made here, from the items in the ledger.
package report

import (
	"slices"
	"strings"

	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

// alternativeSource is the only source that the published format knows.
const alternativeSource = "regex-pattern"

// Report is an assessment in the JSON form that programs rely on. Fields are
// only ever added.
type Report struct {
	Allowed               bool          `json:"allowed" jsonschema:"The verdict for agents, by rule: false from agent.auto_deny_severity up, or for a ban. So a Medium match is allowed, although check exits 1."`
	RiskLevel             string        `json:"risk_level" jsonschema:"The level of the context: Normal, Elevated or Critical."`
	Severity              *string       `json:"severity" jsonschema:"The highest that matched, from Info to Critical, or null."`
	MatchedRules          []MatchedRule `json:"matched_rules" jsonschema:"Each rule that matched, with the measurement of its own commands."`
	Alternatives          []Alternative `json:"alternatives" jsonschema:"Safer commands."`
	Context               Context       `json:"context" jsonschema:"The surroundings of the line."`
	RequiresHumanApproval bool          `json:"requires_human_approval" jsonschema:"Whether agent.require_human_approval turns a refusal into a question."`
	DenialReason          string        `json:"denial_reason,omitempty" jsonschema:"Why allowed is false."`
	Bans                  []Ban         `json:"bans,omitempty" jsonschema:"The first few bans of team policies that refuse the command."`
	Measurement
	LossDetails []string `json:"loss_details,omitempty" jsonschema:"A line on each of the first few things lost: lines changed, age, author."`
	Hooks       *Hooks   `json:"hooks,omitempty" jsonschema:"What would happen if the command were run here and now. This goes by what is lost, while allowed goes by rule. It is absent when no rule matches and nothing is lost."`
	// A field named Notes would hide that of the measurement from the schema, against which MCP results are validated.
	Remarks []string `json:"notes,omitempty" jsonschema:"Remarks on how the line was read, such as that it does not parse."`
}

// MatchedRule is one finding.
type MatchedRule struct {
	ID          string   `json:"id" jsonschema:"The check's id."`
	Description string   `json:"description" jsonschema:"What the command does."`
	Severity    string   `json:"severity" jsonschema:"From Info to Critical."`
	Group       string   `json:"group" jsonschema:"The check's group."`
	Via         []string `json:"via,omitempty" jsonschema:"For a match in a file that the command runs: the command, then each file and line on the way."`
	Measurement
}

// Lines returns what a banner says of the rule, after its description.
func (r MatchedRule) Lines() []string {
	if len(r.Via) == 0 {
		return r.Measurement.Lines()
	}
	return append([]string{"Reached by: " + strings.Join(r.Via, " → ")}, r.Measurement.Lines()...)
}

// via returns the way to a finding's first match in a followed file.
func via(a guard.Assessment, f policy.Finding) []string {
	at := slices.IndexFunc(f.Matches, func(m rule.Match) bool { return m.Step.Followed() })
	if at < 0 {
		return nil
	}
	start, places := f.Matches[at].Step.Route()
	way := []string{printable.Short(start.Command.String(), 80)}
	if start.Followed() {
		way[0] = printable.Short(a.Line, 80)
	}
	for _, place := range places {
		place.File = strings.TrimPrefix(place.File, a.Dir+"/")
		way = append(way, place.String())
	}
	return way
}

// Context is the surroundings of the line.
type Context struct {
	RiskLevel string   `json:"risk_level" jsonschema:"Normal, Elevated or Critical."`
	Labels    []string `json:"labels" jsonschema:"What was found: ssh=true, root=true, branch=NAME, push_to=NAME, k8s=NAME or path=PATH."`
}

// Of returns the report on a line. Its rules are in the order of the findings.
func Of(a guard.Assessment) Report {
	level := a.Context.Level.String()
	report := Report{
		Allowed:               a.Verdict.AgentAllowed,
		RiskLevel:             level,
		Severity:              orNull(a.Severity().String()),
		MatchedRules:          []MatchedRule{},
		Alternatives:          []Alternative{},
		Context:               Context{level, append([]string{}, a.Context.Labels...)},
		RequiresHumanApproval: a.Verdict.NeedsHuman,
		DenialReason:          a.Verdict.DenialReason,
		Bans:                  Bans(a.Verdict.Bans),
		Remarks:               a.Notes,
	}
	for _, finding := range a.Findings {
		r := finding.Rule
		report.MatchedRules = append(report.MatchedRules,
			MatchedRule{r.ID, r.Description, r.Severity.String(), r.Group, via(a, finding), ofFinding(a, finding)})
		offered := func(other Alternative) bool { return other.Command == r.Alternative }
		if hasAlternative(a.Plan, finding) && !slices.ContainsFunc(report.Alternatives, offered) {
			report.Alternatives = append(report.Alternatives,
				Alternative{Command: r.Alternative, Explanation: orNull(r.AlternativeInfo), Source: alternativeSource})
		}
	}
	if hooks := hooksOf(a); hooks != nil && *hooks != (Hooks{silent, silent}) {
		report.Hooks = hooks
	}
	if len(a.Findings) > 0 {
		report.Measurement = ofLine(a, report.MatchedRules)
	}
	return report
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// LossLine returns the one sentence on loss that follows the rules in a banner, and whether it is good news.
func (r Report) LossLine() (line string, recoverable bool) {
	unproven := func(rule MatchedRule) bool { return rule.Loss != Recoverable }
	if r.Loss == "" && len(r.MatchedRules) > 0 && !slices.ContainsFunc(r.MatchedRules, unproven) {
		return "That is committed or can be rebuilt. The other commands on the line were not measured.", true
	}
	return r.Loss, r.Loss == Recoverable
}
