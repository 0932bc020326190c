package cli

import (
	"context"
	"errors"
	"io"
	"regexp"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/setup/connect"
)

func (a *app) explainCommand() *cobra.Command {
	var command string
	cmd := &cobra.Command{
		Use:   "explain COMMAND | CHECK-ID",
		Short: "Say why a command passes or not, or what a check does",
		Long: `Say why a command passes or not, or what a check does.

For a command, this shows the commands found on the line, and what matched each.
For a check id, it shows the severity, whether the check is active here, the bans,
overrides and exceptions on it, examples, and how to quiet it. One word of the
form GROUP:NAME is an id, unless it is given with --command.

Nothing is run, asked or recorded. The exit code is 0 whatever the verdict, and 2
for an unknown id, bad settings or input past a limit.`,
		Example: `  shellfirm explain 'cd build && sudo rm -rf *'
  shellfirm explain -c 'git push --force'
  shellfirm explain git:force_push`,
		ValidArgsFunction: a.completeFrom(func(cfg config.Config) []string { return report.CheckIDs(cfg).All }),
		RunE: func(cmd *cobra.Command, args []string) error {
			isCommand := cmd.Flags().Changed("command")
			if isCommand {
				args = append(args, command)
			}
			if len(args) != 1 {
				return withHint(errors.New("explain takes one command or check id"), "put the whole command in quotes: shellfirm explain 'rm -rf ./src'")
			}
			text, err := a.explain(cmd.Context(), args[0], isCommand)
			if err == nil {
				_, err = io.WriteString(a.stdout, text)
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&command, "command", "c", "", "the `command` to explain")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("command", cobra.NoFileCompletions))
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func (a *app) explain(ctx context.Context, text string, isCommand bool) (string, error) {
	cfg, err := config.Load(a.host)
	if err != nil {
		return "", err
	}
	var ofCheck string
	if !isCommand {
		switch id, unknown := report.CheckIDs(cfg).Find(text); {
		case regexp.MustCompile(`^[\pL\pN_-]+:[\pL\pN_.:-]*$`).MatchString(text):
			if unknown != nil {
				return "", unknown
			}
			return report.ExplainCheck(cfg, id), nil
		case unknown == nil: // A custom check's id may look like a command.
			ofCheck = "\nA check has this id too:\n" + report.ExplainCheck(cfg, id)
		}
	}
	assessment, err := guard.Guard{Host: a.host, Config: cfg, Installed: connect.Protected}.Check(ctx, guard.Request{Line: text, Preview: true})
	if err != nil {
		return "", err
	}
	return report.Explain(assessment) + ofCheck, nil
}
