package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"shellfirm/internal/setup/connect"
	"shellfirm/internal/sys/printable"
)

type connectOptions struct{ dryRun, uninstall, hooksOnly, mcpOnly bool }

func (a *app) connectCommand() *cobra.Command {
	var options connectOptions
	cmd := &cobra.Command{
		Use:   "connect [AGENT]",
		Short: "Add shellfirm's hook and MCP server to an AI agent's settings",
		Long: `Add shellfirm's hook and MCP server to an AI agent's settings.

The hook refuses risky commands; the MCP server lets the agent ask first.
With no AGENT, list the agents that can be connected and the state of each.`,
		Example: "  shellfirm connect claude-code\n  shellfirm connect codex --dry-run",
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
			case len(args) == 1:
				return a.connect(args[0], options)
			case options != connectOptions{}:
				return withHint(errors.New("these flags need an agent"), `run "shellfirm connect" to list them`)
			}
			return a.listAgents()
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.dryRun, "dry-run", false, "show the changes as a diff, and write nothing")
	flags.BoolVar(&options.uninstall, "uninstall", false, "take shellfirm out of the agent's settings")
	flags.BoolVar(&options.hooksOnly, "hooks-only", false, "only the hook")
	flags.BoolVar(&options.mcpOnly, "mcp-only", false, "only the MCP server")
	cmd.MarkFlagsMutuallyExclusive("hooks-only", "mcp-only")
	return cmd
}

func (a *app) agentNames() []string {
	var names []string
	for _, agent := range connect.Agents(a.host) {
		names = append(names, agent.Name)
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

func (a *app) connect(name string, options connectOptions) error {
	at := slices.Index(a.agentNames(), name)
	if at < 0 {
		return unknownName("agent", name, a.agentNames())
	}
	agent := connect.Agents(a.host)[at]
	plan, err := a.connectPlan(agent, options)
	if err != nil {
		return err
	}
	if len(plan.Changes) == 0 {
		state := "already connected"
		if options.uninstall {
			state = "not connected"
		}
		fmt.Fprintf(a.stderr, "%s is %s; nothing to change.\n", agent.Title, state)
	}
	for _, change := range plan.Changes {
		if options.dryRun {
			a.printDiff(change.Diff())
		} else if err := a.applyChange(change, options.uninstall); err != nil {
			return err
		}
	}
	if options.dryRun || options.uninstall {
		return nil
	}
	for _, step := range plan.Steps {
		fmt.Fprintln(a.stderr, "To do:", printable.Line(step))
	}
	if options.mcpOnly || !agent.Has(connect.Hook) {
		fmt.Fprintln(a.stderr, "The MCP server only advises: without a hook, nothing makes the agent ask it.")
	}
	return nil
}

func (a *app) connectPlan(agent connect.Agent, options connectOptions) (connect.Plan, error) {
	parts := []connect.Part{connect.Hook, connect.MCP}
	switch {
	case options.hooksOnly && !agent.Has(connect.Hook):
		return connect.Plan{}, withHint(fmt.Errorf("shellfirm has no hook for %s", agent.Title), "leave out --hooks-only")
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
		return agent.Uninstall(binary, parts...)
	}
	return agent.Install(binary, parts...)
}

func (a *app) applyChange(change connect.Change, uninstall bool) error {
	if err := change.Apply(); err != nil {
		return fmt.Errorf("cannot change %s: %w", change.Path, err)
	}
	format := "Added the %s to %s\n"
	if uninstall {
		format = "Removed the %s from %s\n"
	}
	for _, part := range change.Parts {
		fmt.Fprintf(a.stderr, format, part, printable.Line(change.Path))
	}
	return nil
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
