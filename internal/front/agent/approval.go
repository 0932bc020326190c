package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"shellfirm/internal/front/allow"
	"shellfirm/internal/front/report"
	"shellfirm/internal/sys/host"
)

// approvalGrace is time past the verdict's deadline, since a save that ran into that deadline needs a code too.
const approvalGrace = 500 * time.Millisecond

// awaitsApproval reports whether the call is refused, and "shellfirm allow" could let it through.
func (c Checked) awaitsApproval() bool {
	v := c.Assessment.Verdict
	return c.Err == nil && !v.AgentAllowed && v.Approvable && (!v.NeedsHuman || !c.Call.canAsk)
}

// approve lets a refused call through if the person has allowed it, and otherwise leaves a request for them.
// If the store fails, the refusal stands and has no code.
func (c Checked) approve(ctx context.Context, h host.Host, hook string) Checked {
	if !c.awaitsApproval() {
		return c
	}
	deadline, _ := ctx.Deadline()
	late, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline.Add(approvalGrace))
	defer cancel()

	store, refused := allow.Open(h), c.request(h)
	if approval, _ := contain(late, func() (*allow.Request, error) { return store.Spend(refused, hook) }); approval != nil {
		v := &c.Assessment.Verdict
		v.AgentAllowed, v.NeedsHuman, v.DenialReason = true, false, ""
		v.UnsavedBecause, c.code = cmp.Or(v.UnsavedBecause, approval.UnsavedBecause), approval.Code
		if c.saveFailed {
			text := report.NotSaved(errors.New(v.UnsavedBecause))
			c.notice = notice{text, text}
			return c
		}
		// If the save fails, the person has not agreed to that.
		if c = c.admit(ctx, h); !c.awaitsApproval() {
			return c
		}
	}
	again := c.request(h)
	c.code, _ = contain(late, func() (string, error) { return store.Add(again) })
	return c
}

func (c Checked) request(h host.Host) allow.Request {
	r := allow.NewRequest(h, c.Assessment)
	r.Agent, r.Session, r.Dialect = c.Call.Agent, c.Call.Session, c.Call.dialect(h)
	return r
}
