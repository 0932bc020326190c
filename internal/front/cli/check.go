package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/front/agent"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/rule"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/sys/printable"
)

// checkOptions are the flags of "check".
type checkOptions struct {
	command    string
	stdin      bool
	test, json bool

	// format and exitCode are the Rust shellfirm's flags for checking an agent's command.
	format   string
	exitCode bool

	list, all bool
	group     string
}

func (a *app) checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check --command COMMAND",
		Short: "Check a command without running it",
		Long: `Check a command without running it. If it is risky, show what it would destroy
and ask whether to go on.

A command is safe when nothing matches at or above min_severity, or when
allow_recoverable is true and nothing would be lost. The exit code is 0 if it is
safe or the challenge was passed, 1 if not, and 2 for a wrong flag, bad settings or
input past a limit. --test and --json ask nothing and are not audited; with both, the
JSON is printed. The banner goes to standard error, in colour on a terminal unless
NO_COLOR is set or TERM is dumb.

--format, --exit-code and a lone --stdin are the Rust shellfirm's spellings. They
give an agent's verdict, never ask, and keep that tool's exit codes:

  --format text, --stdin      the matches, and BLOCKED: if refused, on stderr; exit 0
  --exit-code                 the same; exit 2 if refused
  --format json               the assessment; exit 0
  --format json --exit-code   Claude Code's hook answer if refused; exit 0

--stdin takes plain text, {"command": ...} or a hook's payload, whose cwd is used.
An agent's verdict on it is audited. Input with no command exits 64. Malformed JSON,
oversized input and bad settings give the hook's refusal in the last form, and exit 2
in the others.`,
		Example: `  shellfirm check --command 'rm -rf ./src'
  shellfirm check --command "$DEPLOY" --test || exit 1
  shellfirm check --command 'git push --force' --json
  shellfirm check --list --group git`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.validate(cmd.Flags().Changed, args); err != nil {
				return err
			}
			return a.check(cmd.Context(), o)
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.command, "command", "c", "", "the `command` to check")
	flags.BoolVarP(&o.test, "test", "t", false, "answer only by exit code: 0 if safe, 1 if risky")
	flags.BoolVar(&o.json, "json", false, "print the assessment as JSON, with the same exit codes")
	flags.BoolVar(&o.stdin, "stdin", false, "read the command, or an agent's hook payload, from standard input")
	flags.StringVar(&o.format, "format", "", "give an agent's verdict as `text|json`, and exit 0")
	flags.BoolVar(&o.exitCode, "exit-code", false, "exit 2 if an agent is refused; with --format json, answer as a hook")
	flags.BoolVarP(&o.list, "list", "l", false, "list the active checks")
	flags.StringVarP(&o.group, "group", "g", "", "with --list, only this `group`")
	flags.BoolVarP(&o.all, "all", "a", false, "with --list, the inactive checks too, marked [-]")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("group", a.completeFrom(func(cfg config.Config) []string { return cfg.GroupNames().All })))
	return cmd
}

func (o checkOptions) validate(given func(flag string) bool, args []string) error {
	const usage = "put the whole command in quotes: shellfirm check --command 'rm -rf ./src'"
	for _, conflict := range []struct{ these, those []string }{
		{[]string{"command"}, []string{"stdin"}},
		{[]string{"test", "json"}, []string{"format", "exit-code"}},
		{[]string{"list"}, []string{"command", "stdin", "test", "json", "format", "exit-code"}},
	} {
		this, that := slices.IndexFunc(conflict.these, given), slices.IndexFunc(conflict.those, given)
		if this >= 0 && that >= 0 {
			return fmt.Errorf("--%s cannot be used with --%s", conflict.these[this], conflict.those[that])
		}
	}
	switch {
	case len(args) > 0:
		return withHint(fmt.Errorf("unexpected argument %q", args[0]), usage)
	case given("format") && o.format != "text" && o.format != "json":
		return fmt.Errorf("unknown --format %q: use text or json", o.format)
	case o.list:
		return nil
	case given("group"), given("all"):
		return errors.New("--group and --all need --list")
	case !given("command") && !o.stdin:
		return withHint(errors.New("--command is required"), usage)
	}
	return nil
}

func (a *app) check(ctx context.Context, o checkOptions) error {
	if o.list {
		return a.listChecks(o.group, o.all)
	}
	call, err := agent.Call{Command: o.command}, error(nil)
	if o.stdin {
		call, err = agent.ReadStdin(a.stdin)
	}
	if o.forAgent() {
		return a.checkForAgent(ctx, o, call, err)
	}
	if err != nil {
		return err
	}
	h := call.Host(a.host)
	cfg, err := config.Load(h)
	if err != nil {
		return err
	}

	var passed bool
	request := guard.Request{Line: call.Command}
	if o.test || o.json {
		passed, err = a.assess(ctx, guard.Guard{Host: h, Config: cfg, Installed: connect.Protected}, request, o.json)
	} else {
		passed, err = a.confront(ctx, cfg, request, new(shellCall))
	}
	if err == nil && !passed {
		return exit(exitRisky)
	}
	return err
}

// assess reports whether a line is safe, without asking or recording.
func (a *app) assess(ctx context.Context, g guard.Guard, request guard.Request, printJSON bool) (bool, error) {
	if !printJSON {
		request.VerdictOnly = true
		assessment, err := g.Check(ctx, request)
		return !assessment.Verdict.Action.Stops(), err
	}
	ctx, dialog := challenge.Open(ctx, a.host, a.stderr)
	defer dialog.Close()
	request.Measuring, request.Preview = dialog.Measuring, true
	assessment, err := g.Check(ctx, request)
	if err != nil {
		return false, err
	}
	if ctx.Err() != nil {
		return false, nil // Interrupted, so the measurements are missing.
	}
	return !assessment.Verdict.Action.Stops(), a.printReport(assessment)
}

func (a *app) printReport(assessment guard.Assessment) error {
	text, err := printable.Marshal(report.Detailed(assessment), "  ")
	if err == nil {
		_, err = a.stdout.Write(text)
	}
	return err
}

// listChecks prints the checks of one group or of all, in upstream's columns.
func (a *app) listChecks(group string, inactiveToo bool) error {
	cfg, err := config.Load(a.host)
	if err != nil {
		return err
	}
	rules := cfg.Rules()
	if group != "" {
		name, problem := cfg.GroupNames().Find(group)
		if problem != nil {
			return problem
		}
		rules = slices.DeleteFunc(rules, func(r *rule.Rule) bool { return !strings.EqualFold(r.Group, name) })
	}
	slices.SortFunc(rules, func(a, b *rule.Rule) int { return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.ID, b.ID)) })
	active := slices.DeleteFunc(slices.Clone(rules), func(r *rule.Rule) bool { return !cfg.Settings.Active(r) })

	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	if inactiveToo {
		fmt.Fprintf(table, "%s, %d of them active [+]:\n\n", printable.Count(len(rules), "check"), len(active))
	} else {
		fmt.Fprintf(table, "%s", printable.Count(len(active), "active check"))
		if inactive := len(rules) - len(active); inactive > 0 {
			fmt.Fprintf(table, " (--all adds %d more)", inactive)
		}
		fmt.Fprint(table, ":\n\n")
		rules = active
	}
	for _, r := range rules {
		mark := ""
		switch {
		case !cfg.Settings.Active(r):
			mark = "[-] "
		case inactiveToo:
			mark = "[+] "
		}
		fmt.Fprintf(table, "  %s%s\t%s\t%s\t%s\n", mark, printable.Line(r.ID), printable.Line(r.Group),
			r.Severity.Upper(), printable.Line(strings.TrimSpace(r.Description)))
	}
	return table.Flush()
}
