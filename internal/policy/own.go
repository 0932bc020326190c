package policy

import (
	"shellfirm/internal/effect"
	"shellfirm/internal/rule"
)

// AssetRules returns the rules that keep an agent from changing its guard.
func AssetRules() (rules []*rule.Rule) {
	for asset := effect.Settings; asset <= effect.Approval; asset++ {
		rules = append(rules, assetRule(asset))
	}
	return rules
}

// UnreadableChecks returns the rule that stands in for the checks of a file with a mistake.
func UnreadableChecks() *rule.Rule {
	return &rule.Rule{
		ID: "shellfirm:unreadable_checks", Group: "shellfirm", Severity: rule.High,
		Description: "A check that cannot be read may apply to this command.",
	}
}

// WhyUnreported says why the settings keep a rule from stopping a caller, or is empty if they do not.
func (s Settings) WhyUnreported(r *rule.Rule, caller Caller) string {
	threshold := s.For(caller).MinSeverity
	status := s.status(r, threshold)
	if status.dismissal == "" && status.minor {
		return "it is under min_severity, " + threshold.String()
	}
	return status.dismissal
}
