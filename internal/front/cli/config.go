package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/printable"
)

func (a *app) configCommand() *cobra.Command {
	cmd := parentOf(plainCommand("config", "Show or change the settings", a.showSettings),
		plainCommand("show", "Show each setting and where it came from", a.showSettings),
		plainCommand("edit", "Open the settings in $VISUAL, $EDITOR or vi, then validate them", a.editSettings),
		plainCommand("validate", "Validate the settings, custom checks and team policies, and try their examples", a.validateConfig),
		a.askingCommand("reset", "Go back to the default settings", exitConfig, a.resetSettings),
		a.wordCommand("challenge", "Show or set what you answer to go on", config.KeyChallenge, []string{"Enter", "Math", "Yes"},
			func(s *policy.Settings) word { return &s.Challenge }),
		a.wordCommand("severity", "Show or set the lowest severity that stops a command", config.KeyMinSeverity,
			[]string{"all", "Info", "Low", "Medium", "High", "Critical"},
			func(s *policy.Settings) word { return (*config.Threshold)(&s.MinSeverity) }),
		a.keyCommand("get KEY", "Print one setting, such as undo.max_age", cobra.ExactArgs(1), a.getKey),
		a.keyCommand("set KEY VALUE...", "Give a setting its value, or a list all its items", cobra.MinimumNArgs(2), a.setKey),
		a.keyCommand("unset KEY", "Give a setting its default again", cobra.ExactArgs(1), a.unsetKey),
		a.schemaCommand(),
		a.exceptionsCommand(),
		a.groupsCommand(),
		a.idListCommand(idList{"ignore", config.KeyIgnored, "List the ignored checks, or add or remove one",
			func(s policy.Settings) (own, team []string) { return s.Ignored, nil }}),
		a.idListCommand(idList{"deny", config.KeyDenied, "List the checks that are always refused, or add or remove one",
			func(s policy.Settings) (own, team []string) { return s.Denied, s.Team.Denied() }}),
	)
	cmd.Long = cmd.Short + `.

They are in settings.yaml or settings.yml, in $XDG_CONFIG_HOME/shellfirm or
~/.config/shellfirm. On macOS, ~/Library/Application Support/shellfirm is used if only
that exists. No file is needed. With both files, lists of ids and groups add up;
settings.yaml wins elsewhere, and is the one that is edited. Custom checks are in
checks/*.yaml and checks/*.yml beside them.

A bad value, a key that is set twice and broken YAML are errors. An unknown key, id or
group is a warning from "status" and "config validate", unless it looks like a misspelt
ban, which fails validation. YAML aliases and the merge key << are applied.

Edits keep comments and unknown keys, and follow links. A key inside a mapping is
written with dots. "set" replaces a whole list, with words or with '[a, b]'. "get"
prints a list one item a line, and a mapping as name=value lines. "reset" keeps the old
file as settings.yaml.bak.

Exit codes:
  1   an unknown key or a bad value, or you declined
  2   a file has an error, or an example of a custom check fails
  78  the file cannot be changed, the editor failed, a group is unknown, or there is no terminal`
	cmd.Example = `  shellfirm config set undo.max_age 3d
  shellfirm config set scratch_paths '~/Downloads' tmp
  shellfirm config set check_escalation.git:reset Yes
  shellfirm config unset agent`
	addUpstreamSetters(cmd)
	return cmd
}

func (a *app) showSettings(context.Context) error {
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
		from := strings.ReplaceAll(strings.Join(setting.From, ", "), config.Dir(a.host)+"/settings.", "settings.")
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

func (a *app) editSettings(context.Context) error {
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

func (a *app) validateConfig(ctx context.Context) error {
	cfg, _ := config.Load(a.host) // Its errors are in cfg too.
	if len(cfg.Files) == 0 {
		fmt.Fprintln(a.stderr, "There are no files to validate: the defaults apply.")
		return nil
	}
	failures := slices.Clone(cfg.Errors)
	for _, file := range cfg.Files {
		failures = append(failures, guard.Guard{Host: a.host, Config: cfg}.Try(ctx, file).Failures...)
	}
	a.reportProblems(failures, cfg.Warnings())
	dead, _ := cfg.DeadBans()
	failures = append(failures, dead...)
	for _, file := range cfg.Files {
		if len(problemsIn(file.Path, failures)) == 0 {
			a.reportValid(file.Path)
		}
	}
	if len(failures) > 0 {
		return exit(exitUsage)
	}
	return nil
}

// reportProblems prints failures and warnings, and reports whether there was no failure.
func (a *app) reportProblems(failures, warnings []*config.Problem) bool {
	for _, failure := range failures {
		a.report("error", failure)
	}
	for _, warning := range warnings {
		a.warn(warning)
	}
	return len(failures) == 0
}

func (a *app) reportValid(path string) { fmt.Fprintf(a.stderr, "%s: valid\n", printable.Line(path)) }

// problemsIn keeps the problems of one file.
func problemsIn(path string, problems []*config.Problem) []*config.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p *config.Problem) bool { return p.Path != path })
}
