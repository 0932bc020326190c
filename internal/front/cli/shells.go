package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/internal/front/challenge"
	"shellfirm/internal/setup/shellrc"
	"shellfirm/internal/setup/status"
	"shellfirm/internal/sys/printable"
)

type initOptions struct{ dryRun, uninstall bool }

func (a *app) initCommand() *cobra.Command {
	var options initOptions
	cmd := &cobra.Command{
		Use:   "init [SHELL]",
		Short: "Install the hook that checks each line of bash, zsh or fish",
		Long: `Install the hook that checks each line of bash, zsh or fish.

This adds one marked line to the shell's start-up file; with no SHELL, to that of
every shell on PATH. With a SHELL and its output piped, it prints the hook
instead, which is what that line does.`,
		Example:   "  shellfirm init\n  shellfirm init zsh --uninstall\n  eval \"$(shellfirm init bash)\"",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: shellrc.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && options.uninstall:
				return a.initShells(shellrc.All(), options)
			case len(args) == 0:
				return a.initShells(shellrc.Installed(a.host), options)
			}
			shell, err := shellrc.Named(args[0])
			if err != nil {
				return fail(exitMisuse, err)
			}
			if options.uninstall || challenge.IsTerminal(a.stdout) {
				return a.initShells([]shellrc.Shell{shell}, options)
			}
			_, err = io.WriteString(a.stdout, shell.Hook)
			return err
		},
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "say what would change, and write nothing")
	cmd.Flags().BoolVar(&options.uninstall, "uninstall", false, "take the marked line out again")
	return cmd
}

// initShells reports a file that cannot be changed, and continues with the next shell.
func (a *app) initShells(shells []shellrc.Shell, options initOptions) error {
	if len(shells) == 0 {
		return fail(exitMisuse, errors.New("none of bash, zsh and fish is on PATH, and no other shell is supported"))
	}
	var failure error
	anyChanged := false
	for _, shell := range shells {
		changed, err := a.initShell(shell, options)
		if err != nil {
			a.report("error", withHint(err, "edit the file yourself; the line that loads the hook is: "+shell.Loader))
			failure = exit(exitConfig)
		}
		anyChanged = anyChanged || changed
	}
	if anyChanged {
		fmt.Fprintln(a.stderr, `This takes effect in new shells. "shellfirm status" tests them.`)
	}
	return failure
}

func (a *app) initShell(shell shellrc.Shell, options initOptions) (changed bool, err error) {
	before, err := shell.StartupFile(a.host)
	if err != nil {
		return false, err
	}
	after, done, planned, unchanged := before.WithHook(), "added the hook to", "would add the hook to", "the hook is already in"
	if options.uninstall {
		after, done, planned, unchanged = before.WithoutHook(), "removed the hook from", "would remove the hook from", "no marked hook in"
	}
	outcome := done
	switch {
	case after == before:
		outcome = unchanged
	case options.dryRun:
		outcome = planned
	default:
		if err := after.Save(); err != nil {
			return false, err
		}
	}
	fmt.Fprintf(a.stderr, "%s: %s %s\n", shell.Name, outcome, printable.Line(after.Path))
	if line := after.LoaderLine(); options.uninstall && line > 0 {
		a.warn(withHint(fmt.Errorf("%s:%d still loads the hook", after.Path, line), "shellfirm did not write that line, so remove it yourself"))
	}
	if !options.uninstall {
		for _, place := range shell.Plugins(a.host) {
			a.warn(withHint(fmt.Errorf("%s still loads the Rust shellfirm's plugin", place), shellrc.RemovePlugin))
		}
	}
	return outcome == done, nil
}

func (a *app) statusCommand() *cobra.Command {
	cmd := plainCommand("status", "Show what is protected, and how to fix what is not", func(ctx context.Context) error {
		_, err := fmt.Fprintf(a.stdout, "shellfirm %s\n%s", version(), status.Gather(ctx, a.host))
		return err
	})
	cmd.Aliases = []string{"doctor"}
	cmd.Long = cmd.Short + `.

Each installed shell is started once, with your start-up files, to see whether
it really loads the hook.`
	return cmd
}

func (a *app) completionsCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:     "completions SHELL",
		Aliases: []string{"completion"},
		Short:   "Print the tab completions for " + strings.Join(shells, ", "),
		Example: `  source <(shellfirm completions bash)
  shellfirm completions zsh > "${fpath[1]}/_shellfirm"
  shellfirm completions fish > ~/.config/fish/completions/shellfirm.fish`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: shells,
		RunE: func(cmd *cobra.Command, args []string) error {
			const descriptions = true
			name := strings.Join(args, "")
			switch strings.ToLower(name) {
			case "bash":
				return cmd.Root().GenBashCompletionV2(a.stdout, descriptions)
			case "zsh":
				return cmd.Root().GenZshCompletion(a.stdout)
			case "fish":
				return cmd.Root().GenFishCompletion(a.stdout, descriptions)
			case "powershell":
				return cmd.Root().GenPowerShellCompletionWithDesc(a.stdout)
			}
			return unknownName("shell", name, shells)
		},
	}
}
