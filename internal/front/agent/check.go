package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/sys/host"
)

// Together these are inside the 10 seconds that "shellfirm connect" allows a
// hook. Most agents run the command when a hook times out.
const (
	verdictDeadline = 7 * time.Second
	auditDeadline   = 2 * time.Second
)

// Checked is a call and what came of checking it.
type Checked struct {
	Call       Call
	Assessment guard.Assessment
	// Err is why there is no assessment. It stands for a refusal.
	Err error

	notice notice
	// code is that of the request which a refusal has left, or of the approval that let the call through.
	code       string
	saveFailed bool
}

// Check assesses a call in its directory, under the files in force at this moment.
// A panic or a hang is an error.
func Check(ctx context.Context, h host.Host, call Call) Checked {
	ctx, cancel := withDeadline(ctx, verdictDeadline)
	defer cancel()
	assessment, err := contain(ctx, func() (guard.Assessment, error) { return assess(ctx, call.Host(h), call) })
	return Checked{Call: call, Assessment: assessment, Err: err}
}

func assess(ctx context.Context, h host.Host, call Call) (guard.Assessment, error) {
	cfg, err := config.Load(h)
	if err != nil {
		return guard.Assessment{}, err
	}
	a, err := guard.Guard{Host: h, Config: cfg, Installed: connect.Protected}.Check(ctx, guard.Request{
		Line: call.Command, Dialect: call.dialect(h), Caller: policy.Agent,
		Hook: call.isHook, Preview: !call.isHook, Conversation: call.Session,
	})
	if info, failure := os.Stat(h.Dir); failure != nil || !info.IsDir() {
		a.Notes = append(a.Notes, "There is no directory "+h.Dir+" here, so nothing in it could be measured.")
	}
	return a, err
}

// Record audits a match or a failure, if the settings ask for a log.
func (c Checked) Record(ctx context.Context, h host.Host) error {
	if c.Err == nil && len(c.Assessment.Findings)+len(c.Assessment.Minor) == 0 && c.Assessment.Verdict.UnsavedBecause == "" {
		return nil
	}
	ctx, cancel := withDeadline(ctx, auditDeadline)
	defer cancel()
	_, err := contain(ctx, func() (struct{}, error) {
		// A check that failed may not have got as far as the settings.
		if !config.LoadPersonal(h).Settings.AuditEnabled {
			return struct{}{}, nil
		}
		return struct{}{}, audit.Open(h).Append(c.event(h.Now()))
	})
	return err
}

func (c Checked) event(now time.Time) audit.Event {
	verdict := c.Assessment.Verdict
	outcome, reason := audit.Allowed, ""
	switch {
	case c.Err != nil:
		outcome, reason = audit.Denied, c.Err.Error()
	case verdict.NeedsHuman:
		// A hook is never told what the user answers.
		outcome, reason = audit.Denied, verdict.DenialReason+"; left to the user's approval"
	case !verdict.AgentAllowed:
		outcome, reason = audit.Denied, verdict.DenialReason
	case c.code != "":
		reason = "let through once by shellfirm allow " + c.code
	case verdict.Action == policy.Skip:
		outcome, reason = audit.Skipped, verdict.SkipReason
	}
	c.Assessment.Line = c.Call.Command // A check that failed has no assessment.
	event := audit.NewEvent(now, c.Assessment, outcome)
	event.Reason = reason
	event.AgentName, event.AgentSessionID = c.Call.Agent, c.Call.Session
	return event
}

func withDeadline(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, errors.New("gave up after "+limit.String()))
}

// contain turns a panic in work into an error, and stops waiting when ctx ends.
func contain[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("internal error: %v", cause)
			}
			done <- r
		}()
		r.value, r.err = work()
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}
