// Command generate rewrites the files that follow from the built-in rules: the
// index, the compiled files and the reference page. It runs in the folder of package rule.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

func generated() map[string]string {
	return map[string]string{
		"index.tsv":           rule.BuildIndex(),
		"compiled.go":         compile(rule.AboutFiles()),
		"../../docs/rules.md": reference(rule.Builtin()),
	}
}

func main() {
	for name, text := range generated() {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// reference returns the page that lists rules by group.
func reference(rules []*rule.Rule) string {
	slices.SortStableFunc(rules, func(a, b *rule.Rule) int { return cmp.Compare(a.Group, b.Group) })
	var page strings.Builder
	fmt.Fprintf(&page, `# Rule reference

The %d built-in rules, by group. Ids and group names go in the lists of the [settings](settings.md). A rule marked
"measured" reports a [blast radius](blast-radius.md). The rules that stop an agent from changing its guard are under
[AI agents](agents.md#an-agent-may-not-change-its-guard).

This page is generated from the catalogue by %s; see [Writing rules](writing-rules.md).
`, len(rules), code("go generate ./..."))
	for i, r := range rules {
		if i == 0 || r.Group != rules[i-1].Group {
			fmt.Fprintf(&page, "\n## %s\n\n", r.Group)
			if !policy.Defaults().Active(r) {
				page.WriteString("Off by default.\n\n")
			}
			page.WriteString("| Id | Severity | Example | What it does | Safer |\n|---|---|---|---|---|\n")
		}
		severity := r.Severity.String()
		if r.Probe != "" {
			severity += ", measured"
		}
		example := r.Match[0]
		fmt.Fprintf(&page, "| %s | %s | %s | %s | %s |\n", code(r.ID), severity, code(example), prose(r.Description), code(r.Alternative))
	}
	return page.String()
}

func code(text string) string {
	text = strings.NewReplacer("|", `\|`, "\n", " ").Replace(strings.TrimSpace(text))
	switch {
	case text == "":
		return ""
	case strings.Contains(text, "`"):
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}

func prose(text string) string {
	return strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace(text)
}
