package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/setup/connect"
	"shellfirm/internal/setup/shellrc"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/printable"
	"shellfirm/internal/undo"
)

func (r *report) addShells(ctx context.Context, h host.Host, binary string) {
	protections := shellrc.Probe(ctx, h, shellrc.Installed(h), binary)
	isInstalled := func(p shellrc.Protection) bool { return p.Fault != shellrc.NotInstalled }
	login := filepath.Base(h.Getenv("SHELL"))
	parent, parentLacksHook := shellrc.UnhookedParent(ctx, h)
	isUsed := func(shell shellrc.Shell) bool {
		return shell.HasStartupFile(h) || shell.Name == login || shell.Name == parent.Name ||
			slices.ContainsFunc(protections, func(p shellrc.Protection) bool { return p.Becomes == shell.Name })
	}

	r.section("Shells")
	for _, p := range protections {
		name := p.Shell.Name
		// A shell that merely came with the system is no problem, once the user has set up another.
		if !isInstalled(p) && !isUsed(p.Shell) && slices.ContainsFunc(protections, isInstalled) {
			r.add(name, "not in use: it has no start-up file")
			continue
		}
		r.addShell(h, p)
		if parentLacksHook && name == parent.Name && (p.Fault == 0 || p.OnlyAtLogin) {
			r.problem(`this shell was opened before "shellfirm init" or an upgrade, so it lacks the current hook`, `open a new one, or run "exec `+name+`"`)
		}
	}
	if left := shellrc.PauseOf(h).Left(); left > 0 {
		r.add("This shell", fmt.Sprintf("PAUSED for another %s", left.Round(time.Second)))
		r.problem("the challenges are paused in this shell", `run "shellfirm resume"`)
	}
	if _, err := shellrc.Named(login); err != nil && h.Getenv("SHELL") != "" {
		r.problem("your login shell, "+login+", is not supported, so its lines are not checked",
			"use one of "+strings.Join(shellrc.Names(), ", "))
	}
}

func (r *report) addShell(h host.Host, p shellrc.Protection) {
	name := p.Shell.Name
	r.add(name, p.Summary())
	switch {
	case p.Fault != 0:
		r.isPartly = r.isPartly || p.OnlyAtLogin || p.Fault == shellrc.OtherProgram
		r.problem(name+": "+p.Problem, p.Fix)
	case p.Becomes == "":
		r.protected = append(r.protected, name)
	}
	for _, place := range p.Shell.Plugins(h) {
		r.problem(name+": "+place+" still loads the Rust shellfirm's plugin", shellrc.RemovePlugin)
	}
}

func (r *report) addAgents(ctx context.Context, h host.Host, binary string) {
	r.section("Agents")
	agents := slices.DeleteFunc(connect.Survey(h), func(agent connect.Status) bool { return !agent.Installed })
	for _, agent := range agents {
		summary, connectIt := agent.Summary(), `run "shellfirm connect `+agent.Name+`"`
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
		case agent.Hook == connect.Connected:
			if err := agent.Probe(ctx, binary); err != nil {
				summary = "NOT protected: the hook fails"
				r.problem(agent.Name+": its hook did not refuse the probe: "+err.Error(), connectIt+" with --uninstall, and then without")
			} else {
				r.protected = append(r.protected, agent.Name)
			}
		}
		r.add(agent.Name, summary)
	}
	if len(agents) == 0 {
		r.add("Installed", "none found")
	}
}

func (r *report) addUndo(h host.Host, cfg config.Config) {
	store, settings := guard.Guard{Host: h, Config: cfg}.Store(), cfg.Settings.Undo
	r.add("Undo store", choose(settings.Enabled, "", "off; ")+fmt.Sprintf("%s of %s, in %s",
		printable.Size(store.Size()), printable.Size(settings.Limits.MaxTotal), cmp.Or(undo.Dir(h), "no HOME")))
	if !settings.Enabled {
		r.problem("undo is switched off, so nothing is saved", `run "shellfirm config unset undo.enabled"`)
		return
	}
	switch err := store.Verify(); {
	case errors.Is(err, undo.ErrNoRoom):
		r.problem(fmt.Sprintf("undo cannot save: the disk of %s has less than %s free", undo.Dir(h), printable.Size(settings.Limits.MinFree)),
			`free some room, or lower that floor with "shellfirm config set undo.min_free SIZE"`)
	case err != nil:
		r.problem("undo cannot save: "+err.Error(), "make that a folder which you own and can write to, or set XDG_STATE_HOME to one")
	}
}
