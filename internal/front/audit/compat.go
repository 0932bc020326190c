package audit

import (
	"context"

	"shellfirm/internal/front/redact"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/trace"
)

// maskedCommand masks the command for display, because the Rust shellfirm wrote
// secrets to the log as they were typed. The line is read in no directory and not measured.
func (e Event) maskedCommand() string {
	if e.Redacted {
		return e.Command
	}
	a := guard.Assessment{Line: e.Command}
	a.Plan, _ = trace.Plan(context.Background(), disk.NewView(host.Host{}), trace.Line{Text: e.Command}) // Without a plan more is masked.
	a.Findings = []policy.Finding{{Matches: rule.MatchBuiltin(a.Plan).Matches}}
	return redact.Line(a)
}
