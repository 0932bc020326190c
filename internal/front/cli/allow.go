package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"shellfirm/internal/config"
	"shellfirm/internal/front/agent"
	"shellfirm/internal/front/allow"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/front/report"
	"shellfirm/internal/sys/printable"
)

func (a *app) allowCommand() *cobra.Command {
	var cancel bool
	cmd := &cobra.Command{
		Use:   "allow [CODE]",
		Short: "Let a command that an AI agent was refused through, once",
		Long: `Show what a refused command would destroy now, and ask whether to allow it. The
agent may then run that exact command, in that folder, once, within ` + minutes(allow.ApprovalTime) + `.
What it destroys is first saved for undo.

CODE is at the end of the refusal. With no CODE, list what is waiting. A code lasts
` + minutes(allow.WaitingTime) + `. The command is still refused if it is banned, if its variables have
other values, or if it matches a rule that you were not shown.

If one of those variables differs in your shell, no loss is shown and the challenge is
Yes. The same goes for HOME, GIT_DIR, GIT_WORK_TREE, DOCKER_HOST, DOCKER_CONTEXT and
KUBECONFIG. A ban, a change to the guard, a call that could not be checked and a command
over 64 KiB get no code. MCP and "check --stdin" never give one.

This runs nothing: tell the agent to send the command again. It needs a terminal.
The exit code is 0 if the command is allowed or no longer needs to be, and 1 if not.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			store := allow.Open(a.host)
			switch {
			case len(args) == 0 && cancel:
				return pointToHelp(cmd, errors.New("--cancel needs a code"))
			case len(args) == 0:
				return a.listRequests(store)
			case !cancel:
				return a.allow(cmd.Context(), store, args[0])
			}
			if err := store.Cancel(args[0]); err != nil {
				return notAllowed(err)
			}
			fmt.Fprintln(a.stderr, "Cancelled.")
			return nil
		},
	}
	cmd.Flags().BoolVar(&cancel, "cancel", false, "drop the request, or take back its approval")
	return cmd
}

func (a *app) allow(ctx context.Context, store allow.Store, code string) error {
	request, err := store.Find(code)
	if err != nil {
		return notAllowed(err)
	}
	// The dialog would ask on the terminal while the loss went elsewhere, unseen.
	if !challenge.IsTerminal(a.stderr) {
		return notAllowed(challenge.ErrNoTerminal)
	}
	ctx, dialog := challenge.Open(ctx, a.host, a.stderr)
	defer dialog.Close()
	assessment, err := request.Review(ctx, agent.Call{Dir: string(request.Dir)}.Host(a.host), dialog.Measuring)
	switch {
	case err != nil:
		return notAllowed(err)
	case ctx.Err() != nil:
		return exit(exitFailed)
	case !assessment.Verdict.Approvable:
		return notAllowed(errors.New("this command cannot be allowed. " + assessment.Verdict.DenialReason))
	case assessment.Verdict.AgentAllowed:
		fmt.Fprintln(a.stderr, "As things are now, that command needs no approval. Tell the agent to run it again.")
		return notAllowed(store.Cancel(code))
	}

	a.showRequest(request)
	refusal := dialog.Confront(ctx, challenge.Banner{Assessment: assessment})
	if refusal == nil {
		refusal = store.Approve(request)
	}
	decision := audit.Decision{Assessment: assessment, Agent: request.Agent, Session: request.Session, Code: request.Code, Refusal: refusal}
	a.record(config.LoadPersonal(a.host), decision.Event(a.host))
	if refusal == nil {
		fmt.Fprintf(a.stderr, "Allowed once, for %s. Tell the agent to run the same command again.\n", minutes(allow.ApprovalTime))
	}
	return notAllowed(refusal)
}

// showRequest prints all of the command, since all of it will run.
func (a *app) showRequest(r allow.Request) {
	fmt.Fprintf(a.stderr, "%s asks to run this in %s:\n\n", printable.Line(r.Agent), a.folderName(r))
	for line := range strings.Lines(r.Command) {
		fmt.Fprintln(a.stderr, "   ", printable.Line(strings.TrimSuffix(line, "\n")))
	}
	fmt.Fprintln(a.stderr)
}

// folderName is the same wherever the person is.
func (a *app) folderName(r allow.Request) string {
	anywhere := a.host
	anywhere.Dir = ""
	return printable.Line(report.ShortPath(anywhere, string(r.RealDir)))
}

// notAllowed gives an error of "allow" its hint and its exit code. Nil stays nil.
func notAllowed(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, challenge.ErrDeclined):
		return exit(exitFailed)
	case errors.Is(err, challenge.ErrNoTerminal):
		err = withHint(err, "run it yourself, in a terminal of your own")
	case errors.Is(err, allow.ErrUnknownCode):
		err = withHint(err, `a code works once and lasts `+minutes(allow.WaitingTime)+`; "shellfirm allow" lists what is waiting`)
	}
	return fail(exitFailed, err)
}

func (a *app) listRequests(store allow.Store) error {
	requests, err := store.List()
	if err != nil {
		return notAllowed(err)
	}
	if len(requests) == 0 {
		fmt.Fprintln(a.stderr, "Nothing is waiting.")
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CODE\tSTATE\tEXPIRES IN\tWHO\tWHERE\tCOMMAND")
	for _, r := range requests {
		state := "waiting"
		if r.IsApproved {
			state = "allowed"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", printable.Line(r.Code), state, minutes(r.Expires.Sub(a.host.Now())),
			printable.Line(r.Agent), a.folderName(r), printable.Short(r.Command, 80))
	}
	return table.Flush()
}

// minutes rounds up.
func minutes(d time.Duration) string {
	return printable.Count(int((d+time.Minute-1)/time.Minute), "minute")
}
