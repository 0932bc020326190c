package cli

import (
	"cmp"
	"context"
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

func (a *app) exceptionsCommand() *cobra.Command {
	var remove []int
	cmd := plainCommand("exceptions", "List the places where a check does not ask, or remove some", func(context.Context) error {
		cfg := config.LoadPersonal(a.host)
		if len(remove) > 0 {
			return a.removeExceptions(cfg, remove)
		}
		a.reportProblems(nil, cfg.Errors)
		if len(cfg.Settings.Exceptions) == 0 {
			fmt.Fprintln(a.stderr, "There are no exceptions.")
		}
		for i, exception := range cfg.Settings.Exceptions {
			fmt.Fprintf(a.stdout, "%d  %s\n", i+1, printable.Line(exception.String()))
		}
		return nil
	})
	cmd.Flags().IntSliceVar(&remove, "remove", nil, "remove the exception with this `number`; may be repeated")
	return cmd
}

func (a *app) removeExceptions(cfg config.Config, numbers []int) error {
	var changes []config.Change
	for _, number := range numbers {
		if number < 1 || number > len(cfg.Settings.Exceptions) {
			return fail(exitFailed, withHint(fmt.Errorf("there is no exception %d", number), `"shellfirm config exceptions" lists them`))
		}
		changes = append(changes, config.RemoveException(cfg.Settings.Exceptions[number-1]))
	}
	// Either spelling of the settings file may hold one.
	for _, file := range cfg.Files {
		if file.Kind != config.SettingsFile {
			continue
		}
		if err := config.Edit(file.Path, changes...); err != nil {
			return fail(exitConfig, err)
		}
	}
	for _, number := range numbers {
		fmt.Fprintln(a.stderr, "removed", printable.Line(cfg.Settings.Exceptions[number-1].String()))
	}
	return nil
}
