package policy

import (
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/rule"
)

// escalation rises from the configured challenge to the strictest floor, and
// remembers the reasons for that one.
type escalation struct {
	base, top Challenge
	reasons   []string
}

func (l *escalation) raise(floor Challenge, reason string) {
	if floor > l.top {
		l.top, l.reasons = floor, nil
	}
	if floor == l.top && floor > l.base && !slices.Contains(l.reasons, reason) {
		l.reasons = append(l.reasons, reason)
	}
}

// challenge returns the strictest challenge that anything asks for and, if that
// is above the configured one, what asked for it.
func (s Settings) challenge(mode Mode, findings []Finding, context Context) (Challenge, []string) {
	l := &escalation{base: mode.Challenge, top: mode.Challenge}
	for _, signal := range context.Signals {
		l.raise(s.Context.Floors[signal.Level], signal.Reason)
	}
	for _, finding := range findings {
		mode.SeverityFloors.apply(l, finding)
		for _, r := range finding.Rules() {
			s.applyNamedFloors(l, r, context.Branches)
		}
	}
	if fault, found := s.governing(findings); found {
		l.raise(Yes, "the mistake at "+fault.Place)
	}
	return l.top, l.reasons
}

func (f SeverityFloors) apply(l *escalation, finding Finding) {
	if f.Off {
		return
	}
	severity := finding.Rule.Severity
	if severity == rule.Critical && finding.Scope >= loss.Namespace {
		l.raise(Yes, fmt.Sprintf("Critical severity at %s scope", strings.ToLower(finding.Scope.String())))
	}
	l.raise(f.For[severity], "severity_escalation for "+severity.String())
}

func (s Settings) applyNamedFloors(l *escalation, r *rule.Rule, branches BranchSet) {
	for _, floor := range s.GroupFloors {
		if InGroup(r, floor.Name) {
			l.raise(floor.Challenge, "group_escalation for "+floor.Name)
		}
	}
	for _, floor := range s.CheckFloors {
		if strings.EqualFold(floor.Name, r.ID) {
			l.raise(floor.Challenge, "check_escalation for "+r.ID)
		}
	}
	for _, floor := range s.Team.Overrides {
		if !strings.EqualFold(floor.Name, r.ID) {
			continue
		}
		if len(floor.OnBranches) == 0 {
			l.raise(floor.Challenge, "team policy for "+r.ID)
		} else if met := floor.OnBranches.metBy(branches); met != "" {
			l.raise(floor.Challenge, "team policy for "+r.ID+" on "+met)
		}
	}
}

// NeedsBranch reports whether a team's override of a finding depends on the branch.
func (s Settings) NeedsBranch(finding Finding) bool {
	rules := finding.Rules()
	return slices.ContainsFunc(s.Team.Overrides, func(floor Floor) bool {
		return len(floor.OnBranches) > 0 &&
			slices.ContainsFunc(rules, func(r *rule.Rule) bool { return strings.EqualFold(floor.Name, r.ID) })
	})
}
