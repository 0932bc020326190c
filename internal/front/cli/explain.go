package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain COMMAND",
		Short: "Show the commands found on a line, what matched, and why it passes or not",
		Long: `Show the commands found on a line, what matched each, and why it passes or not.
Nothing is run, asked or recorded, and the exit code is 0 whatever the verdict.`,
		Example:           `  shellfirm explain 'cd build && sudo rm -rf *'`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return withHint(errors.New("explain takes one command"), "put the whole command in quotes: shellfirm explain 'rm -rf ./src'")
			}
			cfg, err := config.Load(a.host)
			if err != nil {
				return err
			}
			assessment, err := guard.Guard{Host: a.host, Config: cfg}.Check(cmd.Context(), guard.Request{Line: args[0]})
			if err != nil {
				return err
			}
			_, err = io.WriteString(a.stdout, report.Explain(assessment))
			return err
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}
