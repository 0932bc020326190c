package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/sys/printable"
)

func (a *app) configCommand() *cobra.Command {
	show := func(*cobra.Command, []string) error { return a.showSettings() }
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show or change the settings",
		Args:  noUnknownCommand,
		RunE:  show,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "show", Short: "Show each setting and where it came from", Args: cobra.NoArgs, RunE: show},
		&cobra.Command{
			Use: "edit", Short: "Open the settings in $VISUAL or $EDITOR, then validate them", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return a.editSettings() },
		},
		&cobra.Command{
			Use: "validate", Short: "Validate the settings, custom checks and team policies, and try their examples", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return a.validateConfig(cmd.Context()) },
		},
		a.askingCommand("reset", "Go back to the default settings", exitConfig, a.resetSettings),
		a.challengeCommand(), a.severityCommand(), a.groupsCommand(), a.ignoreCommand(), a.denyCommand(),
	)
	cmd.AddCommand(upstreamSetters()...)
	return cmd
}

func (a *app) showSettings() error {
	cfg, err := config.Load(a.host)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(cfg.Files, func(file config.File) bool { return file.Kind == config.SettingsFile }) {
		fmt.Fprintf(a.stdout, "%s: %s (not created yet)\n", config.SettingsFile, printable.Line(config.SettingsPath(a.host)))
	}
	for _, file := range cfg.Files {
		fmt.Fprintf(a.stdout, "%s: %s\n", file.Kind, printable.Line(file.Path))
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nKEY\tFROM\tVALUE")
	for _, setting := range cfg.Summary() {
		from := strings.ReplaceAll(strings.Join(setting.From, ", "), config.SettingsPath(a.host)+":", config.SettingsName+":")
		fmt.Fprintf(table, "%s\t%s\t%s\n", setting.Key, printable.Line(cmp.Or(from, "default")), printable.Line(setting.Value))
	}
	return table.Flush()
}

// settingsPath returns the file to write, or an error if the host has no home.
func (a *app) settingsPath() (string, error) {
	if path := config.SettingsPath(a.host); path != "" {
		return path, nil
	}
	return "", fail(exitConfig, withHint(errors.New("there is no folder for the settings"), "set HOME or XDG_CONFIG_HOME"))
}

func (a *app) editSettings() error {
	path, err := a.settingsPath()
	if err != nil {
		return err
	}
	if err := config.Create(path); err != nil {
		return fail(exitConfig, err)
	}
	editor := cmp.Or(a.host.Getenv("VISUAL"), a.host.Getenv("EDITOR"), "vi")
	// The value is shell text, as git takes it, unless all of it names a program.
	cmd := exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", path)
	if _, err := exec.LookPath(editor); err == nil {
		cmd = exec.Command(editor, path)
	}
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = a.host.Env, a.stdin, a.stdout, a.stderr
	if err := cmd.Run(); err != nil {
		return fail(exitConfig, withHint(fmt.Errorf("the editor %q failed: %w", editor, err), "set VISUAL or EDITOR to your editor"))
	}

	cfg, _ := config.Load(a.host) // Its errors are in cfg too.
	if !a.reportProblems(problemsIn(path, cfg.Errors), problemsIn(path, cfg.Warnings())) {
		return exit(exitUsage)
	}
	a.reportValid(path)
	return nil
}

func (a *app) resetSettings(confirm func(warning string) error) error {
	path, err := a.settingsPath()
	if err != nil {
		return err
	}
	if err := confirm("This resets " + path + " to the defaults."); err != nil {
		return err
	}
	backup, err := config.Reset(path)
	if err != nil {
		return fail(exitConfig, err)
	}
	fmt.Fprintln(a.stderr, "The settings are the defaults.")
	if backup != "" {
		fmt.Fprintf(a.stderr, "The old ones are in %s.\n", printable.Line(backup))
	}
	return nil
}
