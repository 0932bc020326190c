package cli

import (
	"context"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/setup/shellrc"
)

type preCommandOptions struct {
	line        string
	dialect     string
	stdin, test bool
}

func (a *app) preCommandCommand() *cobra.Command {
	var options preCommandOptions
	cmd := &cobra.Command{
		Use:   "pre-command",
		Short: "Check a line for a shell hook: exit 0 to run it, 65 to refuse it",
		Long: `Check a line for a shell hook: exit 0 to run it, 65 to refuse it.

A safe line prints nothing. A risky one is challenged on the terminal.
On standard input, the line may be followed by the shell's aliases: all their
names, then all their texts, each after a NUL byte.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.preCommand(cmd.Context(), options) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.line, "command", "c", "", "the line to check")
	flags.BoolVar(&options.stdin, "stdin", false, "read the line from standard input")
	flags.StringVar(&options.dialect, "dialect", string(shell.Bash), "the language of the line: bash, zsh, zsh-no-comments or fish")
	flags.BoolVarP(&options.test, "test", "t", false, "only list the matching checks, as YAML on standard error")
	acceptDirectTTYFlag(cmd)
	cmd.MarkFlagsOneRequired("command", "stdin")
	cmd.MarkFlagsMutuallyExclusive("command", "stdin")
	return cmd
}

func (a *app) preCommand(ctx context.Context, options preCommandOptions) (err error) {
	// If these signals ended the check, the hook would see a crash and run the line.
	signal.Ignore(syscall.SIGTSTP, syscall.SIGQUIT)

	request := guard.Request{Line: options.line}
	if options.stdin {
		if request, err = shellrc.ReadRequest(a.stdin); err != nil {
			return err
		}
	}
	if request.Dialect, err = shell.ParseDialect(options.dialect); err != nil {
		return err
	}
	cfg, err := config.Load(a.host)
	if err != nil {
		a.warn(err)
	}
	if options.test {
		return a.listMatches(ctx, cfg, request)
	}
	passed, err := a.confront(ctx, cfg, request, fromHook)
	if err == nil && !passed {
		return exit(exitRefused)
	}
	return err
}
