// Package cli wires the other packages to commands, flags and exit codes.
// It decides nothing about a checked command.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	_ "shellfirm/internal/sys/bigstack" // For a faster start.
	"shellfirm/internal/sys/host"
)

// app is what every command needs from the process.
type app struct {
	host   host.Host
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
}

// Main runs the command line of this process and returns its exit code.
func Main() int {
	a := &app{host: host.Current(), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return a.exitCode(a.rootCommand(os.Args[1:]).ExecuteContext(context.Background()))
}

// Commands returns the command tree, from which a release makes its manual and completions.
func Commands() *cobra.Command { return new(app).rootCommand(nil) }

func (a *app) rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:           "shellfirm",
		Short:         "Check a shell command before it runs, and say what it would destroy",
		Args:          noUnknownCommand,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.CompletionOptions.DisableDefaultCmd = true // We have our own, and building cobra's would slow every line.
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	// Cobra's own flag words it differently, and changing that links in text/template.
	printVersion := root.Flags().BoolP("version", "V", false, "print the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*printVersion {
			return cmd.Help()
		}
		_, err := fmt.Fprintln(a.stdout, "shellfirm", version())
		return err
	}
	acceptLogFlag(root)
	root.SetFlagErrorFunc(pointToHelp)
	// Building stops at the command that is asked for, so those that run on every
	// line come first, and the one that needs the whole tree comes last.
	for _, build := range []func() *cobra.Command{
		a.preCommandCommand, a.hookCommand, a.postCommandCommand, a.checkCommand, a.explainCommand, a.undoCommand, a.redoCommand,
		a.allowCommand, a.scanCommand, a.pauseCommand, a.resumeCommand, a.auditCommand, a.initCommand,
		a.uninstallCommand, a.statusCommand, a.connectCommand, a.mcpCommand, a.configCommand, a.policyCommand, a.completionsCommand,
	} {
		cmd := build()
		root.AddCommand(cmd)
		if len(args) > 0 && args[0] == cmd.Name() {
			break
		}
	}
	return root
}

// plainCommand builds a command that takes no arguments.
func plainCommand(name, short string, run func(context.Context) error) *cobra.Command {
	runE := func(cmd *cobra.Command, _ []string) error { return run(cmd.Context()) }
	return &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: runE}
}

// parentOf gives a command its subcommands.
func parentOf(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.Args = noUnknownCommand
	cmd.AddCommand(children...)
	return cmd
}

// askingCommand builds a command that asks before it destroys something, unless
// it is given --yes. With no terminal to ask on, it exits with the code unasked.
func (a *app) askingCommand(name, short string, unasked int, run func(confirm func(warning string) error) error) *cobra.Command {
	var yes bool
	cmd := plainCommand(name, short+", after asking", func(ctx context.Context) error {
		return run(func(warning string) error {
			if yes {
				return nil
			}
			return a.confirm(ctx, warning, unasked)
		})
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return cmd
}

// noUnknownCommand rejects a word that names no subcommand. Cobra's own error
// has several lines, and only the root's suggests anything.
func noUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	err := fmt.Errorf("unknown command %q for %q", args[0], cmd.CommandPath())
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return withHint(err, `did you mean "`+strings.Join(near, `" or "`)+`"?`)
	}
	return pointToHelp(cmd, err)
}

func pointToHelp(cmd *cobra.Command, err error) error {
	return withHint(err, `run "`+cmd.CommandPath()+` --help"`)
}

// release is set by the linker in a release build.
var release string

// version falls back on what the Go toolchain stamped from the git history.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return cmp.Or(info.Main.Version, "(devel)")
	}
	return cmp.Or(release, "(devel)")
}
