package main

import (
	"cmp"
	"slices"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

func rules(p *page) {
	builtin := slices.Clone(rule.Builtin())
	slices.SortStableFunc(builtin, func(a, b *rule.Rule) int { return cmp.Compare(a.Group, b.Group) })
	p.block("# Rules")
	p.block("The %d built-in rules, by group. One that is marked \"measured\" reports a [blast radius](../blast-radius.md).", len(builtin))
	for i, r := range builtin {
		if i == 0 || r.Group != builtin[i-1].Group {
			p.block("## %s", r.Group)
			if !policy.Defaults().Active(r) {
				p.block("Off by default.")
			}
			p.table("Id", "Severity", "Example", "What it does", "Safer")
		}
		severity := r.Severity.String()
		if r.Probe != "" {
			severity += ", measured"
		}
		p.row(code(r.ID), severity, code(r.Match[0]), prose(r.Description), code(r.Alternative))
	}

	p.block("## The guard itself")
	p.block("These refuse an agent that would change its guard. No setting switches them off.")
	p.table("Id", "What it does")
	for _, r := range policy.AssetRules() {
		p.row(code(r.ID), prose(r.Description))
	}
}
