package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/front/redact"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/setup/probe"
	"shellfirm/internal/setup/shellrc"
	"shellfirm/internal/setup/uninstalled"
	"shellfirm/internal/undo"
)

type preCommandOptions struct {
	line        string
	dialect     string
	stdin, test bool
	canEdit     bool
	died        int
	// call names the run of the line, for post-command.
	call string
}

// shellCall is one run of a line by a shell whose hook will report its end.
type shellCall struct {
	key string
	// isPending is set once something has been saved under the key.
	isPending bool
	// canEdit is set when the hook can put the line back in the editor, and wantsEdit once the person asks for that.
	canEdit, wantsEdit bool
}

func (a *app) preCommandCommand() *cobra.Command {
	var options preCommandOptions
	cmd := plainCommand("pre-command", "Check a line for a shell hook: exit 0 to run it, 65 to refuse it",
		func(ctx context.Context) error { return a.preCommand(ctx, options) })
	cmd.Long = cmd.Short + `.

A safe line prints nothing. A risky one is challenged on the terminal.
On standard input, the line may be followed by the shell's options ("-o=dotglob on"),
its variables (NAME=text, NAME+=element) and functions (NAME()=definition),
the names of all its aliases and then their texts, each after a NUL byte.
With --call, the notice of what was saved for undo goes to standard output.

Exit codes:
  0   run the line
  10  with --call: run the line, and then post-command
  65  refused: cancelled, banned, or there is no terminal
  66  with --can-edit: refused, and wanted back in the editor
  2   a wrong flag, or --test of a line past a limit`
	flags := cmd.Flags()
	flags.StringVarP(&options.line, "command", "c", "", "the line to check")
	flags.BoolVar(&options.stdin, "stdin", false, "read the line from standard input")
	flags.StringVar(&options.dialect, "dialect", "", "the language of the line: bash (the default), zsh, zsh-no-comments or fish")
	flags.BoolVarP(&options.test, "test", "t", false, "only list the matching checks, as YAML on standard error")
	flags.IntVar(&options.died, "died", 0, "only audit that an earlier check of the line died with this `status`")
	flags.StringVar(&options.call, "call", "", "the `key` that post-command will be given once the line has run")
	flags.BoolVar(&options.canEdit, "can-edit", false, "offer a key that exits 66, for the hook to put the line back in the editor")
	acceptDirectTTYFlag(cmd)
	cmd.MarkFlagsOneRequired("command", "stdin")
	cmd.MarkFlagsMutuallyExclusive("command", "stdin")
	return cmd
}

func (a *app) preCommand(ctx context.Context, options preCommandOptions) (err error) {
	// If these signals ended the check, a hook could take that for a broken install and run the line.
	signal.Ignore(syscall.SIGTSTP, syscall.SIGQUIT)

	request := guard.Request{Line: options.line}
	if options.stdin {
		if request, err = shellrc.ReadRequest(a.stdin); err != nil {
			return err
		}
	}
	if request.Dialect, err = shell.ParseDialect(cmp.Or(options.dialect, string(shell.Bash))); err != nil {
		return err
	}
	if answered, err := a.answerUnchecked(options, request.Line); answered {
		return err
	}
	request.Session.Interactive = true
	cfg, err := config.Load(a.host)
	if err != nil {
		a.warn(err)
	}
	if options.died != 0 {
		a.recordDeath(ctx, cfg, request, options.died)
		return exit(exitRefused)
	}
	if options.test {
		return a.listMatches(ctx, cfg, request)
	}
	request.Hook = true
	request.IsPaused = a.isPaused
	call := shellCall{key: options.call, canEdit: options.canEdit}
	switch passed, err := a.confront(ctx, cfg, request, &call); {
	case err != nil:
		return err
	case call.wantsEdit:
		return exit(exitEdit)
	case !passed:
		return exit(exitRefused)
	case call.isPending:
		return exit(exitSaved)
	}
	return nil
}

// answerUnchecked answers the two kinds of line from a shell that need no check: the probe, and any line after an
// uninstall. The current hooks do not call at all then, but those of the first release, which name no call, do.
func (a *app) answerUnchecked(options preCommandOptions, line string) (answered bool, err error) {
	shell, _, _ := strings.Cut(options.dialect, "-")
	switch {
	case !options.stdin, options.dialect == "", options.test: // The caller is no shell hook.
	case options.call == "" && uninstalled.IsMarked(a.host, shell):
		return true, nil
	case probe.Is(line):
		fmt.Fprintln(a.stderr, probe.Refusal())
		return true, exit(exitRefused)
	}
	return false, nil
}

// recordDeath audits a line whose check could not do so itself.
func (a *app) recordDeath(ctx context.Context, cfg config.Config, request guard.Request, status int) {
	const killedBySignal = 128
	assessment := guard.Assessment{Line: request.Line}
	if status > killedBySignal { // A crash would only happen again.
		unmeasured := guard.Guard{Host: a.host, Config: cfg}
		unmeasured.Config.Settings.BlastRadius = false
		if matched, err := unmeasured.Check(ctx, request); err == nil {
			assessment = matched
		}
	}
	a.record(cfg, audit.Decision{Assessment: assessment, Refusal: fmt.Errorf("%w with status %d", audit.ErrDied, status)}.Event(a.host))
}

// confront checks a person's line, challenges them if it is risky, and records the decision. For
// a hook it then saves what the line destroys, under the key of its call. It reports whether the line may run.
func (a *app) confront(ctx context.Context, cfg config.Config, request guard.Request, call *shellCall) (bool, error) {
	ctx, dialog := challenge.Open(ctx, a.host, a.stderr)
	defer dialog.Close()
	dialog.ForShell = request.Hook
	if call.key != "" {
		dialog.Notices = a.stdout
	}
	request.Measuring = dialog.Measuring

	assessment, err := guard.Guard{Host: a.host, Config: cfg}.Check(ctx, request)
	if err != nil && !request.Hook {
		return false, err
	} else if err != nil {
		// A shell runs the line when its hook fails, so that nobody is locked out.
		// An unchecked line, such as one past a limit, could hide anything, so it is challenged.
		assessment = guard.Assessment{Line: request.Line, Verdict: policy.Verdict{Action: policy.Ask, Challenge: policy.Yes}}
		assessment.Notes = []string{"This line was not checked: " + err.Error() + "."}
	}
	var refusal error
	var saved audit.Save
	if assessment.Verdict.Action.Stops() {
		refusal = a.challenge(ctx, dialog, assessment, call)
	} else {
		a.reportProblems(nil, assessment.Mistakes)
	}
	if refusal == nil && assessment.Undo != nil {
		saved, refusal = a.save(ctx, dialog, &assessment, call)
	}
	refusal = cmp.Or(refusal, context.Cause(ctx))
	if decision := (audit.Decision{Assessment: assessment, Unchecked: err, Refusal: refusal, Save: saved}); decision.IsNotable() {
		a.record(cfg, decision.Event(a.host))
	}
	return refusal == nil, nil
}

// challenge returns nil only if the person passes.
func (a *app) challenge(ctx context.Context, dialog *challenge.Dialog, assessment guard.Assessment, call *shellCall) (refusal error) {
	banner := challenge.Banner{Assessment: assessment, ShowCommand: dialog.ForShell}
	var waiver *challenge.Waiver
	if dialog.ForShell {
		waiver, refusal = dialog.ConfrontAtPrompt(ctx, banner, call.canEdit)
	} else {
		refusal = dialog.Confront(ctx, banner)
	}
	if waiver != nil {
		a.waive(dialog, *waiver)
	}
	call.wantsEdit = errors.Is(refusal, challenge.ErrEdit)
	if errors.Is(refusal, challenge.ErrNoTerminal) {
		a.report("refused", withHint(refusal, "a script can use \"shellfirm check\" with --test or --json"))
	}
	return refusal
}

// waive stores what a person chose at a challenge that they passed. The line runs even if that fails.
func (a *app) waive(dialog *challenge.Dialog, waiver challenge.Waiver) {
	var changes []config.Change
	undoneBy := "exceptions --remove NUMBER"
	for _, exception := range waiver.Exceptions {
		changes = append(changes, config.AddException(exception))
	}
	if waiver.AllowRecoverable {
		changes, undoneBy = append(changes, config.Set(config.KeyAllowRecoverable, "true")), "unset "+config.KeyAllowRecoverable
	}
	if err := a.applyChanges(changes...); err != nil {
		a.warn(err)
		return
	}
	dialog.Tell(fmt.Sprintf(`shellfirm: no longer asking %s. "shellfirm config %s" takes that back.`, waiver, undoneBy))
}

// save keeps what a line destroys. If that fails, the person decides again.
func (a *app) save(ctx context.Context, dialog *challenge.Dialog, assessment *guard.Assessment, call *shellCall) (saved audit.Save, refusal error) {
	var written atomic.Int64
	done := dialog.Saving(&written)
	saved.Command = redact.Line(*assessment)
	receipt, err := assessment.Admit(ctx, undo.Call{Origin: undo.Origin{Command: saved.Command}, Key: call.key}, &written)
	done()
	call.isPending, saved.ID, saved.Err = receipt.IsPending, receipt.ID, err
	switch {
	case ctx.Err() != nil:
		return saved, context.Cause(ctx)
	case err != nil && a.isPaused():
		dialog.Tell(report.NotSaved(err))
	case assessment.Stops(err):
		assessment.Verdict = assessment.Verdict.Unsaved(err)
		return saved, a.challenge(ctx, dialog, *assessment, call)
	case err == nil:
		dialog.Tell(report.Saved(a.host, receipt, false))
	case assessment.Verdict.UnsavedBecause == "":
		dialog.Tell(report.NotSaved(err))
	}
	return saved, nil
}

func (a *app) postCommandCommand() *cobra.Command {
	var call string
	cmd := plainCommand("post-command", "Note what a line has left, so that undo can tell later changes from it", func(ctx context.Context) error {
		_, err := guard.Guard{Host: a.host, Config: config.LoadPersonal(a.host)}.Store().End(ctx, call)
		return err
	})
	cmd.Flags().StringVar(&call, "call", "", "the `key` that pre-command was given")
	return cmd
}

// confirm asks before one of our own commands destroys something. With nobody
// to ask, it fails with the given code.
func (a *app) confirm(ctx context.Context, warning string, unasked int) error {
	ctx, dialog := challenge.Open(ctx, a.host, a.stderr)
	defer dialog.Close()
	return unanswered(dialog.Confirm(ctx, warning), unasked)
}

func unanswered(err error, unasked int) error {
	switch {
	case errors.Is(err, challenge.ErrNoTerminal):
		return fail(unasked, withHint(err, "pass --yes to go on without being asked"))
	case err != nil:
		return exit(exitFailed)
	}
	return nil
}

// agree asks before one of our own commands changes something that it can bring back.
func (a *app) agree(ctx context.Context, question string) error {
	ctx, dialog := challenge.Open(ctx, a.host, a.stderr)
	defer dialog.Close()
	return unanswered(dialog.Agree(ctx, question), exitFailed)
}

// record appends to the audit log, if that is switched on.
func (a *app) record(cfg config.Config, event audit.Event) {
	if cfg.Settings.AuditEnabled {
		a.warnUnrecorded(audit.Open(a.host).Append(event))
	}
}

// warnUnrecorded reports a failure to write the audit log, if there was one.
func (a *app) warnUnrecorded(err error) {
	if err != nil {
		a.warn(withHint(err, `repair that, or set "audit_enabled: false" in settings.yaml`))
	}
}
