package cli

import (
	"context"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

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
	flags.Bool("direct-tty", false, "accepted for compatibility; has no effect")
	cobra.CheckErr(flags.MarkHidden("direct-tty"))
	cmd.MarkFlagsOneRequired("command", "stdin")
	cmd.MarkFlagsMutuallyExclusive("command", "stdin")
	return cmd
}

func (a *app) preCommand(ctx context.Context, options preCommandOptions) (err error) {
	// A hook takes a stopped or aborted check for a crash, and runs the line.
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

// listedCheck has upstream's names for the fields of a check.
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
