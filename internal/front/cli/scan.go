package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"shellfirm/internal/front/scan"
	"shellfirm/internal/sys/printable"
)

func (a *app) scanCommand() *cobra.Command {
	var options scan.Options
	var format, severity string
	cmd := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Report risky commands in scripts, task files, Dockerfiles and pipelines",
		Long: `Report risky commands in shell scripts, Makefiles, package.json, justfiles,
Taskfiles, Dockerfiles, and GitHub and GitLab pipelines. Nothing is run or
measured. The comment "# shellfirm:ignore" silences a line.

A shell script is known by its shebang, or by an ending such as .sh, .zsh or .fish.
Containerfile and *.dockerfile count as Dockerfiles. The pipelines are
.github/workflows/*.yml, action.yml, *gitlab-ci.yml and those in .gitlab/ci.

In a folder it skips what git ignores, links, submodules and binaries, and outside a
repository node_modules too. A file that you name is read even if it is ignored. Your
settings and the team policies above each file apply, except precious_paths.

The exit code is 0 with no finding, 1 with one, and 2 for an error. A file that
cannot be read or is invalid YAML or JSON is an error; the others are still reported.`,
		Example: `  shellfirm scan .
  shellfirm scan --staged
  shellfirm scan --format sarif . > shellfirm.sarif`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if format != "text" && format != "json" && format != "sarif" {
				return fmt.Errorf("unknown --format %q: use text, json or sarif", format)
			}
			if cmd.Flags().Changed("min-severity") {
				if err := options.MinSeverity.UnmarshalText([]byte(severity)); err != nil {
					return err
				}
			}
			options.Paths = args
			return a.scan(cmd.Context(), options, format)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&format, "format", "text", "print findings as `text|json|sarif`")
	flags.BoolVar(&options.Staged, "staged", false, "scan what the next commit adds or changes, as it is staged")
	flags.StringVar(&severity, "min-severity", "", "report from this `severity` up (default: the setting, or High)")
	flags.StringArrayVar(&options.Exclude, "exclude", nil, "leave out what this .gitignore `pattern` fits; may be repeated")
	return cmd
}

func (a *app) scan(ctx context.Context, options scan.Options, format string) error {
	result, err := scan.Run(ctx, a.host, options)
	if err != nil {
		return err
	}
	var output []byte
	switch format {
	case "json":
		output, err = printable.Marshal(result, "  ")
	case "sarif":
		output, err = result.SARIF(version())
	default:
		output = result.Text()
	}
	if err != nil {
		return err
	}
	if _, err := a.stdout.Write(output); err != nil {
		return err
	}
	for _, problem := range result.Warnings {
		a.warn(problem)
	}
	for _, problem := range result.Errors {
		a.report("error", problem)
	}
	if result.Files == 0 && len(result.Errors) == 0 && !options.Staged {
		a.warn(errors.New("no file is of a kind that is scanned"))
	}
	switch {
	case len(result.Errors) > 0:
		return exit(exitUsage)
	case len(result.Findings) > 0:
		return exit(exitRisky)
	}
	return nil
}
