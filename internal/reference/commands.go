package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"shellfirm/internal/front/cli"
)

func commands(p *page) {
	p.block("# Commands")
	p.block("This is what `--help` prints for each command.")
	root := cli.Commands()
	p.table("Command", "Does")
	for _, cmd := range root.Commands() {
		p.row("["+code(cmd.Name())+"](#shellfirm-"+cmd.Name()+")", prose(cmd.Short))
	}
	for _, cmd := range root.Commands() {
		command(p, cmd, "##")
	}
}

func command(p *page, cmd *cobra.Command, heading string) {
	if cmd.Hidden {
		return
	}
	parts := []string{cmd.UseLine(), cmp.Or(cmd.Long, cmd.Short+".")}
	if len(cmd.Aliases) > 0 {
		parts = append(parts, "Aliases:\n  "+cmd.NameAndAliases())
	}
	if cmd.HasExample() {
		parts = append(parts, "Examples:\n"+cmd.Example)
	}
	if cmd.HasAvailableLocalFlags() {
		parts = append(parts, "Flags:\n"+strings.TrimRight(cmd.LocalFlags().FlagUsages(), "\n"))
	}
	p.block("%s %s", heading, cmd.CommandPath())
	p.block("```text\n%s\n```", strings.Join(parts, "\n\n"))
	for _, child := range cmd.Commands() {
		command(p, child, heading+"#")
	}
}
