package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"shellfirm/internal/setup/connect"
	"shellfirm/internal/setup/status"
)

func (a *app) statusCommand() *cobra.Command {
	var exitCode bool
	cmd := plainCommand("status", "Test what is protected, and say how to fix what is not", func(ctx context.Context) error {
		binary, err := connect.Binary(a.host)
		if err != nil {
			return err
		}
		text, ok := status.Gather(ctx, a.host, binary, version())
		if _, err := io.WriteString(a.stdout, text); err != nil || ok || !exitCode {
			return err
		}
		return exit(exitFailed)
	})
	cmd.Aliases = []string{"doctor"}
	cmd.Long = cmd.Short + `.

Each installed shell is started with your start-up files, as a new terminal and
as a login would, and has to refuse a harmless test line. So has the hook of each
connected agent. That line is not audited, and stays out of your history. A small
file is written to the undo store, and removed.

The first line is the verdict. The exit code is 0 whatever that is, unless
--exit-code is given.`
	cmd.Example = "  shellfirm status\n  shellfirm status --exit-code >/dev/null || echo 'shellfirm needs attention'"
	cmd.Flags().BoolVar(&exitCode, "exit-code", false, "exit 1 if there is a problem")
	return cmd
}
