package policy

import (
	"fmt"
	"slices"

	"shellfirm/internal/rule"
)

// Decide gives the verdict on a selection that was made for the same caller,
// once its findings have their scopes and measurements.
func (s Settings) Decide(selection Selection, context Context, caller Caller) Verdict {
	mode := s.For(caller)
	findings := selection.Findings
	verdict := Verdict{Challenge: mode.Challenge}
	switch {
	case len(findings) == 0 && len(selection.Minor) == 0:
		verdict.Action = Pass
	case len(findings) == 0:
		verdict.Action, verdict.SkipReason = Skip, SkipReason("under min_severity "+mode.MinSeverity.String())
	case slices.ContainsFunc(findings, func(f Finding) bool { return f.Protected }):
		return Verdict{Action: Deny, Challenge: mode.Challenge, DenialReason: "An agent may not change its own guard"}
	case anyDenied(findings):
		verdict.Action, verdict.Bans = Deny, FirstBans(findings...)
	case mode.Relief == RecoverableToo && s.recoverable(findings):
		verdict.Action, verdict.SkipReason = Skip, AllRecoverable
	default:
		verdict.Action, verdict.OffersSkip = Ask, s.recoverable(findings)
		verdict.Challenge, verdict.RaisedBy = s.challenge(mode, findings, context)
	}

	if s.For(Agent).MinSeverity != mode.MinSeverity {
		findings = s.Reselect(selection, Agent).Findings
	}
	verdict.DenialReason = s.agentRefusal(findings)
	verdict.AgentAllowed = verdict.DenialReason == ""
	_, governed := s.governing(findings)
	// A person cannot pass a deny list at a prompt, so neither can their approval.
	verdict.NeedsHuman = !verdict.AgentAllowed && s.Agent.RequireHumanApproval && !anyDenied(findings) && !governed
	verdict.Approvable = !anyDenied(findings) && !governed && !slices.ContainsFunc(s.Faults, Fault.refusesAgents)
	return verdict
}

// agentRefusal says why an agent may not run the line, or is empty if it may.
func (s Settings) agentRefusal(findings []Finding) string {
	var highest rule.Severity
	for _, finding := range findings {
		highest = max(highest, finding.Rule.Severity)
	}
	fault, governed := s.governing(findings)
	unread := slices.IndexFunc(s.Faults, Fault.refusesAgents)
	switch {
	case anyDenied(findings):
		return banReason(findings)
	case governed:
		return "The mistake at " + fault.Place + " may hide a ban on this command"
	case unread >= 0:
		return "Agents are refused until the mistake at " + s.Faults[unread].Place + " is corrected"
	case len(findings) == 0, highest < s.Agent.AutoDenySeverity, s.Agent.Relief == RecoverableToo && s.recoverable(findings):
		return ""
	}
	return fmt.Sprintf("Severity %s meets or exceeds agent auto-deny threshold %s",
		highest.Upper(), s.Agent.AutoDenySeverity.Upper())
}

// Reselect selects again at another caller's threshold. A measurement carries
// over when it covers the same matches.
func (s Settings) Reselect(selection Selection, caller Caller) Selection {
	var matches []rule.Match
	for _, finding := range slices.Concat(selection.Findings, selection.Minor) {
		if !finding.Protected {
			matches = append(matches, finding.Matches...)
		}
	}
	for _, dismissal := range selection.Dismissed {
		matches = append(matches, dismissal.Match)
	}
	again := s.Select(matches, caller)
	for i, finding := range again.Findings {
		for _, measured := range selection.Findings {
			if measured.Rule == finding.Rule && len(measured.Matches) == len(finding.Matches) {
				again.Findings[i] = measured
			}
		}
	}
	return again
}

// recoverable reports whether allow_recoverable may pass the line. Being a
// personal setting, it never passes a team's check, or what may be banned.
func (s Settings) recoverable(findings []Finding) bool {
	_, governed := s.governing(findings)
	return !governed && !slices.ContainsFunc(findings, func(f Finding) bool {
		return !f.Recoverable || s.Origins[f.Rule] == FromTeam
	})
}

func anyDenied(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.DenyListed })
}
