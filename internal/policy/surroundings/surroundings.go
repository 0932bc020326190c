// Package surroundings works out what raises the stakes of a matched line: a
// remote or root shell, a protected branch, a production cluster or variable,
// a sensitive path.
//
// A branch counts only for git's checks, and a cluster only for those of Kubernetes
// and of what runs in a pod. One that the line first switches to counts beside the
// current one. The other signals count for every check.
//
// It reads a few small files and contacts nothing. What it cannot read raises nothing.
package surroundings

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/kubeconfig"
)

// maxFacts bounds each list of a context, however many commands a line has.
const maxFacts = 20

// Detect returns the context of a line's findings. Without a finding there is none.
func Detect(ctx context.Context, view disk.View, settings policy.Settings, findings []policy.Finding) policy.Context {
	if len(findings) == 0 {
		return policy.Context{}
	}
	d := newDetector(view, settings.Context)
	d.session()
	for _, finding := range findings {
		aboutGit, aboutKubernetes := inGroup(finding, "git"), inGroup(finding, "kubernetes")
		needsBranch := settings.NeedsBranch(finding)
		for _, match := range finding.Matches {
			if ctx.Err() != nil {
				break
			}
			if needsBranch {
				d.found.Branches.Add(d.branches.Of(ctx, match))
			}
			if aboutGit {
				d.protectedBranches(ctx, match.Step)
			}
			if aboutKubernetes {
				d.cluster(match.Step)
			}
			for carrier := match.Step.Carrier; carrier != nil; carrier = carrier.Carrier {
				if argv.IsKubectl(carrier.Command.Program()) {
					d.cluster(carrier)
				}
			}
			d.variables(match.Step.Command)
			d.sensitivePaths(match)
		}
	}
	return d.found
}

// Ambient returns every signal that a command typed on the host could meet.
func Ambient(h host.Host, settings policy.Settings) policy.Context {
	d, here := newDetector(disk.NewView(h), settings.Context), &effect.Step{Command: &shell.Command{Dir: h.Dir}}
	d.session()
	d.protectedBranches(context.Background(), here)
	d.cluster(here)
	d.variables(here.Command)
	d.sensitivePaths(rule.Match{Step: here})
	return d.found
}

func inGroup(finding policy.Finding, group string) bool {
	return slices.ContainsFunc(finding.Rules(), func(r *rule.Rule) bool { return policy.InGroup(r, group) })
}

// detector gathers one line's context, and reads each file once.
type detector struct {
	disk.View
	settings policy.ContextSettings
	found    policy.Context

	branches    BranchFinder
	kubeconfigs kubeconfig.Reader
}

func newDetector(view disk.View, settings policy.ContextSettings) *detector {
	return &detector{View: view, settings: settings, branches: BranchFinder{View: view}}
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
	return d.Host.Getenv(name)
}

// session looks at how the shell was reached. Root alone is ordinary, since it
// is the only user in most containers.
func (d *detector) session() {
	set := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return d.Host.Getenv(name) != "" })
	}
	remote := set("SSH_TTY", "SSH_CONNECTION")
	if remote {
		d.label("ssh=true")
		d.raise(policy.Elevated, "an SSH session")
	}
	if d.Host.UID == 0 && (remote || set("SUDO_USER", "SUDO_UID", "DOAS_USER")) {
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
