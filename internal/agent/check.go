package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"shellfirm/internal/audit"
	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/host"
	"shellfirm/internal/policy"
)

// deadline is well inside the 10 seconds that "shellfirm connect" allows a
// hook. Most agents run the command when a hook times out.
const deadline = 7 * time.Second

// Checked is what is known of a call, even if checking it failed.
type Checked struct {
	Call       Call
	Assessment guard.Assessment
	// audited is set when the settings ask for a record.
	audited bool
}

// Check assesses a call in its directory, under the files in force at this moment.
// A panic or a hang is an error.
func Check(ctx context.Context, h host.Host, call Call) (Checked, error) {
	return contain(ctx, deadline, func(ctx context.Context) (Checked, error) { return check(ctx, h, call) })
}

func check(ctx context.Context, h host.Host, call Call) (Checked, error) {
	h = call.Host(h)
	cfg, err := config.Load(h)
	checked := Checked{Call: call, Assessment: guard.Assessment{Line: call.Command}, audited: cfg.Settings.AuditEnabled}
	if err != nil {
		return checked, err
	}
	assessment, err := guard.Guard{Host: h, Config: cfg}.Check(ctx, guard.Request{Line: call.Command, Caller: policy.Agent})
	if err == nil {
		checked.Assessment = assessment
	}
	return checked, err
}

// Record audits a match, or a command that was refused because of failure.
func (c Checked) Record(h host.Host, failure error) error {
	a := c.Assessment
	if !c.audited || failure == nil && len(a.Findings)+len(a.Minor) == 0 {
		return nil
	}
	outcome, reason := audit.Allowed, ""
	switch {
	case failure != nil:
		outcome, reason = audit.Denied, failure.Error()
	case a.Verdict.NeedsHuman:
		// A hook is never told what the user answers.
		outcome, reason = audit.Denied, a.Verdict.DenialReason+"; left to the user's approval"
	case !a.Verdict.AgentAllowed:
		outcome, reason = audit.Denied, a.Verdict.DenialReason
	case a.Verdict.Action == policy.Skip:
		outcome, reason = audit.Skipped, a.Verdict.SkipReason
	}
	event := audit.NewEvent(h.Now(), a, outcome)
	event.AgentName, event.AgentSessionID, event.Reason = c.Call.Agent, c.Call.Session, reason
	return audit.Open(h).Append(event)
}

// Serve answers the one payload on stdin. Its error is an [Objection], or a
// failure to write; the process must exit with 2 for either.
func (hook Hook) Serve(ctx context.Context, h host.Host, stdin io.Reader, stdout io.Writer) error {
	checked, err := contain(ctx, deadline, func(ctx context.Context) (Checked, error) {
		call, err := hook.readCall(stdin)
		if err != nil {
			return Checked{Call: call}, err
		}
		return check(ctx, h, call)
	})
	// A log that fails changes no verdict. Nor can it be reported: Gemini would
	// take the warning for the answer.
	_, _ = contain(ctx, time.Second, func(context.Context) (Checked, error) { return checked, checked.Record(h, err) })
	return hook.write(stdout, checked.Call, answerTo(checked.Call, checked.Assessment, err))
}

func (hook Hook) readCall(stdin io.Reader) (Call, error) {
	input, err := readInput(stdin)
	if err != nil {
		return Call{}, err
	}
	payload, err := parseObject(input)
	if err != nil {
		return Call{}, err
	}
	call, err := hook.read(payload)
	if call.Agent == "" {
		call.Agent = hook.Name
	}
	return call, err
}

// contain turns a panic or a hang in work into an error.
func contain(ctx context.Context, limit time.Duration, work func(context.Context) (Checked, error)) (Checked, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errors.New("there was no verdict within "+limit.String()))
	defer cancel()
	type result struct {
		checked Checked
		err     error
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
		r.checked, r.err = work(ctx)
	}()
	select {
	case r := <-done:
		return r.checked, r.err
	case <-ctx.Done():
		return Checked{}, context.Cause(ctx)
	}
}
