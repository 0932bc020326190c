package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"shellfirm/internal/front/agent"
	"shellfirm/internal/sys/printable"
)

// checkForAgent is "check" as upstream spells it: with the agent settings, no
// prompt, and upstream's exit codes. failure is why the call could not be read.
func (a *app) checkForAgent(ctx context.Context, o checkOptions, call agent.Call, failure error) error {
	if errors.Is(failure, agent.ErrNoCommand) {
		return fail(exitMisuse, withHint(failure, `send the command itself, or {"command": "..."}`))
	}
	call.Agent = cmp.Or(call.Agent, "stdin")
	checked := agent.Checked{Call: call, Err: failure}
	if failure == nil {
		checked = agent.Check(ctx, a.host, call)
	}
	if o.stdin {
		a.warnUnrecorded(checked.Record(ctx, a.host))
	}
	assessment := checked.Assessment
	switch {
	case o.format == "json" && o.exitCode:
		return checked.WriteHookAnswer(a.stdout)
	case checked.Err != nil:
		return checked.Err // Agents take exit code 2 for a refusal.
	case o.format == "json":
		return a.printReport(assessment)
	case len(assessment.Findings) == 0:
		fmt.Fprintln(a.stderr, "No risky patterns matched.")
		return nil
	}
	fmt.Fprintf(a.stderr, "%s matched.\n", printable.Count(len(assessment.Findings), "risky pattern"))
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
