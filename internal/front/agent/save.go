package agent

import (
	"cmp"
	"context"
	"strings"

	"shellfirm/internal/config"
	"shellfirm/internal/front/allow"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/redact"
	"shellfirm/internal/front/report"
	"shellfirm/internal/lang/patch"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

// key is the same before and after a call.
func (c Call) key() string {
	return strings.Join([]string{c.Agent, c.Session, cmp.Or(c.ID, c.Command)}, "\x00")
}

// admit saves what the call destroys if it may run, or may once the user agrees. A failure to save refuses it.
func (c Checked) admit(ctx context.Context, h host.Host) Checked {
	a := &c.Assessment
	if c.Err != nil || a.Undo == nil || !a.Verdict.AgentAllowed && (!a.Verdict.NeedsHuman || !c.Call.canAsk) {
		return c
	}
	type saved struct {
		command string
		receipt undo.Receipt
	}
	done, err := contain(ctx, func() (saved, error) {
		origin := undo.Origin{Command: redact.Line(*a), Agent: c.Call.Agent, Session: c.Call.Session}
		receipt, err := a.Admit(ctx, undo.Call{Origin: origin, Key: c.Call.key()}, nil)
		return saved{origin.Command, receipt}, err
	})
	c.save = audit.Save{Command: done.command, ID: done.receipt.ID, Err: err}
	switch {
	case a.Stops(err):
		a.Verdict, c.saveFailed = a.Verdict.Unsaved(err), true
	case err != nil:
		c.notice = notice{report.NotSaved(err), report.NotSaved(err)}
	case !c.Call.isFileTool || strings.Contains(c.Call.Command, string(patch.Delete)+" "): // To change a file is an agent's ordinary work.
		c.notice = savedNotice(h, done.receipt)
	}
	return c
}

// afterCall finishes what was saved for a call, and tells of the work that turns out to be gone.
func afterCall(ctx context.Context, h host.Host, call Call) notice {
	ctx, cancel := withDeadline(ctx, verdictDeadline)
	defer cancel()
	h = call.Host(h)
	receipt, _ := contain(ctx, func() (undo.Receipt, error) { // Undo does without, as it does if this hook never comes.
		_ = allow.Open(h).Tidy() // The next call will do.
		return guardOn(h, config.LoadPersonal(h)).Store().End(ctx, call.key())
	})
	return savedNotice(h, receipt)
}

func savedNotice(h host.Host, receipt undo.Receipt) notice {
	return notice{person: report.Saved(h, receipt, false), model: report.Saved(h, receipt, true)}
}
