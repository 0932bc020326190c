package cli

import (
	"context"
	"errors"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
)

// origin is how a person's line reached us.
type origin int

const (
	fromCheck origin = iota
	// fromHook is a line that a shell is about to run.
	fromHook
)

// confront checks a person's line, challenges them if it is risky, and records
// the decision. It reports whether the line may run.
func (a *app) confront(ctx context.Context, cfg config.Config, request guard.Request, from origin) (bool, error) {
	ctx, dialog := challenge.Open(ctx, a.host, a.stderr)
	defer dialog.Close()
	dialog.ForShell = from == fromHook
	request.Measuring = dialog.Measuring

	assessment, err := guard.Guard{Host: a.host, Config: cfg}.Check(ctx, request)
	if err != nil && from == fromHook {
		// A shell runs the line when its hook fails, so that nobody is locked out.
		assessment, err = unchecked(request.Line, err), nil
	}
	switch {
	case err != nil:
		return false, err
	case assessment.Verdict.Action == policy.Pass:
		return true, nil
	case assessment.Verdict.Action == policy.Skip:
		a.record(cfg, audit.NewEvent(a.host.Now(), assessment, audit.Skipped))
		return ctx.Err() == nil, nil
	}

	refusal := dialog.Confront(ctx, challenge.Banner{Assessment: assessment, ShowCommand: dialog.ForShell})
	if errors.Is(refusal, challenge.ErrNoTerminal) {
		a.report("refused", withHint(refusal, "a script can use \"shellfirm check\" with --test or --json"))
	}
	a.record(cfg, a.answered(assessment, refusal))
	return refusal == nil, nil
}

// confirm asks before one of our own commands destroys something. With nobody
// to ask, it fails with the given code.
func (a *app) confirm(ctx context.Context, warning string, unasked int) error {
	ctx, dialog := challenge.Open(ctx, a.host, a.stderr)
	defer dialog.Close()
	switch err := dialog.Confirm(ctx, warning); {
	case errors.Is(err, challenge.ErrNoTerminal):
		return fail(unasked, withHint(err, "pass --yes to go on without being asked"))
	case err != nil:
		return exit(exitFailed)
	}
	return nil
}

// unchecked is the assessment of a line that could hide anything, such as one past a limit.
func unchecked(line string, cause error) guard.Assessment {
	return guard.Assessment{
		Line:    line,
		Verdict: policy.Verdict{Action: policy.Ask, Challenge: policy.Yes},
		Notes:   []string{"This line was not checked: " + cause.Error() + "."},
	}
}

// answered describes how a confrontation ended.
func (a *app) answered(assessment guard.Assessment, refusal error) audit.Event {
	event := audit.NewEvent(a.host.Now(), assessment, audit.Allowed)
	if assessment.Verdict.Action == policy.Ask {
		event.Challenge = new(assessment.Verdict.Challenge.String())
	}
	switch {
	case refusal == nil:
	case errors.Is(refusal, challenge.ErrDeclined):
		event.Outcome = audit.Denied
	case errors.Is(refusal, challenge.ErrDenyListed), errors.Is(refusal, challenge.ErrNoTerminal):
		event.Outcome, event.Reason = audit.Denied, refusal.Error()
	default:
		event.Outcome, event.Reason = audit.Cancelled, refusal.Error()
	}
	return event
}

// record appends to the audit log, if that is switched on.
func (a *app) record(cfg config.Config, event audit.Event) {
	if cfg.Settings.AuditEnabled {
		a.warnUnrecorded(audit.Open(a.host).Append(event))
	}
}

// warnUnrecorded reports a failure to write the audit log, if there was one.
func (a *app) warnUnrecorded(err error) {
	if err != nil {
		a.warn(withHint(err, `repair that, or set "audit_enabled: false" in settings.yaml`))
	}
}
