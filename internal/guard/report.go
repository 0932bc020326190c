package guard

import (
	"slices"

	"shellfirm/internal/loss"
	"shellfirm/internal/policy"
)

// alternativeSource is the only source that the published format knows.
const alternativeSource = "regex-pattern"

// Report is an [Assessment] in the JSON form that programs rely on. Fields are
// only ever added.
type Report struct {
	Allowed               bool          `json:"allowed"`
	RiskLevel             string        `json:"risk_level"`
	Severity              *string       `json:"severity"`
	MatchedRules          []MatchedRule `json:"matched_rules"`
	Alternatives          []Alternative `json:"alternatives"`
	Context               ReportContext `json:"context"`
	RequiresHumanApproval bool          `json:"requires_human_approval"`
	DenialReason          string        `json:"denial_reason,omitempty"`
	Measurement
	Notes []string `json:"notes,omitempty"`
}

// MatchedRule is one finding.
type MatchedRule struct {
	ID          string `json:"id"`
	Description string `json:"description"`
	Severity    string `json:"severity"`
	Group       string `json:"group"`
	Measurement
}

// Measurement is a blast radius. All of it is absent when nothing was measured.
type Measurement struct {
	Scope  string       `json:"blast_radius_scope,omitempty"`
	Detail string       `json:"blast_radius_detail,omitempty"`
	Notes  []string     `json:"blast_radius_notes,omitempty"`
	Loss   string       `json:"blast_radius_loss,omitempty"`
	Impact *loss.Impact `json:"impact,omitempty"`
}

// Alternative is a safer command.
type Alternative struct {
	Command     string  `json:"command"`
	Explanation *string `json:"explanation"`
	Source      string  `json:"source"`
}

// ReportContext is the surroundings of the line.
type ReportContext struct {
	RiskLevel string   `json:"risk_level"`
	Labels    []string `json:"labels"`
}

// Report returns the JSON form.
func (a Assessment) Report() Report {
	level := a.Context.Level.String()
	report := Report{
		Allowed:               a.Verdict.AgentAllowed,
		RiskLevel:             level,
		Severity:              orNull(a.Severity().String()),
		MatchedRules:          []MatchedRule{},
		Alternatives:          []Alternative{},
		Context:               ReportContext{level, append([]string{}, a.Context.Labels...)},
		RequiresHumanApproval: a.Verdict.NeedsHuman,
		DenialReason:          a.Verdict.DenialReason,
		Notes:                 a.Notes,
	}
	if widest, ok := a.Widest(); ok {
		report.Measurement = measurement(widest)
	}
	for _, finding := range a.Findings {
		r := finding.Rule
		report.MatchedRules = append(report.MatchedRules,
			MatchedRule{r.ID, r.Description, r.Severity.String(), r.Group, measurement(finding)})
		offered := func(other Alternative) bool { return other.Command == r.Alternative }
		if r.Alternative != "" && !slices.ContainsFunc(report.Alternatives, offered) {
			report.Alternatives = append(report.Alternatives,
				Alternative{r.Alternative, orNull(r.AlternativeInfo), alternativeSource})
		}
	}
	return report
}

func measurement(finding policy.Finding) Measurement {
	radius := finding.Radius
	if radius == nil {
		return Measurement{}
	}
	return Measurement{finding.Scope.String(), radius.Detail, radius.Notes, radius.Loss, &radius.Impact}
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
