package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"shellfirm/internal/config"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/printable"
)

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
