package main

import (
	"strings"

	"shellfirm/internal/setup/connect"
	"shellfirm/internal/sys/host"
)

func agents(p *page) {
	p.block("# Agents' settings")
	p.block("What `shellfirm connect` writes for each [agent](../agents.md) on Linux, and what `shellfirm status` looks for.")
	const home = "/nonexistent" // So that no file on this machine changes a path.
	files := func(paths []string) string { return strings.ReplaceAll(codeList(paths), home, "~") }
	for _, agent := range connect.Agents(host.Host{Env: []string{"HOME=" + home}}) {
		facts := agent.Facts()
		p.block("## %s", agent.Title)
		p.table("Name", code(agent.Name))
		for _, row := range [][2]string{
			{"Hook", files(facts.Files[connect.Hook])},
			{"Events", codeList(facts.Events)},
			{"Tools", codeList(facts.Tools)},
			{"Switched off by", codeList(facts.OffSwitches)},
			{"MCP server", files(facts.Files[connect.MCP])},
			{"After connecting", prose(strings.Join(facts.Steps, " "))},
		} {
			if row[1] != "" {
				p.row(row[:]...)
			}
		}
	}
}
