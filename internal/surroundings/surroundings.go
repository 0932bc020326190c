// Package surroundings works out what raises the stakes of a matched line: a
// remote or root shell, a protected branch, a production cluster or variable,
// a sensitive path.
//
// It reads a few small files and starts no process. What it cannot read raises nothing.
package surroundings

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/host"
	"shellfirm/internal/policy"
	"shellfirm/internal/shell"
)

// Detect returns the context of a line's findings. Without a finding there is none.
func Detect(_ context.Context, h host.Host, settings policy.Settings, findings []policy.Finding) policy.Context {
	if len(findings) == 0 {
		return policy.Context{}
	}
	d := &detector{host: h, settings: settings.Context}
	d.session()
	for _, finding := range findings {
		for _, match := range finding.Matches {
			d.variables(match.Command)
		}
	}
	return d.found
}

type detector struct {
	host     host.Host
	settings policy.ContextSettings
	found    policy.Context
}

func (d *detector) label(label string) {
	if !slices.Contains(d.found.Labels, label) {
		d.found.Labels = append(d.found.Labels, label)
	}
}

func (d *detector) raise(level policy.RiskLevel, reason string) {
	if signal := (policy.Signal{Level: level, Reason: reason}); !slices.Contains(d.found.Signals, signal) {
		d.found.Signals = append(d.found.Signals, signal)
		d.found.Level = max(d.found.Level, level)
	}
}

// session looks at how the shell was reached. Root alone is ordinary, since it
// is the only user in most containers.
func (d *detector) session() {
	remote := d.host.Getenv("SSH_TTY") != "" || d.host.Getenv("SSH_CONNECTION") != ""
	if remote {
		d.label("ssh=true")
		d.raise(policy.Elevated, "an SSH session")
	}
	if d.host.UID == 0 && (remote || d.host.Getenv("SUDO_USER") != "" || d.host.Getenv("DOAS_USER") != "") {
		d.label("root=true")
		d.raise(policy.Critical, "a root shell")
	}
}

func (d *detector) variables(command *shell.Command) {
	for _, variable := range d.settings.ProductionVariables {
		value := d.host.Getenv(variable.Name)
		if word, set := command.Env.Lookup(variable.Name); set {
			value = word.Text
		}
		if value != "" && strings.EqualFold(value, variable.Value) {
			d.raise(policy.Critical, variable.Name+"="+value)
		}
	}
}
