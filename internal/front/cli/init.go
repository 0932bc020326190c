package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"shellfirm/internal/front/challenge"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/setup/shellrc"
	"shellfirm/internal/setup/uninstalled"
	"shellfirm/internal/sys/printable"
)

type initOptions struct{ dryRun, uninstall bool }

func (a *app) initCommand() *cobra.Command {
	var options initOptions
	cmd := &cobra.Command{
		Use:   "init [SHELL]",
		Short: "Install the hook that checks each line of bash, zsh or fish",
		Long: `Install the hook that checks each line of bash, zsh or fish.

This adds a marked line to the shell's start-up file; with no SHELL, to that of
every shell on PATH. If this program lies outside the system's folders, as after
"go install", another line puts its folder on PATH. A bash user who has no login
profile gets a ~/.profile with the same lines. Each shell is then started and
tested, as "shellfirm status" does.

The start-up files are ~/.bashrc, .zshrc in $ZDOTDIR or ~, and fish/config.fish in
$XDG_CONFIG_HOME or ~/.config. The rest of a file, its owner, its permissions and links
to it stay as they are. A file that already loads the hook gets no second one.

With a SHELL and its output piped, it prints the hook instead, which is what that
line does. With --uninstall, open shells of that kind stop checking too.

The exit code is 64 for an unsupported shell, and 78 if a file cannot be changed.`,
		Example:   "  shellfirm init\n  shellfirm init zsh --uninstall\n  eval \"$(shellfirm init bash)\"\n  shellfirm init fish | source",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: shellrc.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && options.uninstall:
				return a.initShells(cmd.Context(), shellrc.All(), options)
			case len(args) == 0:
				return a.initShells(cmd.Context(), shellrc.Installed(a.host), options)
			}
			shell, err := shellrc.Named(args[0])
			if err != nil {
				return fail(exitMisuse, err)
			}
			if options.uninstall || challenge.IsTerminal(a.stdout) {
				return a.initShells(cmd.Context(), []shellrc.Shell{shell}, options)
			}
			_, err = io.WriteString(a.stdout, shell.Hook)
			return err
		},
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "say what would change, and write nothing")
	cmd.Flags().BoolVar(&options.uninstall, "uninstall", false, "take the marked lines out again")
	return cmd
}

// initShells reports a file that cannot be changed, and continues with the next shell.
func (a *app) initShells(ctx context.Context, shells []shellrc.Shell, options initOptions) error {
	if len(shells) == 0 {
		return fail(exitMisuse, errors.New("none of bash, zsh and fish is on PATH, and no other shell is supported"))
	}
	if options.uninstall {
		removed, failure := a.removeHooks(ctx, shells, options.dryRun)
		return cmp.Or(a.stopOpenShells(removed, options.dryRun), failure)
	}
	binary, err := connect.Binary(a.host)
	if err != nil {
		return err
	}
	var failure error
	var hooked []shellrc.Shell
	anyChanged := false
	for _, shell := range shells {
		shell, _ := shell.Located(ctx, a.host)
		changed, err := a.addHook(shell, binary, options.dryRun)
		if anyChanged = anyChanged || changed; err != nil {
			a.report("error", withHint(err, "edit the file yourself; the line that loads the hook is: "+shell.Loader))
			failure = exit(exitConfig)
		} else if _, err := a.host.LookPath(shell.Name); err == nil {
			hooked = append(hooked, shell)
		}
	}
	if !options.dryRun && (a.testHooks(ctx, hooked, binary) || anyChanged) {
		fmt.Fprintln(a.stderr, `This takes effect in new shells. Open one, and run "shellfirm status" there.`)
	}
	return failure
}

func (a *app) addHook(shell shellrc.Shell, binary string, dryRun bool) (changed bool, err error) {
	what, pathLine := "the hook", ""
	if shellrc.NeedsPathLine(a.host, binary) {
		what, pathLine = "the hook, and a line that puts "+filepath.Dir(binary)+" on PATH,", shell.PathLine(a.host, binary)
	}
	changed, err = a.editStartupFiles(shell, dryRun, fileEdit{
		apply: func(file shellrc.StartupFile) shellrc.StartupFile { return file.WithHook(pathLine) },
		done:  "added " + what + " to", planned: "would add " + what + " to", unchanged: "the hook is already in",
	})
	if err != nil {
		return changed, err
	}
	for _, place := range shell.Plugins(a.host) {
		a.warn(withHint(fmt.Errorf("%s still loads the Rust shellfirm's plugin", place), shellrc.RemovePlugin))
	}
	if dryRun {
		return changed, nil
	}
	return changed, uninstalled.Clear(a.host, shell.Name)
}

// testHooks warns of each shell that is not protected. Where an earlier init's lines only lack PATH, it adds that.
func (a *app) testHooks(ctx context.Context, shells []shellrc.Shell, binary string) (anyChanged bool) {
	for _, p := range shellrc.Probe(ctx, a.host, shells, binary) {
		if shell := p.Shell; p.Fault.LacksPath() && shellrc.NeedsPathLine(a.host, binary) {
			// If that fails, the warning below has the line to add.
			if changed, _ := a.editStartupFiles(shell, false, fileEdit{
				apply: func(file shellrc.StartupFile) shellrc.StartupFile {
					return file.WithPath(shell.PathLine(a.host, binary))
				},
				done: "added a line that puts " + filepath.Dir(binary) + " on PATH to",
			}); changed {
				p, anyChanged = shellrc.Probe(ctx, a.host, []shellrc.Shell{shell}, binary)[0], true
			}
		}
		if p.Fault != 0 {
			a.warn(withHint(fmt.Errorf("%s: %s", p.Shell.Name, p.Problem), p.Fix))
		}
	}
	return anyChanged
}

// fileEdit is a change to a start-up file, with the words that go before the file's name.
type fileEdit struct {
	apply                    func(shellrc.StartupFile) shellrc.StartupFile
	done, planned, unchanged string
}

// editStartupFiles reports whether a file differs, or would. It goes on to the profile if the first file fails.
func (a *app) editStartupFiles(shell shellrc.Shell, dryRun bool, edit fileEdit) (changed bool, failure error) {
	var files []shellrc.StartupFile
	own, failure := shell.StartupFile(a.host)
	if failure == nil {
		files = append(files, own)
	}
	if profile, ok := shell.Profile(a.host); ok {
		files = append(files, profile)
	}
	for _, before := range files {
		after, outcome := edit.apply(before), edit.done
		switch {
		case after == before && (before != own || edit.unchanged == ""):
			continue
		case after == before:
			outcome = edit.unchanged
		case dryRun:
			outcome = edit.planned
		default:
			if err := after.Save(); err != nil {
				failure = cmp.Or(failure, err)
				continue
			}
		}
		changed = changed || after != before
		fmt.Fprintf(a.stderr, "%s: %s\n", shell.Name, printable.Line(outcome+" "+after.Path))
	}
	return changed, failure
}
