// Package losstest lets a measurer's test check a whole line. Only tests import it.
package losstest

import (
	"context"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

// Finding is a finding with its measurement in words, which is nil if there is no number.
type Finding struct {
	policy.Finding
	Radius *report.Measurement
}

// Assess checks a line under the sandbox's settings, with no deadline that a
// busy machine could miss. It runs nothing.
func Assess(t sandbox.T, box *sandbox.Sandbox, line string) guard.Assessment {
	t.Helper()
	cfg, err := config.Load(box.Host)
	if err != nil {
		t.Fatalf("%v", err)
	}
	var assessment guard.Assessment
	sandbox.Timeless(t, func() {
		assessment, err = guard.Guard{Host: box.Host, Config: cfg}.Check(context.Background(), guard.Request{Line: line})
	})
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return assessment
}

// Findings returns the findings of an assessment, the gravest first.
func Findings(a guard.Assessment) (findings []Finding) {
	for i, matched := range report.Of(a).MatchedRules {
		findings = append(findings, Finding{Finding: a.Findings[i]})
		if matched.Impact != nil {
			findings[i].Radius = &matched.Measurement
		}
	}
	return findings
}
