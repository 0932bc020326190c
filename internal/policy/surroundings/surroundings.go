// Package surroundings works out what raises the stakes of a matched line: a
// remote or root shell, a protected branch, a production cluster or variable,
// a sensitive path.
//
// It reads a few small files and contacts nothing. What it cannot read raises nothing.
package surroundings

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/host"
)

// maxFacts bounds each list of a context, however many commands a line has.
const maxFacts = 20

// Detect returns the context of the findings among a line's commands. Without a finding there is none.
func Detect(ctx context.Context, h host.Host, settings policy.Settings, findings []policy.Finding, line []*shell.Command) policy.Context {
	if len(findings) == 0 {
		return policy.Context{}
	}
	d := newDetector(h, settings.Context)
	d.history = histories(line)
	d.session()
	for _, finding := range findings {
		aboutGit, aboutKubernetes := inGroup(finding, "git"), inGroup(finding, "kubernetes")
		needsBranch := aboutGit || settings.NeedsBranch(finding)
		for _, match := range finding.Matches {
			if ctx.Err() != nil {
				break
			}
			if needsBranch {
				d.branches(match.Command, aboutGit)
			}
			if aboutKubernetes {
				d.cluster(match.Command)
			}
			if carrier := d.history[match.Command].carrier; carrier != nil {
				d.cluster(carrier)
			}
			d.variables(match.Command)
			d.paths(match)
		}
	}
	slices.Sort(d.found.Branches)
	d.found.Branches = slices.Compact(d.found.Branches)
	return d.found
}

// Ambient returns every signal that a command typed on the host could meet.
func Ambient(h host.Host, settings policy.Settings) policy.Context {
	d, here := newDetector(h, settings.Context), &shell.Command{Dir: h.Dir}
	d.session()
	d.branches(here, true)
	d.cluster(here)
	d.variables(here)
	d.paths(rule.Match{Command: here})
	return d.found
}

func inGroup(finding policy.Finding, group string) bool {
	return slices.ContainsFunc(finding.Rules(), func(r *rule.Rule) bool { return policy.InGroup(r, group) })
}

// detector gathers one line's context, and reads each file once.
type detector struct {
	host     host.Host
	settings policy.ContextSettings
	found    policy.Context

	history   map[*shell.Command]history
	headIn    map[string]head
	contextIn map[string]string
	physical  map[string]string
	// kubeconfigBytes is how much has been read of kubeconfig files.
	kubeconfigBytes int
}

func newDetector(h host.Host, settings policy.ContextSettings) *detector {
	return &detector{
		host: h, settings: settings,
		headIn: map[string]head{}, contextIn: map[string]string{}, physical: map[string]string{},
	}
}

func (d *detector) label(label string) {
	if len(d.found.Labels) < maxFacts && !slices.Contains(d.found.Labels, label) {
		d.found.Labels = append(d.found.Labels, label)
	}
}

func (d *detector) raise(level policy.RiskLevel, reason string) {
	signal := policy.Signal{Level: level, Reason: reason}
	if len(d.found.Signals) < maxFacts && !slices.Contains(d.found.Signals, signal) {
		d.found.Signals = append(d.found.Signals, signal)
	}
	d.found.Level = max(d.found.Level, level)
}

// getenv returns a variable as a command sees it. One that runs elsewhere
// inherits nothing from this shell.
func (d *detector) getenv(command *shell.Command, name string) string {
	if word, set := command.Env.Lookup(name); set {
		return word.Text
	}
	if command.Elsewhere != "" {
		return ""
	}
	return d.host.Getenv(name)
}

// session looks at how the shell was reached. Root alone is ordinary, since it
// is the only user in most containers.
func (d *detector) session() {
	set := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return d.host.Getenv(name) != "" })
	}
	remote := set("SSH_TTY", "SSH_CONNECTION")
	if remote {
		d.label("ssh=true")
		d.raise(policy.Elevated, "an SSH session")
	}
	if d.host.UID == 0 && (remote || set("SUDO_USER", "SUDO_UID", "DOAS_USER")) {
		d.label("root=true")
		d.raise(policy.Critical, "a root shell")
	}
}

// variables also reads operands, since make and rake take NAME=value there.
func (d *detector) variables(command *shell.Command) {
	for _, variable := range d.settings.ProductionVariables {
		value := d.getenv(command, variable.Name)
		for _, word := range command.Args() {
			if name, given, assigns := strings.Cut(word.Text, "="); assigns && name == variable.Name {
				value = given
			}
		}
		if value != "" && strings.EqualFold(value, variable.Value) {
			d.raise(policy.Critical, variable.Name+"="+value)
		}
	}
}

// remember returns look(key), which it calls once for each key.
func remember[V any](cache map[string]V, key string, look func(string) V) V {
	value, seen := cache[key]
	if !seen {
		value = look(key)
		cache[key] = value
	}
	return value
}
