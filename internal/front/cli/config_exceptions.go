package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/paths"
	"shellfirm/internal/sys/printable"
)

func (a *app) exceptionsCommand() *cobra.Command {
	var remove []int
	var id string
	var onPaths, projects []string
	cmd := &cobra.Command{
		Use:   "exceptions",
		Short: "List the places where a check does not ask, or add or remove some",
		Long: `List the places where a check does not ask, or add or remove some.

An exception has a shell's hook pass one check in one place. What the line destroys is
still saved for undo. Agents and "check" use no exceptions, and an agent may not add one.

Every target, and every file that is lost, must lie in such a place once links are
followed. A place has no wildcards. One that holds the home folder covers nothing, and
a path that is itself a link does not cover what it points to.

The exit code is 1 for an unknown check, place or number, 2 for a wrong flag,
and 78 if the settings cannot be written.`,
		Example: `  shellfirm config exceptions --add fs:recursively_delete --path out
  shellfirm config exceptions --add git:reset --project ~/app
  shellfirm config exceptions --remove 2`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch hasPlace := len(onPaths)+len(projects) > 0; {
			case cmd.Flags().Changed("add") != hasPlace:
				return pointToHelp(cmd, errors.New("--add goes with --path or --project"))
			case hasPlace:
				return a.addExceptions(id, onPaths, projects)
			case len(remove) > 0:
				return a.removeExceptions(config.LoadPersonal(a.host), remove)
			}
			a.listExceptions(config.LoadPersonal(a.host))
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&id, "add", "", "add an exception for the check with this `id`")
	flags.StringArrayVar(&onPaths, "path", nil, "with --add, on this `file` or folder and all below it; may be repeated")
	flags.StringArrayVar(&projects, "project", nil, "with --add, below this `folder` and for its git commands, but not for it or .git")
	flags.IntSliceVar(&remove, "remove", nil, "remove the exception with this `number`; may be repeated")
	cmd.MarkFlagsMutuallyExclusive("add", "remove")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("add", a.completeFrom(func(cfg config.Config) []string { return cfg.IDs().All })))
	return cmd
}

func (a *app) listExceptions(cfg config.Config) {
	a.reportProblems(nil, cfg.Errors)
	if len(cfg.Settings.Exceptions) == 0 {
		fmt.Fprintln(a.stderr, "There are no exceptions.")
	}
	for i, exception := range cfg.Settings.Exceptions {
		fmt.Fprintf(a.stdout, "%d  %s\n", i+1, printable.Line(exception.String()))
	}
}

func (a *app) addExceptions(id string, onPaths, projects []string) error {
	cfg, _ := config.Load(a.host) // The valid parts are enough to know the checks.
	id, problem := cfg.IDs().Find(id)
	if problem != nil {
		return fail(exitFailed, problem)
	}
	var changes []config.Change
	var names []string
	for i, place := range slices.Concat(onPaths, projects) {
		exception, err := a.locate(policy.Exception{Check: id, Place: place, IsProject: i >= len(onPaths)})
		if err != nil {
			return fail(exitFailed, err)
		}
		changes, names = append(changes, config.AddException(exception)), append(names, exception.String())
	}
	if err := a.changeSettings("added "+printable.Series(names), changes...); err != nil {
		return err
	}
	if slices.ContainsFunc(cfg.Rules(), func(r *rule.Rule) bool { return r.ID == id && cfg.Settings.Imposes(r) }) {
		a.warn(withHint(fmt.Errorf("no exception applies to %s here", id), `a deny list or a team policy has it; "shellfirm config" shows which`))
	}
	return nil
}

// locate gives an exception the real path of its place, as the keys of a challenge do.
func (a *app) locate(e policy.Exception) (policy.Exception, error) {
	switch rest, atHome := strings.CutPrefix(e.Place+"/", "~/"); {
	case e.Place == "":
		return e, errors.New("the place is empty")
	case atHome:
		e.Place = filepath.Join("/", a.host.Home(), rest)
	case !filepath.IsAbs(e.Place) && a.host.Dir == "":
		return e, errors.New("the working folder has been removed, so the place must be absolute")
	case !filepath.IsAbs(e.Place):
		e.Place = a.host.Dir + "/" + e.Place
	}
	if e.IsProject { // A link to a project stands for the project, while a path may mean the link itself.
		e.Place = paths.Real(e.Place)
	}
	located := guard.Guard{Host: a.host}.Located([]policy.Exception{e})
	if len(located) == 0 {
		return e, withHint(fmt.Errorf("no exception applies to %s, which holds the home folder", e.Place), "name a folder inside it")
	}
	return located[0], nil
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
