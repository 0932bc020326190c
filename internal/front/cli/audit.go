package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/sys/printable"
)

const auditExitCodes = "The exit code is 1 if the log cannot be read, and 2 for a wrong flag."

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "audit", Short: "Read, sum up or delete the log of decisions"}
	cmd.RunE = func(*cobra.Command, []string) error { return cmd.Help() }
	erase := a.askingCommand("clear", "Delete the log", exitFailed, a.clearAudit)
	erase.Long = `Delete the log and its older files, once you type "yes".

The exit code is 1 if that fails, if you decline, or if there is no terminal to ask on.`
	return parentOf(cmd, a.auditShowCommand(), a.auditSummaryCommand(), erase)
}

func (a *app) auditShowCommand() *cobra.Command {
	var query audit.Query
	var raw bool
	var causes strings.Builder
	for _, d := range audit.Causes {
		fmt.Fprintf(&causes, "  %-10s %-22s %s\n", d.Outcome, d.Cause, d.Meaning)
	}
	cmd := &cobra.Command{
		Use:   "show",
		Short: "Show the decisions, the oldest first",
		Long: `Show each decision on a matched line, each save for undo, and each undo and redo, the
oldest first. A terminal gets a table in local time, and a pipe the log's own lines of
JSON. The log is audit.log, beside the settings, with older events in audit.log.1 and
up. A damaged line is skipped with a warning.

Each event has an outcome and one of these causes:

` + causes.String() + `
Events from the first release and from the Rust shellfirm have no cause or folder, so
--cause and --here leave them out. Their commands are masked again in the table, but
not in JSON. A time without a zone is local.

` + auditExitCodes,
		Example: `  shellfirm audit show --since 7d --outcome denied
  shellfirm audit show --here --cause banned
  shellfirm audit show --agent claude-code | jq .command`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("limit") && query.Limit < 1 {
				return fmt.Errorf("--limit must be 1 or more, not %d", query.Limit)
			}
			return a.showAudit(query, raw || !challenge.IsTerminal(a.stdout))
		},
	}
	a.addAuditFilters(cmd, &query)
	flags := cmd.Flags()
	flags.Func("outcome", "only this `outcome`: Allowed, Denied, Cancelled or Skipped", func(text string) (err error) {
		query.Outcome, err = audit.ParseOutcome(text)
		return err
	})
	flags.Func("cause", "only this `cause`, such as declined, banned or saved", func(text string) (err error) {
		query.Cause, err = audit.ParseCause(text)
		return err
	})
	flags.IntVarP(&query.Limit, "limit", "n", 0, "only the newest `N`")
	flags.BoolVar(&raw, "json", false, "print the log's own lines, as into a pipe")
	return cmd
}

func (a *app) auditSummaryCommand() *cobra.Command {
	var query audit.Query
	var asJSON bool
	cmd := plainCommand("summary", "Count what was stopped, saved and undone, and show how to quiet a check", func(ctx context.Context) error {
		return a.summarizeAudit(ctx, query, asJSON)
	})
	cmd.Long = `Count what was stopped, confirmed, saved and undone, for people and for agents.

Then list the checks that were confirmed 3 times or more and never declined, each with
the narrowest command that quiets it: an exception on a path or in a project, else
allow_recoverable if nothing was lost, else "config ignore". There is no advice for a check
that a team policy asks for, and one that the settings have since quieted is left out.
The summary itself changes nothing.

` + auditExitCodes
	cmd.Example = `  shellfirm audit summary --since 30d
  shellfirm audit summary --here --agent claude-code
  shellfirm audit summary --json | jq .agents.stopped_by_cause`
	a.addAuditFilters(cmd, &query)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) addAuditFilters(cmd *cobra.Command, query *audit.Query) {
	flags := cmd.Flags()
	flags.Func("since", "only from this `time` on: 90m, 7d, 2026-01-31 or 2026-01-31T09:00:00Z", func(text string) (err error) {
		query.Since, err = audit.ParseSince(text, a.host.Now())
		return err
	})
	flags.StringVar(&query.Agent, "agent", "", "only the commands of the agent with this `name`")
	here := flags.Bool("here", false, "only what ran in this repository or, outside one, in or below this folder")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !*here {
			return nil
		}
		if query.Within = audit.Here(a.host); query.Within == "" {
			return errors.New("--here names no folder, since the working one has been removed")
		}
		return nil
	}
}

func (a *app) summarizeAudit(ctx context.Context, query audit.Query, asJSON bool) error {
	log, cfg := audit.Open(a.host), config.LoadPersonal(a.host)
	a.reportProblems(nil, cfg.Errors)
	summary, damaged, err := log.Summarize(ctx, a.host, cfg, query)
	if err != nil {
		return fail(exitFailed, err)
	}
	defer a.warnDamaged(log, damaged)
	switch {
	case summary.Events == 0 && damaged > 0 && query == audit.Query{}:
		return fail(exitFailed, errors.New("no line of the audit log can be read"))
	case asJSON:
		text, err := printable.Marshal(summary, "  ")
		_, failure := a.stdout.Write(text)
		return errors.Join(err, failure)
	case summary.Events > 0:
		fmt.Fprint(a.stdout, summary.Text(a.host.Now().Location()))
	case query != audit.Query{} && len(log.Files()) > 0:
		fmt.Fprintln(a.stderr, "No event matches.")
	case !cfg.Settings.AuditEnabled:
		fmt.Fprintln(a.stderr, `The audit log is empty, and switched off. "shellfirm config set audit_enabled true" switches it on.`)
	default:
		fmt.Fprintln(a.stderr, `The audit log is empty: no line has been stopped or saved yet. "shellfirm status" shows whether the hooks are on.`)
	}
	return nil
}

func (a *app) warnDamaged(log audit.Log, lines int) {
	if lines > 0 {
		a.warn(withHint(fmt.Errorf("%s: skipped %s", log.Path, printable.Count(lines, "damaged line")),
			"an event is one JSON object on one line, with an RFC 3339 timestamp; a crash or an editor may have changed that"))
	}
}

func (a *app) showAudit(query audit.Query, raw bool) error {
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	table := &audit.Table{Out: out, Host: a.host}
	log := audit.Open(a.host)
	var damaged int
	var err error
	if raw {
		damaged, err = log.Lines(query, func(line []byte) error {
			_, err := out.Write(printable.JSON(line))
			return errors.Join(err, out.WriteByte('\n'))
		})
	} else {
		damaged, err = log.Events(query, table.Add)
	}
	if err := errors.Join(err, out.Flush()); err != nil {
		return fail(exitFailed, err)
	}
	switch {
	case len(log.Files()) == 0:
		fmt.Fprintln(a.stderr, "The audit log is empty.")
	case !raw && table.Rows == 0:
		fmt.Fprintln(a.stderr, "No event matches.")
	}
	a.warnDamaged(log, damaged)
	return nil
}

func (a *app) clearAudit(confirm func(warning string) error) error {
	log := audit.Open(a.host)
	files := log.Files()
	if len(files) == 0 {
		fmt.Fprintln(a.stderr, "The audit log is empty.")
		return nil
	}
	warning := "This deletes " + log.Path
	if len(files) > 1 {
		warning += " and " + printable.Count(len(files)-1, "older piece")
	}
	if err := confirm(warning + " for good."); err != nil {
		return err
	}
	if err := log.Clear(); err != nil {
		return fail(exitFailed, err)
	}
	fmt.Fprintln(a.stderr, "Deleted the audit log.")
	return nil
}
