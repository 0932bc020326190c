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

	"shellfirm/internal/config"
	"shellfirm/internal/front/audit"
	"shellfirm/internal/policy"
	"shellfirm/internal/policy/surroundings"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/setup/shellrc"
	"shellfirm/internal/sys/host"
)

// Gather reads the files in force, and starts each installed shell.
func Gather(ctx context.Context, h host.Host) *Report {
	cfg, _ := config.Load(h) // Every error is in cfg.Errors.
	r := &Report{}
	r.addShells(ctx, h)
	r.addAgents(h)
	r.addSettings(h, cfg)
	r.addChecks(cfg)
	r.addContext(surroundings.Ambient(h, cfg.Settings))
	for _, p := range slices.Concat(cfg.Errors, cfg.Warnings()) {
		r.problem(p.Error(), p.Hint())
	}
	return r
}

func (r *Report) addShells(ctx context.Context, h host.Host) {
	shells := shellrc.Installed(h)
	protections := make([]shellrc.Protection, len(shells))
	var probes sync.WaitGroup
	for i, shell := range shells {
		probes.Go(func() { protections[i] = shell.Probe(ctx, h) })
	}
	probes.Wait()

	s := r.section("Shells")
	for i, protection := range protections {
		s.add(shells[i].Name, protection.Summary)
		if protection.Problem != "" {
			r.problem(shells[i].Name+": "+protection.Problem, protection.Fix)
		}
	}
	login := filepath.Base(h.Getenv("SHELL"))
	if _, err := shellrc.Named(login); err != nil && h.Getenv("SHELL") != "" {
		r.problem("your login shell, "+login+", is not supported, so its lines are not checked",
			"use one of "+strings.Join(shellrc.Names(), ", "))
	}
}

func (r *Report) addAgents(h host.Host) {
	s := r.section("Agents")
	for _, agent := range connect.Survey(h) {
		if !agent.Installed {
			continue
		}
		s.add(agent.Name, agent.Summary())
		connectIt := `run "shellfirm connect ` + agent.Name + `"`
		switch {
		case agent.Err != nil:
			r.problem(agent.Name+": "+agent.Err.Error(), "correct that, then "+connectIt)
		case agent.Hook == connect.Outdated || agent.MCP == connect.Outdated:
			r.problem(agent.Name+": it is connected to another shellfirm", connectIt)
		case agent.SwitchOn != "":
			r.problem(agent.Name+": its settings turn every hook off", agent.SwitchOn)
		case agent.Hook == connect.Disconnected:
			r.problem(agent.Name+": its commands are not checked", connectIt)
		case agent.Hook == connect.Unavailable && agent.MCP == connect.Disconnected:
			r.problem(agent.Name+": it cannot ask shellfirm about a command", connectIt)
		}
	}
	if len(s.rows) == 0 {
		s.add("Installed", "none found")
	}
}

func (r *Report) addSettings(h host.Host, cfg config.Config) {
	s, settings := r.section("Configuration"), cfg.Settings
	s.addFiles("Settings", cfg, config.SettingsFile, "the defaults; there is no "+cmp.Or(config.SettingsPath(h), "HOME"))
	s.addFiles("Custom checks", cfg, config.ChecksFile, "none")
	s.addFiles("Team policy", cfg, config.PolicyFile, "none")
	s.add("Challenge", settings.Challenge.String())
	s.add("Minimum severity", cmp.Or(settings.MinSeverity.String(), "all"))
	s.add("Agents refused from", settings.Agent.AutoDenySeverity.String())
	s.add("Blast radius", choose(settings.BlastRadius, "measured", "off"))
	s.add("Recoverable losses", choose(settings.AllowRecoverable, "pass", "challenged"))
	s.add("Audit log", choose(settings.AuditEnabled, audit.Open(h).Path, "off"))
	s.addList("Unused settings", cfg.Unused)
}

func (s *section) addFiles(label string, cfg config.Config, kind config.Kind, ifNone string) {
	before := len(s.rows)
	for _, file := range cfg.Files {
		if file.Kind == kind {
			broken := slices.ContainsFunc(cfg.Errors, func(p *config.Problem) bool { return p.Path == file.Path })
			s.add(label, file.Path+choose(broken, " (has errors)", ""))
		}
	}
	if len(s.rows) == before {
		s.add(label, ifNone)
	}
}

func (r *Report) addChecks(cfg config.Config) {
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
	s := r.section("Checks")
	s.add("Active checks", fmt.Sprintf("%d of %d (%d built in, %d custom, %d from team policies)",
		total, len(rules), active[policy.FromCatalogue], active[policy.FromUser], active[policy.FromTeam]))
	s.addList("Groups on", on)
	s.addList("Groups off", off)
	s.addList("Ignored", cfg.Settings.Ignored)
	s.addList("Denied", cfg.Settings.Denied)
	s.addList("Denied by the team", cfg.Settings.Team.Denied)
	if total == 0 {
		r.problem("every check is switched off", `run "shellfirm config groups --enable GROUP"`)
	}
}

func (r *Report) addContext(ambient policy.Context) {
	s := r.section("Context")
	s.add("Risk level", ambient.Level.String())
	for _, signal := range ambient.Signals {
		s.add("Raised by", signal.Reason)
	}
	s.addList("Detected", ambient.Labels)
}

// addList adds no row for an empty list.
func (s *section) addList(label string, items []string) {
	if len(items) > 0 {
		s.add(label, strings.Join(items, ", "))
	}
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
