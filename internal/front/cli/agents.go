package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"shellfirm/internal/front/agent"
	"shellfirm/internal/front/mcp"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/sys/printable"
)

func (a *app) hookCommand() *cobra.Command {
	hooks := agent.Hooks()
	var names []string
	for _, hook := range hooks {
		names = append(names, hook.Name)
	}
	return &cobra.Command{
		Use:   "hook AGENT",
		Short: "Answer an AI agent's hook: refuse its command, or give no opinion",
		Long: `Read the tool call that an AI agent sends on standard input, and answer in that
agent's own format. "shellfirm connect" makes the agent call this.

The answer goes to standard output, and the exit code is 0. Windsurf and Kiro are
refused with exit code 2 and the reason on standard error. A call that cannot be
checked is refused. The event after a call only completes its undo entry.

A file tool's call is checked, saved and audited like a command with the same effect.
An unknown tool counts as a shell if its input has a "command" and no "path". Claude
Code's lines are read in the shell that CLAUDE_CODE_SHELL, or else SHELL, names.

AGENT is one of ` + strings.Join(names, ", ") + ".",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.Join(args, "")
			at := slices.Index(names, name)
			if at < 0 {
				return unknownName("agent", name, names)
			}
			err := hooks[at].Serve(cmd.Context(), a.host, a.stdin, a.stdout, a.warn)
			if objection, ok := errors.AsType[agent.Objection](err); ok {
				fmt.Fprintln(a.stderr, objection)
				return exit(exitUsage)
			}
			return err
		},
	}
}

func (a *app) mcpCommand() *cobra.Command {
	cmd := plainCommand("mcp", "Serve checks to an AI agent over the Model Context Protocol", func(ctx context.Context) error {
		return mcp.Server{Host: a.host, Version: version(), Warn: a.warn}.Serve(ctx, a.stdin, a.stdout)
	})
	cmd.Long = `Serve the tools check_command, suggest_alternative, explain_risk and get_policy
on standard input and output. "shellfirm connect" makes an agent start this.

It speaks protocol revisions 2024-11-05 to 2026-07-28, and reads the settings on
every call. A refusal is a normal result, with "allowed": false. Bad arguments and
broken settings give isError, with text that starts "Error: ". An unknown tool gives
the JSON-RPC error -32602. Only check_command is audited.

The server does not follow an agent's cd, so each tool takes a cwd. A result names the
folder in measured_in, and has a cwd_hint if no cwd was given.`
	return cmd
}

type connectOptions struct{ all, dryRun, uninstall, hooksOnly, mcpOnly bool }

func (a *app) connectCommand() *cobra.Command {
	var options connectOptions
	cmd := &cobra.Command{
		Use:   "connect [AGENT]",
		Short: "Add shellfirm's hook and MCP server to an AI agent's settings",
		Long: `Add shellfirm's hook and MCP server to an AI agent's settings.

The hook refuses risky commands; the MCP server lets the agent ask first.
With no AGENT, list the agents that can be connected and the state of each.

Only your own settings are changed, never a project's. Other keys, their order,
comments, line endings, permissions and links stay. The entries hold this program's
absolute path, so connect again if it moves. CLAUDE_CONFIG_DIR, CODEX_HOME,
GEMINI_CLI_HOME, COPILOT_HOME and XDG_CONFIG_HOME are honoured.

--uninstall gives a file back byte for byte or, if it has changed since, takes out
only shellfirm's entries. The few bytes that this needs are kept in
~/.local/state/shellfirm/connect.

If one of an agent's files does not parse, none of them is written and the exit code
is 2. With --all, the other agents are still done. A hook file of your own for Cline
is never replaced.`,
		Example: "  shellfirm connect claude-code\n  shellfirm connect codex --dry-run\n  shellfirm connect --all",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return a.agentNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case a.host.Home() == "":
				return errors.New("HOME is not set, so the agents' settings cannot be found")
			case options.all && len(args) == 1:
				return errors.New("name an agent or give --all, not both")
			case options.all:
				return a.connectAll(options)
			case len(args) == 1:
				return a.connect(args[0], options)
			case options != connectOptions{}:
				return withHint(errors.New("these flags need an agent, or --all"), `run "shellfirm connect" to list them`)
			}
			return a.listAgents()
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.all, "all", false, "every agent that is found on this machine")
	flags.BoolVar(&options.dryRun, "dry-run", false, "show the changes as a diff, and write nothing")
	flags.BoolVar(&options.uninstall, "uninstall", false, "take shellfirm out of the agent's settings")
	flags.BoolVar(&options.hooksOnly, "hooks-only", false, "only the hook")
	flags.BoolVar(&options.mcpOnly, "mcp-only", false, "only the MCP server")
	cmd.MarkFlagsMutuallyExclusive("hooks-only", "mcp-only")
	return cmd
}

func (a *app) agentNames() []string {
	var names []string
	for _, target := range connect.Agents(a.host) {
		names = append(names, target.Name)
	}
	return names
}

func (a *app) listAgents() error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, status := range connect.Survey(a.host) {
		fmt.Fprintf(table, "%s\t%s\t%s\n", status.Name, status.Title, printable.Line(status.Summary()))
	}
	return table.Flush()
}

// connectAll goes on after an agent that fails, so that one broken file leaves no other agent unguarded.
func (a *app) connectAll(options connectOptions) error {
	found := slices.DeleteFunc(connect.Survey(a.host), func(s connect.Status) bool {
		return !s.Installed || options.hooksOnly && !s.Has(connect.Hook) || options.mcpOnly && !s.Has(connect.MCP)
	})
	if len(found) == 0 {
		fmt.Fprintln(a.stderr, "No agent was found on this machine; nothing to change.")
	}
	var failed []string
	for _, status := range found {
		fmt.Fprintln(a.stderr, status.Title+":")
		if err := a.connect(status.Name, options); err != nil {
			a.warn(err)
			failed = append(failed, status.Name)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("the settings of %s could not be changed", strings.Join(failed, ", "))
	}
	return nil
}

func (a *app) connect(name string, options connectOptions) error {
	at := slices.Index(a.agentNames(), name)
	if at < 0 {
		return unknownName("agent", name, a.agentNames())
	}
	target := connect.Agents(a.host)[at]
	plan, err := a.connectPlan(target, options)
	if err != nil {
		return err
	}
	state, done := "already connected", "Added the %s to %s\n"
	if plan.Blocked {
		state = "set up, but will not run the hook"
	}
	if options.uninstall {
		state, done = "not connected", "Removed the %s from %s\n"
	}
	if len(plan.Changes) == 0 {
		fmt.Fprintf(a.stderr, "%s is %s; nothing to change.\n", target.Title, state)
	}
	for _, change := range plan.Changes {
		if options.dryRun {
			a.printDiff(change.Diff())
			continue
		}
		if err := change.Apply(); err != nil {
			return fmt.Errorf("cannot change %s: %w", change.Path, err)
		}
		for _, part := range change.Parts {
			fmt.Fprintf(a.stderr, done, part, printable.Line(change.Path))
		}
	}
	if options.dryRun || options.uninstall {
		return nil
	}
	for _, step := range plan.Steps {
		fmt.Fprintln(a.stderr, "To do:", printable.Line(step))
	}
	if options.mcpOnly || !target.Has(connect.Hook) {
		fmt.Fprintln(a.stderr, "The MCP server only advises: without a hook, nothing makes the agent ask it.")
	}
	return nil
}

func (a *app) connectPlan(target connect.Agent, options connectOptions) (connect.Plan, error) {
	parts := []connect.Part{connect.Hook, connect.MCP}
	switch {
	case options.hooksOnly && !target.Has(connect.Hook):
		return connect.Plan{}, withHint(fmt.Errorf("shellfirm has no hook for %s", target.Title), "leave out --hooks-only")
	case options.mcpOnly && !target.Has(connect.MCP):
		return connect.Plan{}, withHint(fmt.Errorf("shellfirm cannot add its MCP server to %s", target.Title), "leave out --mcp-only")
	case options.hooksOnly:
		parts = []connect.Part{connect.Hook}
	case options.mcpOnly:
		parts = []connect.Part{connect.MCP}
	}
	binary, err := connect.Binary(a.host)
	if err != nil {
		return connect.Plan{}, err
	}
	if options.uninstall {
		return target.Uninstall(binary, parts...)
	}
	return target.Install(binary, parts...)
}

// printDiff keeps tabs, which indent many settings files.
func (a *app) printDiff(diff string) {
	for line := range strings.Lines(diff) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range cells {
			cells[i] = printable.Line(cell)
		}
		fmt.Fprintln(a.stdout, strings.Join(cells, "\t"))
	}
}
