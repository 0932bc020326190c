// Package status works out what is protected on a host, and what is not.
//
// It reports what it has tested: a shell or an agent counts as protected only
// when its hook has refused a probe. Every problem comes with its fix.
package status

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/policy"
	"shellfirm/internal/policy/surroundings"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
)

// report writes rows to a table as they are found, and keeps the problems for the end.
type report struct {
	table    *tabwriter.Writer
	problems []problem
	// protected names the shells and agents that refused the probe.
	protected []string
	// isPartly is set when a shell that is not among them still checks some lines, and isSilent when the settings let every line through.
	isPartly, isSilent bool
}

type problem struct{ what, fix string }

func (r *report) section(title string) { fmt.Fprintf(r.table, "\n%s:\n", title) }

func (r *report) add(label, value string) {
	fmt.Fprintf(r.table, "  %s:\t%s\n", label, printable.Line(value))
}

func (r *report) problem(what, fix string) {
	r.problems = append(r.problems, problem{printable.Line(what), printable.Line(fix)})
}

// Gather reads the files in force, and tests each installed shell and connected agent with binary, which is this
// program. It returns a report for a terminal, which starts with the verdict, and whether there is no problem.
func Gather(ctx context.Context, h host.Host, binary, version string) (text string, ok bool) {
	cfg, _ := config.Load(h) // Every error is in cfg.Errors.
	var body strings.Builder
	r := &report{table: tabwriter.NewWriter(&body, 24, 0, 2, ' ', 0)}
	r.addShells(ctx, h, binary)
	r.addAgents(ctx, h, binary)
	r.addSettings(h, cfg)
	r.addChecks(cfg)
	r.addContext(surroundings.Ambient(h, cfg.Settings))
	for _, p := range slices.Concat(cfg.Errors, cfg.Warnings()) {
		r.problem(p.Error(), p.Hint())
	}
	r.table.Flush()
	body.WriteString(choose(len(r.problems) == 0, "\nNo problems found.\n", "\nProblems:\n"))
	for _, p := range r.problems {
		fmt.Fprintf(&body, "  - %s\n    fix: %s\n", p.what, p.fix)
	}
	return fmt.Sprintf("%s\n\nshellfirm %s, at %s\n%s", r.verdict(), version, printable.Line(binary), &body), len(r.problems) == 0
}

func (r *report) verdict() string {
	problems := printable.Count(len(r.problems), "problem") + choose(len(r.problems) == 1, "; its fix is", "; their fixes are") + " at the end."
	switch {
	case len(r.protected) == 0 && len(r.problems) == 0:
		return "Nothing to protect: no supported shell or agent was found."
	case len(r.problems) == 0:
		return "Protected: " + printable.Series(r.protected) + " refused a test line, and undo can save."
	case len(r.protected) == 0 && !r.isPartly, r.isSilent:
		return "NOT protected: " + problems
	case len(r.protected) == 0:
		return "NOT fully protected: " + problems
	}
	return "NOT fully protected: " + printable.Series(r.protected) + " refused a test line, but there " + choose(len(r.problems) == 1, "is ", "are ") + problems
}

func (r *report) addSettings(h host.Host, cfg config.Config) {
	settings := cfg.Settings
	r.section("Configuration")
	r.addFiles("Settings", cfg, config.SettingsFile, "the defaults; there is no "+cmp.Or(config.SettingsPath(h), "HOME"))
	r.addFiles("Custom checks", cfg, config.ChecksFile, "none")
	r.addFiles("Team policy", cfg, config.PolicyFile, "none")
	r.add("Challenge", settings.Challenge.String())
	r.add("Minimum severity", cmp.Or(settings.MinSeverity.String(), "all"))
	r.add("Agents refused from", settings.Agent.AutoDenySeverity.String())
	r.add("Blast radius", choose(settings.BlastRadius, "measured", "off"))
	r.add("Recoverable losses", [...]string{policy.ByLoss: "pass below Critical", policy.RecoverableToo: "pass", policy.NoRelief: "challenged"}[settings.Relief])
	r.add("Audit log", choose(settings.AuditEnabled, audit.Open(h).Path, "off"))
	r.addUndo(h, cfg)
	r.addList("Unused settings", cfg.Unused)
}

func (r *report) addFiles(label string, cfg config.Config, kind config.Kind, ifNone string) {
	files := slices.DeleteFunc(slices.Clone(cfg.Files), func(file config.File) bool { return file.Kind != kind })
	for _, file := range files {
		broken := slices.ContainsFunc(cfg.Errors, func(p *config.Problem) bool { return p.Path == file.Path })
		r.add(label, file.Path+choose(broken, " (has errors)", ""))
	}
	if len(files) == 0 {
		r.add(label, ifNone)
	}
}

func (r *report) addChecks(cfg config.Config) {
	var active [policy.FromTeam + 1]int
	rules, total := cfg.Rules(), 0
	for _, rule := range rules {
		if cfg.Settings.Active(rule) {
			active[cfg.Settings.Origins[rule]]++
			total++
		}
	}
	var on, off []string
	for _, group := range cfg.Groups() {
		if group.Active > 0 {
			on = append(on, group.Name)
		} else {
			off = append(off, group.Name)
		}
	}
	r.section("Checks")
	r.add("Active checks", fmt.Sprintf("%d of %d (%d built in, %d custom, %d from team policies)",
		total, len(rules), active[policy.FromCatalogue], active[policy.FromUser], active[policy.FromTeam]))
	r.addList("Groups on", on)
	r.addList("Groups off", off)
	r.addList("Ignored", cfg.Settings.Ignored)
	for _, exception := range cfg.Settings.Exceptions {
		r.add("Exception", exception.String())
	}
	r.addList("Denied", cfg.Settings.Denied)
	r.addList("Denied by the team", cfg.Settings.Team.Denied())
	r.addSilence(cfg, total)
}

// addSilence reports settings under which no check stops a person, or none refuses an agent.
func (r *report) addSilence(cfg config.Config, active int) {
	settings := cfg.Settings
	stopsFrom := func(threshold rule.Severity) bool {
		return slices.ContainsFunc(cfg.Rules(), func(one *rule.Rule) bool {
			return settings.Active(one) && (one.Severity >= threshold || settings.Denies(one.ID))
		})
	}
	r.isSilent = !stopsFrom(settings.MinSeverity)
	switch agents := max(settings.For(policy.Agent).MinSeverity, settings.Agent.AutoDenySeverity); {
	case active == 0:
		r.problem("every check is switched off", `run "shellfirm config unset disabled_groups", or the same for ignores_patterns_ids`)
	case r.isSilent:
		r.problem("no active check reaches min_severity, "+settings.MinSeverity.String()+", so nothing is challenged", `run "shellfirm config unset min_severity"`)
	case !stopsFrom(agents):
		r.problem("no active check is "+agents.String()+" or above, so no agent is refused",
			`run "shellfirm config groups --enable GROUP", or lower agent.auto_deny_severity`)
	}
}

func (r *report) addContext(ambient policy.Context) {
	r.section("Context")
	r.add("Risk level", ambient.Level.String())
	for _, signal := range ambient.Signals {
		r.add("Raised by", signal.Reason)
	}
	r.addList("Detected", ambient.Labels)
}

// addList adds no row for an empty list.
func (r *report) addList(label string, items []string) {
	if len(items) > 0 {
		r.add(label, strings.Join(items, ", "))
	}
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
