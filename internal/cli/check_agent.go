package cli

import (
	"context"
	"errors"
	"fmt"

	"shellfirm/internal/agent"
	"shellfirm/internal/audit"
	"shellfirm/internal/blast"
	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
)

// checkForAgent is "check" as upstream spells it: with the agent settings, no
// prompt, and upstream's exit codes. failure is why the call could not be read.
func (a *app) checkForAgent(ctx context.Context, o checkOptions, call agent.Call, failure error) error {
	if errors.Is(failure, agent.ErrNoCommand) {
		return fail(exitMisuse, withHint(failure, `send the command itself, or {"command": "..."}`))
	}
	var assessment guard.Assessment
	if failure == nil {
		assessment, failure = a.assessForAgent(ctx, call, o.stdin)
	}
	switch {
	case o.format == "json" && o.exitCode:
		return agent.WriteHookAnswer(a.stdout, call, assessment, failure)
	case failure != nil:
		return failure // Agents take exit code 2 for a refusal.
	case o.format == "json":
		return a.printReport(assessment)
	case len(assessment.Findings) == 0:
		fmt.Fprintln(a.stderr, "No risky patterns matched.")
		return nil
	}
	fmt.Fprintf(a.stderr, "%s matched.\n", blast.Count(len(assessment.Findings), "risky pattern"))
	if assessment.Verdict.AgentAllowed {
		fmt.Fprintln(a.stderr, agent.Explain(assessment))
		return nil
	}
	fmt.Fprintln(a.stderr, "BLOCKED:", agent.Explain(assessment))
	if o.exitCode {
		return exit(exitUsage)
	}
	return nil
}

func (a *app) assessForAgent(ctx context.Context, call agent.Call, audited bool) (guard.Assessment, error) {
	h := call.Host(a.host)
	cfg, err := config.Load(h)
	if err != nil {
		return guard.Assessment{}, err
	}
	assessment, err := guard.Guard{Host: h, Config: cfg}.Check(ctx, guard.Request{Line: call.Command, Caller: policy.Agent})
	if err == nil && audited && assessment.Verdict.Action != policy.Pass {
		outcome := audit.Allowed
		if !assessment.Verdict.AgentAllowed {
			outcome = audit.Denied
		} else if assessment.Verdict.Action == policy.Skip {
			outcome = audit.Skipped
		}
		event := audit.NewEvent(h.Now(), assessment, outcome)
		event.AgentName, event.AgentSessionID = "claude-code", call.Session
		a.record(cfg, event)
	}
	return assessment, err
}
