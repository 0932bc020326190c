package cli

import (
	"context"
	"encoding"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/printable"
)

// word is a setting whose value is one of a fixed set of words.
type word interface {
	fmt.Stringer
	encoding.TextUnmarshaler
}

// wordCommand shows the setting under key, or sets it to one of the choices.
func (a *app) wordCommand(name, short, key string, choices []string, setting func(*policy.Settings) word) *cobra.Command {
	cmd := &cobra.Command{Use: name + " [" + strings.Join(choices, "|") + "]", Short: short, Args: cobra.MaximumNArgs(1), ValidArgs: choices}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			cfg, err := config.Load(a.host)
			if err == nil {
				fmt.Fprintln(a.stdout, setting(&cfg.Settings))
			}
			return err
		}
		chosen := setting(new(policy.Settings))
		if err := chosen.UnmarshalText([]byte(args[0])); err != nil {
			return fail(exitFailed, err)
		}
		stored := chosen.String()
		if stored == "all" {
			stored = "null" // The Rust shellfirm reads this too.
		}
		return a.changeSettings(key+" = "+chosen.String(), config.Set(key, stored))
	}
	return cmd
}

// applyChanges edits the file even if it has a bad value, since the edit may correct it.
func (a *app) applyChanges(changes ...config.Change) error {
	path, err := a.settingsPath()
	if err != nil {
		return err
	}
	if err := config.Edit(path, changes...); err != nil {
		return fail(exitConfig, err)
	}
	return nil
}

func (a *app) changeSettings(done string, changes ...config.Change) error {
	if err := a.applyChanges(changes...); err != nil {
		return err
	}
	fmt.Fprintln(a.stderr, printable.Line(done))
	a.reportProblems(nil, config.LoadPersonal(a.host).Errors)
	return nil
}

func (a *app) groupsCommand() *cobra.Command {
	var enable, disable []string
	cmd := plainCommand("groups", "List the groups of checks, or switch some on or off", func(context.Context) error {
		if len(enable)+len(disable) == 0 {
			return a.listGroups()
		}
		return a.switchGroups(enable, disable)
	})
	cmd.Flags().StringSliceVar(&enable, "enable", nil, "switch on a `group`; may be repeated")
	cmd.Flags().StringSliceVar(&disable, "disable", nil, "switch off a `group`; may be repeated")
	groups := a.completeFrom(func(cfg config.Config) []string { return cfg.GroupNames().All })
	cobra.CheckErr(errors.Join(cmd.RegisterFlagCompletionFunc("enable", groups), cmd.RegisterFlagCompletionFunc("disable", groups)))
	return cmd
}

func (a *app) listGroups() error {
	cfg, err := config.Load(a.host)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, group := range cfg.Groups() {
		state, count := "on", printable.Count(group.Total, "check")
		if group.Active == 0 {
			state = "off"
		} else if group.Active < group.Total {
			count = fmt.Sprintf("%d of %s", group.Active, count)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", printable.Line(group.Name), state, count)
	}
	return table.Flush()
}

func (a *app) switchGroups(enable, disable []string) error {
	cfg := config.LoadPersonal(a.host) // A team's groups cannot be switched.
	known := cfg.GroupNames()
	var changes []config.Change
	var done []string
	for _, given := range slices.Concat(enable, disable) {
		name, problem := known.Find(given)
		if problem != nil {
			return fail(exitConfig, problem)
		}
		from, to, state := config.KeyDisabledGroups, config.KeyEnabledGroups, "enabled"
		if slices.Contains(disable, given) {
			from, to, state = to, from, "disabled"
		}
		changes = append(changes, config.Remove(from, name), config.Add(to, name))
		done = append(done, state+" "+name)
	}
	if err := a.changeSettings("groups: "+strings.Join(done, ", "), changes...); err != nil {
		return err
	}
	for _, group := range config.LoadPersonal(a.host).Groups() {
		if group.Active == 0 && slices.Contains(enable, group.Name) {
			a.warn(withHint(fmt.Errorf("no check of %s is active yet", group.Name),
				"its checks are ignored, or it is the strict twin of a disabled group"))
		}
	}
	return nil
}

// idList is a setting that lists check ids.
type idList struct {
	name, key, short string
	// entries returns the user's own entries, and those that teams add.
	entries func(policy.Settings) (own, team []string)
}

func (a *app) idListCommand(list idList) *cobra.Command {
	var remove []string
	var show bool
	cmd := &cobra.Command{
		Use:               list.name + " [ID]...",
		Short:             list.short,
		ValidArgsFunction: a.completeFrom(func(cfg config.Config) []string { return cfg.IDs().All }),
		RunE: func(_ *cobra.Command, add []string) error {
			if len(add)+len(remove) > 0 {
				if err := a.changeIDs(list, add, remove); err != nil || !show {
					return err
				}
			}
			return a.printIDs(list)
		},
	}
	cmd.Flags().StringArrayVar(&remove, "remove", nil, "take an `id` off the list")
	cmd.Flags().BoolVar(&show, "list", false, "print the list")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("remove", a.completeFrom(func(cfg config.Config) []string {
		own, _ := list.entries(cfg.Settings)
		return own
	})))
	return cmd
}

func (a *app) printIDs(list idList) error {
	cfg, err := config.Load(a.host)
	if err != nil {
		return err
	}
	own, team := list.entries(cfg.Settings)
	if len(own)+len(team) == 0 {
		fmt.Fprintf(a.stdout, "%s list: (empty)\n", list.name)
		return nil
	}
	fmt.Fprintf(a.stdout, "%s list:\n", list.name)
	for _, id := range own {
		fmt.Fprintf(a.stdout, "  %s\n", printable.Line(id))
	}
	for _, id := range team {
		fmt.Fprintf(a.stdout, "  %s (team policy)\n", printable.Line(id))
	}
	return nil
}

// changeIDs also stores an unknown id, since a team policy in another folder may define it.
func (a *app) changeIDs(list idList, add, remove []string) error {
	var changes []config.Change
	var done []string
	for _, id := range remove {
		changes, done = append(changes, config.Remove(list.key, id)), append(done, "removed "+id)
	}
	for _, id := range add {
		if strings.TrimSpace(id) == "" {
			return errors.New("the id is empty")
		}
		changes, done = append(changes, config.Add(list.key, id)), append(done, "added "+id)
	}
	if err := a.changeSettings(list.name+" list: "+strings.Join(done, ", "), changes...); err != nil {
		return err
	}

	cfg, _ := config.Load(a.host) // The warnings need only the valid parts.
	known := cfg.IDs()
	for _, id := range add {
		if _, problem := known.Find(id); problem != nil {
			a.warn(problem)
		}
	}
	loosened := remove
	if list.key == config.KeyIgnored {
		loosened = add
	}
	for _, id := range loosened {
		if cfg.Settings.Denies(id) {
			a.warn(withHint(fmt.Errorf("%s is still denied", id), `"shellfirm config" shows which deny list has it`))
		}
	}
	return nil
}

// completeFrom offers names to the shell, from the valid parts of the files.
func (a *app) completeFrom(names func(config.Config) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		cfg, _ := config.Load(a.host)
		// A policy's author chooses its ids, and some shells evaluate what they are offered.
		excluded := func(name string) bool {
			return !strings.HasPrefix(name, typed) || strings.ContainsFunc(name, needsQuoting)
		}
		return slices.DeleteFunc(names(cfg), excluded), cobra.ShellCompDirectiveNoFileComp
	}
}

func needsQuoting(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(":_-./", r)
}
