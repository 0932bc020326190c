package cli

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/sys/printable"
)

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "audit", Short: "Read or delete the log of decisions"}
	cmd.RunE = func(*cobra.Command, []string) error { return cmd.Help() }
	return parentOf(cmd, a.auditShowCommand(), a.askingCommand("clear", "Delete the log", exitFailed, a.clearAudit))
}

func (a *app) auditShowCommand() *cobra.Command {
	var query audit.Query
	var raw bool
	cmd := &cobra.Command{
		Use:     "show",
		Short:   "Show the decisions, the oldest first",
		Example: "  shellfirm audit show --since 7d --outcome denied\n  shellfirm audit show --agent claude-code | jq .command",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("limit") && query.Limit < 1 {
				return fmt.Errorf("--limit must be 1 or more, not %d", query.Limit)
			}
			return a.showAudit(query, raw || !challenge.IsTerminal(a.stdout))
		},
	}
	flags := cmd.Flags()
	flags.Func("since", "only from this `time` on: 90m, 7d, 2026-01-31 or 2026-01-31T09:00:00Z", func(text string) (err error) {
		query.Since, err = audit.ParseSince(text, a.host.Now())
		return err
	})
	flags.Func("outcome", "only this `outcome`: Allowed, Denied, Cancelled or Skipped", func(text string) (err error) {
		query.Outcome, err = audit.ParseOutcome(text)
		return err
	})
	flags.StringVar(&query.Agent, "agent", "", "only the commands of the agent with this `name`")
	flags.IntVarP(&query.Limit, "limit", "n", 0, "only the newest `N`")
	flags.BoolVar(&raw, "json", false, "print the log's own lines, as into a pipe")
	return cmd
}

func (a *app) showAudit(query audit.Query, raw bool) error {
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	table := &audit.Table{Out: out, Zone: a.host.Now().Location()}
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
	if damaged > 0 {
		a.warn(fmt.Errorf("%s: skipped %s", log.Path, printable.Count(damaged, "damaged line")))
	}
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
