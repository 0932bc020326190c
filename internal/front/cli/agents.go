package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/internal/front/agent"
	"shellfirm/internal/front/mcp"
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

AGENT is one of ` + strings.Join(names, ", ") + ".",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.Join(args, "")
			at := slices.Index(names, name)
			if at < 0 {
				return unknownName("agent", name, names)
			}
			err := hooks[at].Serve(cmd.Context(), a.host, a.stdin, a.stdout)
			if objection, ok := errors.AsType[agent.Objection](err); ok {
				fmt.Fprintln(a.stderr, objection)
				return exit(exitUsage)
			}
			return err
		},
	}
}

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve checks to an AI agent over the Model Context Protocol",
		Long: `Serve the tools check_command, suggest_alternative, explain_risk and get_policy
on standard input and output. "shellfirm connect" makes an agent start this.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return mcp.Server{Host: a.host, Version: version(), Warn: a.warn}.Serve(cmd.Context(), a.stdin, a.stdout)
		},
	}
}
