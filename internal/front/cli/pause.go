package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/setup/shellrc"
)

const defaultPause = "15m"

func (a *app) pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pause [TIME]",
		Short: "Stop the challenges in this shell for a while",
		Long: `Stop the challenges in this shell for a while: ` + defaultPause + `, unless a time is given.

The most is 12h. A team's checks are paused too. Bans, saving for undo and the audit
log go on. A line whose work cannot be saved runs, with a notice. A line is still
challenged if it cannot be checked, or if a mistake in a file may hide a ban on it.
Agents and other shells, even those started from this one, are checked as before.

The exit code is 1 without a terminal, or in a shell that has no hook. A hook names
its shell in SHELLFIRM_SHELL.`,
		Example: "  shellfirm pause 15m\n  shellfirm resume",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.pause(cmp.Or(strings.Join(args, ""), defaultPause))
		},
	}
}

func (a *app) pause(text string) error {
	var length config.Duration
	if err := length.UnmarshalText([]byte(text)); err != nil {
		return err
	}
	if time.Duration(length) > shellrc.MaxPause {
		return fmt.Errorf("%s is past the limit of %s for a pause", length, config.Duration(shellrc.MaxPause))
	}
	if keyboard, ok := a.stdin.(*os.File); !ok || !challenge.IsTerminal(keyboard) {
		return fail(exitFailed, errors.New("only a person at a terminal can pause the challenges"))
	}
	switch err := shellrc.PauseOf(a.host).Start(time.Duration(length)); {
	case errors.Is(err, shellrc.ErrNoHook):
		return fail(exitFailed, withHint(err, `run "shellfirm init", and open a new shell`))
	case err != nil:
		return fail(exitFailed, err)
	}
	fmt.Fprintf(a.stderr, "No challenges in this shell for %s. Saving and deny lists go on. \"shellfirm resume\" ends the pause.\n", length)
	return nil
}

func (a *app) resumeCommand() *cobra.Command {
	return plainCommand("resume", "End the pause of this shell", func(context.Context) error {
		pause, outcome := shellrc.PauseOf(a.host), "Challenges are on again."
		if pause.Left() == 0 {
			outcome = "This shell is not paused."
		}
		if err := pause.End(); err != nil {
			return fail(exitFailed, err)
		}
		fmt.Fprintln(a.stderr, outcome)
		return nil
	})
}

func (a *app) isPaused() bool { return shellrc.PauseOf(a.host).Left() > 0 }
