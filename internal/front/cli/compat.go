package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"shellfirm/internal/config"
	"shellfirm/internal/front/agent"
	"shellfirm/internal/guard"
	"shellfirm/internal/sys/printable"
)

// forAgent reports whether the flags are those by which the Rust shellfirm checks an agent's command.
func (o checkOptions) forAgent() bool {
	return !o.test && !o.json && (o.stdin || o.format != "" || o.exitCode)
}

// checkForAgent answers as the Rust shellfirm does: with the agent settings, no
// prompt, and its exit codes. failure is why the call could not be read.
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

const noEffect = "accepted for compatibility; has no effect"

func acceptLogFlag(root *cobra.Command) {
	root.PersistentFlags().String("log", "", noEffect)
	cobra.CheckErr(root.PersistentFlags().MarkHidden("log"))
}

func acceptDirectTTYFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("direct-tty", false, noEffect)
	cobra.CheckErr(cmd.Flags().MarkHidden("direct-tty"))
}

// addUpstreamSetters adds the Rust shellfirm's config commands that have no
// counterpart here. Each fails with a hint that names the keys to edit.
func addUpstreamSetters(parent *cobra.Command) {
	for name, keys := range map[string]string{
		"context":    "the context key",
		"escalation": "severity_escalation, group_escalation or check_escalation",
		"llm":        "the llm key, though nothing reads it",
	} {
		parent.AddCommand(&cobra.Command{Use: name, Hidden: true, DisableFlagParsing: true, RunE: func(*cobra.Command, []string) error {
			return withHint(fmt.Errorf(`"config %s" has no setters here`, name), `run "shellfirm config edit" and set `+keys)
		}})
	}
}

// listedCheck has the Rust shellfirm's names for the fields of a check.
type listedCheck struct {
	ID              string `yaml:"id"`
	Description     string `yaml:"description"`
	From            string `yaml:"from"`
	Alternative     string `yaml:"alternative,omitempty"`
	AlternativeInfo string `yaml:"alternative_info,omitempty"`
	Severity        string `yaml:"severity"`
}

func (a *app) listMatches(ctx context.Context, cfg config.Config, request guard.Request) error {
	request.VerdictOnly = true
	assessment, err := guard.Guard{Host: a.host, Config: cfg}.Check(ctx, request)
	if err != nil {
		return err
	}
	var checks []listedCheck
	for _, finding := range assessment.Findings {
		r := finding.Rule
		checks = append(checks, listedCheck{r.ID, r.Description, r.Group, r.Alternative, r.AlternativeInfo, r.Severity.String()})
	}
	return yaml.NewEncoder(a.stderr).Encode(checks)
}
