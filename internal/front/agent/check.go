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
	"shellfirm/internal/undo"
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
	save       audit.Save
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
	a, err := guardOn(h, cfg).Check(ctx, guard.Request{
		Line: call.Command, Dialect: call.dialect(h), Caller: policy.Agent,
		Hook: call.isHook, Preview: !call.isHook, Conversation: call.Session,
	})
	if info, failure := os.Stat(h.Dir); failure != nil || !info.IsDir() {
		a.Notes = append(a.Notes, "There is no directory "+h.Dir+" here, so nothing in it could be measured.")
	}
	return a, err
}

// Record audits a match, a save or a failure, if the settings ask for a log.
func (c Checked) Record(ctx context.Context, h host.Host) error {
	decision := c.decision()
	if !decision.IsNotable() {
		return nil
	}
	ctx, cancel := withDeadline(ctx, auditDeadline)
	defer cancel()
	_, err := contain(ctx, func() (struct{}, error) {
		// A check that failed may not have got as far as the settings.
		if !config.LoadPersonal(h).Settings.AuditEnabled {
			return struct{}{}, nil
		}
		return struct{}{}, audit.Open(h).Append(decision.Event(c.Call.Host(h)))
	})
	return err
}

func (c Checked) decision() audit.Decision {
	c.Assessment.Line = c.Call.Command // A check that failed has no assessment.
	return audit.Decision{
		Assessment: c.Assessment, Decider: policy.Agent, Agent: c.Call.Agent, Session: c.Call.Session,
		Unchecked: c.Err, Code: c.code, Save: c.save,
	}
}

// guardOn returns a guard that audits what its checkpoints save.
func guardOn(h host.Host, cfg config.Config) guard.Guard {
	return guard.Guard{Host: h, Config: cfg, Installed: connect.Protected, Checkpointed: func(e undo.Summary) {
		if cfg.Settings.AuditEnabled {
			_ = audit.Open(h).Append(audit.OfCheckpoint(h, e)) // A hook does not report a failure to write the log.
		}
	}}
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
