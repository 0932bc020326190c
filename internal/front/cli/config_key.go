package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/sys/printable"
)

// keyCommand builds a command whose first argument is a dotted key.
func (a *app) keyCommand(use, short string, count cobra.PositionalArgs, run func(config.Key, []string) error) *cobra.Command {
	keys := a.completeFrom(func(config.Config) (names []string) {
		for _, setting := range new(config.Config).Summary() {
			names = append(names, setting.Key)
		}
		return names
	})
	return &cobra.Command{
		Use: use, Short: short, Args: count,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return keys(cmd, args, typed)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := config.ParseKey(args[0])
			if err != nil {
				return fail(exitFailed, err)
			}
			return run(key, args[1:])
		},
	}
}

func (a *app) getKey(key config.Key, _ []string) error {
	cfg, err := config.Load(a.host)
	if err != nil {
		return err
	}
	for _, line := range cfg.Get(key) {
		fmt.Fprintln(a.stdout, printable.Line(line))
	}
	return nil
}

func (a *app) setKey(key config.Key, words []string) error {
	changes, err := config.LoadPersonal(a.host).Assign(key, words)
	if err != nil {
		return fail(exitFailed, err)
	}
	return a.changeKey(key, changes)
}

func (a *app) unsetKey(key config.Key, _ []string) error {
	return a.changeKey(key, config.LoadPersonal(a.host).Unset(key))
}

// changeKey reports the value that is then in force, which may be a default or come from the other file.
func (a *app) changeKey(key config.Key, changes []config.Change) error {
	if err := a.applyChanges(changes...); err != nil {
		return err
	}
	cfg, _ := config.Load(a.host) // Its errors are in cfg too.
	fmt.Fprintln(a.stderr, printable.Line(key.String()+" = "+cmp.Or(strings.Join(cfg.Get(key), ", "), "(none)")))
	a.reportProblems(nil, problemsIn(config.SettingsPath(a.host), slices.Concat(cfg.Errors, cfg.Warnings())))
	return nil
}
