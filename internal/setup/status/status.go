// Package status works out what is protected on a host, and what is not.
//
// It reports what it has tested: a shell counts as protected only when a fresh
// one says that the hook is in place. Every problem comes with its fix.
package status

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/policy/surroundings"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/setup/shellrc"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
	"shellfirm/internal/undo"
)

// report writes rows to a table as they are found, and keeps the problems for the end.
type report struct {
	table    *tabwriter.Writer
	problems strings.Builder
}

func (r *report) section(title string) { fmt.Fprintf(r.table, "\n%s:\n", title) }

func (r *report) add(label, value string) {
	fmt.Fprintf(r.table, "  %s:\t%s\n", label, printable.Line(value))
}

func (r *report) problem(what, fix string) {
	fmt.Fprintf(&r.problems, "  - %s\n    fix: %s\n", printable.Line(what), printable.Line(fix))
}

// Gather reads the files in force and starts each installed shell. It returns a report for a terminal.
func Gather(ctx context.Context, h host.Host) string {
	cfg, _ := config.Load(h) // Every error is in cfg.Errors.
	var text strings.Builder
	r := &report{table: tabwriter.NewWriter(&text, 24, 0, 2, ' ', 0)}
	r.addShells(ctx, h)
	r.addAgents(h)
	r.addSettings(h, cfg)
	r.addChecks(cfg)
	r.addContext(surroundings.Ambient(h, cfg.Settings))
	for _, p := range slices.Concat(cfg.Errors, cfg.Warnings()) {
		r.problem(p.Error(), p.Hint())
	}
	r.table.Flush()
	return text.String() + choose(r.problems.Len() == 0, "\nNo problems found.\n", "\nProblems:\n"+r.problems.String())
}

func (r *report) addShells(ctx context.Context, h host.Host) {
	shells := shellrc.Installed(h)
	protections := make([]shellrc.Protection, len(shells))
	var probes sync.WaitGroup
	for i, shell := range shells {
		probes.Go(func() { protections[i] = shell.Probe(ctx, h) })
	}
	probes.Wait()

	r.section("Shells")
	for i, protection := range protections {
		r.add(shells[i].Name, protection.Summary)
		if protection.Problem != "" {
			r.problem(shells[i].Name+": "+protection.Problem, protection.Fix)
		}
		for _, place := range shells[i].Plugins(h) {
			r.problem(shells[i].Name+": "+place+" still loads the Rust shellfirm's plugin", shellrc.RemovePlugin)
		}
	}
	if left := shellrc.PauseOf(h).Left(); left > 0 {
		r.add("This shell", fmt.Sprintf(`PAUSED for another %s; "shellfirm resume" ends that`, left.Round(time.Second)))
	}
	login := filepath.Base(h.Getenv("SHELL"))
	if _, err := shellrc.Named(login); err != nil && h.Getenv("SHELL") != "" {
		r.problem("your login shell, "+login+", is not supported, so its lines are not checked",
			"use one of "+strings.Join(shellrc.Names(), ", "))
	}
}

func (r *report) addAgents(h host.Host) {
	r.section("Agents")
	agents := slices.DeleteFunc(connect.Survey(h), func(agent connect.Status) bool { return !agent.Installed })
	for _, agent := range agents {
		r.add(agent.Name, agent.Summary())
		connectIt := `run "shellfirm connect ` + agent.Name + `"`
		switch {
		case agent.Err != nil:
			r.problem(agent.Name+": "+agent.Err.Error(), "correct that, then "+connectIt)
		case agent.Hook == connect.Outdated || agent.MCP == connect.Outdated:
			r.problem(agent.Name+": it is connected to another shellfirm", connectIt)
		case agent.Hook == connect.Partial || agent.MCP == connect.Partial:
			r.problem(agent.Name+": its connection is out of date", connectIt)
		case agent.SwitchOn != "":
			r.problem(agent.Name+": it will not run the hook", agent.SwitchOn)
		case agent.Hook == connect.Disconnected:
			r.problem(agent.Name+": its commands are not checked", connectIt)
		case agent.Hook == connect.Unavailable && agent.MCP == connect.Disconnected:
			r.problem(agent.Name+": it cannot ask shellfirm about a command", connectIt)
		}
	}
	if len(agents) == 0 {
		r.add("Installed", "none found")
	}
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
	r.add("Undo store", choose(settings.Undo.Enabled, "", "off; ")+fmt.Sprintf("%s of %s, in %s",
		printable.Size(guard.Guard{Host: h, Config: cfg}.Store().Size()), printable.Size(settings.Undo.Limits.MaxTotal), cmp.Or(undo.Dir(h), "no HOME")))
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
	if total == 0 {
		r.problem("every check is switched off", `run "shellfirm config groups --enable GROUP"`)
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
