package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"shellfirm/internal/setup/connect"
	"shellfirm/internal/setup/remains"
	"shellfirm/internal/setup/shellrc"
	"shellfirm/internal/setup/uninstalled"
	"shellfirm/internal/sys/printable"
)

func (a *app) uninstallCommand() *cobra.Command {
	var dryRun bool
	cmd := plainCommand("uninstall", "Remove the shell hooks and the agents' entries, and say what is left", func(ctx context.Context) error {
		return a.uninstall(ctx, dryRun)
	})
	cmd.Long = cmd.Short + `.

Start-up files and agents' settings get back the bytes that they had. Shells that
are open stop checking at their next line. None of your data is deleted: the
settings, the audit log, the undo store and the program are listed, each with the
command that deletes it. "shellfirm init" turns the checks on again.

A shell that was opened before shellfirm had this command stops checking too, but
warns at each line once the program is deleted. Close it first.

If a file cannot be changed, the others still are, and the exit code is 78.`
	cmd.Example = "  shellfirm uninstall --dry-run\n  shellfirm uninstall"
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would change, and write nothing")
	return cmd
}

func (a *app) uninstall(ctx context.Context, dryRun bool) error {
	if a.host.Home() == "" {
		return errors.New("HOME is not set, so there is nothing to uninstall from")
	}
	binary, err := connect.Binary(a.host)
	if err != nil {
		return err
	}
	removed, failure := a.removeHooks(ctx, shellrc.All(), dryRun)
	for _, target := range connect.Agents(a.host) {
		for _, err := range a.disconnect(target, binary, dryRun) {
			a.report("error", fmt.Errorf("%s: %w", target.Name, err))
			failure = exit(exitConfig)
		}
	}
	// An open shell may have loaded the hook by hand, so every kind that there is stops.
	open := slices.DeleteFunc(shellrc.Names(), func(name string) bool {
		_, err := a.host.LookPath(name)
		return err != nil && !slices.Contains(removed, name)
	})
	failure = cmp.Or(a.stopOpenShells(open, dryRun), failure)

	fmt.Fprintln(a.stdout, "\nLeft in place:")
	for _, item := range remains.List(ctx, a.host, binary) {
		fmt.Fprintf(a.stdout, "  %s (%s)\n      %s\n", item.What, printable.Size(item.Bytes), printable.Line(item.Command))
	}
	if failure != nil {
		return fail(exitConfig, withHint(errors.New("not everything was removed"),
			`correct what is reported above and run "shellfirm uninstall" again, before you delete the program`))
	}
	return nil
}

// removeHooks reports a file that cannot be changed, and continues. It returns the shells that lost their hook.
func (a *app) removeHooks(ctx context.Context, shells []shellrc.Shell, dryRun bool) (removed []string, failure error) {
	var places []shellrc.Shell
	for _, shell := range shells {
		if located, isMoved := shell.Located(ctx, a.host); isMoved { // The usual file may have the hook from before the move.
			places = append(places, located)
		}
		places = append(places, shell)
	}
	for _, shell := range places {
		changed, err := a.editStartupFiles(shell, dryRun, fileEdit{
			apply: shellrc.StartupFile.WithoutHook,
			done:  "removed the hook from", planned: "would remove the hook from", unchanged: "no marked hook in",
		})
		if changed {
			removed = append(removed, shell.Name)
		}
		if err != nil {
			a.report("error", withHint(err, "edit the file yourself; the line that loads the hook is: "+shell.Loader))
			failure = exit(exitConfig)
		}
		for _, place := range shell.UnmarkedLoaders(a.host) {
			a.warn(withHint(fmt.Errorf("%s still loads the hook", place), "shellfirm did not write that line, so remove it yourself"))
		}
	}
	return slices.Compact(removed), failure
}

func (a *app) stopOpenShells(names []string, dryRun bool) error {
	if len(names) == 0 {
		return nil
	}
	if dryRun {
		fmt.Fprintf(a.stderr, "Open %s shells would stop checking.\n", printable.Series(names))
		return nil
	}
	for _, name := range names {
		if err := uninstalled.Mark(a.host, name); err != nil {
			a.report("error", withHint(fmt.Errorf("open shells go on checking: %w", err), "close them"))
			return exit(exitConfig)
		}
	}
	fmt.Fprintf(a.stderr, "Open %s shells stop checking at their next line.\n", printable.Series(names))
	return nil
}

// disconnect takes each part out by itself, so that a broken file of one does not keep the other.
func (a *app) disconnect(target connect.Agent, binary string, dryRun bool) (failures []error) {
	verb := "removed"
	if dryRun {
		verb = "would remove"
	}
	for _, part := range []connect.Part{connect.Hook, connect.MCP} {
		if !target.Mentions(part) {
			continue
		}
		plan, err := target.Uninstall(binary, part)
		if err != nil && !slices.ContainsFunc(failures, func(other error) bool { return other.Error() == err.Error() }) {
			failures = append(failures, err)
		}
		for _, change := range plan.Changes {
			if !dryRun {
				if err := change.Apply(); err != nil {
					failures = append(failures, fmt.Errorf("cannot change %s: %w", change.Path, err))
					continue
				}
			}
			fmt.Fprintf(a.stderr, "%s: %s the %s from %s\n", target.Name, verb, part, printable.Line(change.Path))
		}
	}
	return failures
}
