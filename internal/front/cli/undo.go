package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/sys/printable"
	"shellfirm/internal/undo"
)

const (
	// shownChanges is how many lines of a plan are printed.
	shownChanges = 20
	timeLayout   = "2006-01-02 15:04:05"
)

type undoOptions struct {
	undo.Request
	yes, force, diff        bool
	list, json, forget, all bool
}

func (a *app) undoCommand() *cobra.Command {
	var o undoOptions
	cmd := a.restoringCommand("undo [ID] [PATH]...", "Bring back what a command destroyed", &o)
	cmd.Long = cmd.Short + `.

With no ID, this takes the latest entry of this project that is not yet restored.
It shows the plan and asks. It deletes nothing, and what it replaces is saved for redo.

A file that changed after the command is a conflict, and then nothing is restored
without --force. If the command's end was not reported, as for a background job,
only writes within about 2 seconds of the save count as its own.

An agent may list entries, and undo those of its own conversation. It may not use
--force or --forget.

The exit code is 1 if there is nothing to restore, a conflict or a failure, or if you decline.`
	cmd.Example = "  shellfirm undo\n  shellfirm undo notes.txt --diff\n  shellfirm undo 5c1e09a2 --to /tmp/old\n  shellfirm undo --list"
	flags := cmd.Flags()
	flags.BoolVar(&o.list, "list", false, "list the entries of every project, the newest first")
	flags.BoolVar(&o.json, "json", false, "with --list, print JSON")
	flags.BoolVar(&o.forget, "forget", false, "delete the entries with these IDs")
	flags.BoolVar(&o.all, "all", false, "with --forget, delete everything")
	flags.StringVar(&o.To, "to", "", "put the files into this `folder`, and leave their own paths alone")
	cmd.MarkFlagsMutuallyExclusive("list", "forget", "diff", "to")
	return cmd
}

func (a *app) redoCommand() *cobra.Command {
	o := undoOptions{}
	o.Redo = true
	return a.restoringCommand("redo", "Bring back what the last undo replaced", &o)
}

func (a *app) restoringCommand(use, short string, o *undoOptions) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, args []string) error {
		cfg := config.LoadPersonal(a.host)
		checkpointed := func(e undo.Summary) { a.record(cfg, audit.OfCheckpoint(a.host, e)) }
		store := guard.Guard{Host: a.host, Config: cfg, Checkpointed: checkpointed}.Store()
		switch o.Operands = args; {
		case o.json && !o.list, o.all && !o.forget, (o.list || o.all || o.Redo) && len(args) > 0:
			return pointToHelp(cmd, errors.New("these arguments do not go together"))
		case o.forget:
			return a.forget(cmd.Context(), store, *o)
		}
		if err := store.Settle(cmd.Context()); err != nil {
			a.warn(err)
		}
		if o.list {
			return a.listEntries(store, o.json)
		}
		return a.restore(cmd.Context(), cfg, store, *o)
	}}
	flags := cmd.Flags()
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	flags.BoolVarP(&o.force, "force", "f", false, "also replace what has changed since; it is saved first")
	flags.BoolVar(&o.diff, "diff", false, "only show how the files would change")
	return cmd
}

func (a *app) restore(ctx context.Context, cfg config.Config, store *undo.Store, o undoOptions) error {
	plan, damaged, err := store.Choose(ctx, o.Request)
	for _, damage := range damaged {
		a.warn(damage)
	}
	if errors.Is(err, undo.ErrNothing) {
		err = withHint(err, `"shellfirm undo --list" shows the entries of every project`)
	}
	if err != nil {
		return fail(exitFailed, err)
	}
	if o.diff {
		return a.showDiff(ctx, plan)
	}
	a.showPlan(plan)
	if conflicts := len(plan.Conflicts()); conflicts > 0 && !o.force {
		return fail(exitFailed, withHint(fmt.Errorf("nothing was restored: %s changed after the command", printable.Count(conflicts, "item")),
			"--diff compares them, --to DIR restores elsewhere, and --force replaces them after saving them"))
	}
	if !o.yes && len(plan.Changes) > 0 {
		if err := a.agree(ctx, "Go ahead?"); err != nil {
			return err
		}
	}
	setAside, err := plan.Apply(ctx)
	a.record(cfg, audit.OfRestore(a.host, plan, err != nil))
	for _, folder := range setAside {
		fmt.Fprintln(a.stdout, "A folder was in the way, and is now", printable.Line(report.ShortPath(a.host, string(folder))))
	}
	if err != nil {
		return a.reportEach(err)
	}
	fmt.Fprintln(a.stdout, outcome(plan, o))
	return nil
}

func outcome(plan *undo.Plan, o undoOptions) string {
	restored := "Restored " + printable.Count(len(plan.Changes), "item") + "."
	switch replaces := slices.ContainsFunc(plan.Changes, func(c undo.Change) bool { return c.Effect != undo.Adds }); {
	case len(plan.Changes) == 0:
		return "That undo replaced nothing, and redo deletes nothing. To go forward, run the command again."
	case replaces && plan.Entry.Kind != undo.OfUndo && o.To == "":
		return restored + ` "shellfirm redo" brings back what that replaced.`
	}
	return restored
}

// reportEach fails with a line for each of the first few errors that err joins.
func (a *app) reportEach(err error) error {
	lines := strings.Split(err.Error(), "\n")
	for _, line := range lines[:min(len(lines), shownChanges)] {
		a.report("error", errors.New(line))
	}
	return fail(exitFailed, withHint(errors.New("not everything was restored"), "run it again once that is put right, or restore elsewhere with --to DIR"))
}

func (a *app) showPlan(plan *undo.Plan) {
	e := plan.Entry.Summary
	fmt.Fprintf(a.stdout, "%s\n  run by %s at %s in %s (entry %s)\n\n", printable.Brief(report.EntryTitle(e)), printable.Line(report.Who(e)),
		e.Time.In(a.host.Now().Location()).Format(timeLayout), printable.Line(report.ShortPath(a.host, string(e.Dir))), printable.Line(e.ID))
	changes := slices.Clone(plan.Changes)
	slices.SortStableFunc(changes, func(a, b undo.Change) int { return cmp.Compare(b.Effect, a.Effect) })
	for _, change := range changes[:min(len(changes), shownChanges)] {
		fmt.Fprintln(a.stdout, report.ChangeLine(a.host, change))
	}
	if more := len(changes) - shownChanges; more > 0 {
		fmt.Fprintf(a.stdout, "  and %s\n", printable.CountOf(more, "other", "others"))
	}
	if e.Incomplete != "" {
		fmt.Fprintf(a.stdout, "  Not everything was saved: %s.\n", printable.Brief(e.Incomplete))
	}
}

func (a *app) showDiff(ctx context.Context, plan *undo.Plan) error {
	for _, change := range plan.Changes {
		if change.Subject != undo.AFile {
			fmt.Fprintln(a.stdout, report.ChangeLine(a.host, change))
			continue
		}
		name := printable.Line(report.ShortPath(a.host, change.Name))
		switch now, saved, err := plan.Texts(ctx, change); {
		case errors.Is(err, undo.ErrTooLarge), err == nil && bytes.IndexByte(slices.Concat(now, saved), 0) >= 0:
			fmt.Fprintf(a.stdout, "%s differs, and is binary or large\n", name)
		case err != nil:
			return fail(exitFailed, err)
		default:
			for line := range strings.Lines(string(diff.Diff("now/"+name, now, "saved/"+name, saved))) {
				cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
				for i, cell := range cells {
					cells[i] = printable.Line(cell)
				}
				fmt.Fprintln(a.stdout, strings.Join(cells, "\t"))
			}
		}
	}
	return nil
}

func (a *app) listEntries(store *undo.Store, asJSON bool) error {
	store.Tidy()
	listed := []report.ListedEntry{}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tWHEN\tWHO\tWHERE\tSIZE\tSTATE\tCOMMAND")
	for e, err := range store.Summaries() {
		if err != nil {
			a.warn(err)
		} else if e.Count > 0 {
			listed = append(listed, report.Listed(e))
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", printable.Line(e.ID), e.Time.In(a.host.Now().Location()).Format(timeLayout), printable.Line(report.Who(e)),
				printable.Short(report.ShortPath(a.host, string(e.Dir)), 40), printable.Size(e.Bytes), entryState(e), printable.Short(report.EntryTitle(e), 80))
		}
	}
	switch {
	case asJSON:
		text, err := printable.Marshal(listed, "  ")
		_, failure := a.stdout.Write(text)
		return errors.Join(err, failure)
	case len(listed) == 0:
		fmt.Fprintln(a.stderr, "Nothing is saved.")
		return nil
	}
	return table.Flush()
}

func entryState(e undo.Summary) string {
	switch {
	case e.Done:
		return "restored"
	case e.Incomplete != "":
		return "incomplete"
	}
	return "saved"
}

// forget asks only before it deletes everything: to name an entry is to choose it.
func (a *app) forget(ctx context.Context, store *undo.Store, o undoOptions) (err error) {
	switch {
	case !o.all && len(o.Operands) == 0:
		return withHint(errors.New("no entry is named"), `give an ID from "shellfirm undo --list", or --all`)
	case o.all && !o.yes && challenge.IsTerminal(a.stderr):
		if err := a.confirm(ctx, "This deletes everything that was saved for undo, for good.", exitFailed); err != nil {
			return err
		}
	}
	if o.all {
		err = store.ForgetAll(ctx)
	}
	for _, id := range o.Operands {
		err = errors.Join(err, store.Forget(ctx, id))
	}
	if err != nil {
		return fail(exitFailed, err)
	}
	fmt.Fprintln(a.stderr, "Forgotten.")
	return nil
}
