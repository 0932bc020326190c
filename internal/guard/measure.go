package guard

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/docker"
	"shellfirm/internal/loss/files"
	"shellfirm/internal/loss/kube"
	"shellfirm/internal/loss/repo"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
)

func probeNamed(name string) (loss.Probe, bool) {
	for _, family := range []func(string) (loss.Probe, bool){files.Probe, repo.Probe, docker.Probe, kube.Probe} {
		if probe, ok := family(name); ok {
			return probe, true
		}
	}
	return loss.Probe{}, false
}

// plan is how one finding is measured.
type plan struct {
	finding *policy.Finding
	job     loss.Job
	// assumed lists what was taken to be empty in order to get a number.
	assumed []string
	// partial is set when some of the matches run elsewhere, and are left out.
	partial bool
}

// measure gives each finding its scope and, where it can be had, its radius.
func (g Guard) measure(ctx context.Context, request Request, line *reading, findings []policy.Finding) {
	var emptied *reading
	if slices.ContainsFunc(findings, func(f policy.Finding) bool { return aimsAtUnknown(f.Matches) }) {
		emptied, _ = g.read(ctx, request, line.catalogue, unknownEmpty) // Without it there is only no number.
	}
	var plans []plan
	var jobs []loss.Job
	for i := range findings {
		if p, ok := g.plan(&findings[i], line, emptied); ok && g.Config.Settings.BlastRadius {
			plans, jobs = append(plans, p), append(jobs, p.job)
		}
	}
	if len(jobs) == 0 {
		return
	}
	if request.Measuring != nil {
		defer request.Measuring()()
	}
	order := line.order(findings)
	for i, radius := range loss.Measure(ctx, jobs) {
		if radius != nil {
			plans[i].finding.Radius = plans[i].qualify(radius, line, order)
		}
	}
}

// plan sets the finding's scope, and reports whether there is anything here to measure.
func (g Guard) plan(finding *policy.Finding, line, emptied *reading) (plan, bool) {
	probe, ok := probeNamed(finding.Rule.Probe)
	if !ok {
		return plan{}, false
	}
	p := plan{finding: finding, job: g.job(probe, line, finding.Matches)}
	finding.Scope = probe.Scope(p.job)
	if emptied != nil && aimsAtUnknown(finding.Matches) {
		matches := slices.DeleteFunc(slices.Clone(emptied.matches), func(m rule.Match) bool { return m.Rule != finding.Rule })
		if p.assumed = assumptions(finding.Matches, emptied); len(matches) > 0 && len(p.assumed) > 0 {
			p.job = g.job(probe, emptied, matches)
			finding.Scope = max(finding.Scope, probe.Scope(p.job))
		} else {
			p.assumed = nil
		}
	}
	all := len(p.job.Targets)
	p.job.Targets = slices.DeleteFunc(p.job.Targets, func(t loss.Target) bool { return t.Command.Elsewhere != "" })
	p.partial = len(p.job.Targets) < all
	return p, len(p.job.Targets) > 0
}

func (g Guard) job(probe loss.Probe, line *reading, matches []rule.Match) loss.Job {
	job := loss.Job{Probe: probe, Host: g.Host, Rebuildable: g.Config.Settings.RebuildableFolders}
	commands := line.commands()
	position := make(map[*shell.Command]int, len(commands))
	for i, step := range line.steps {
		position[step.Command] = i
		job.Removals = slices.Grow(job.Removals, len(step.Ops))
		for _, op := range step.Ops {
			if op.Act.Removes() {
				job.Removals = append(job.Removals, op)
			}
		}
	}
	for _, match := range matches {
		earlier := commands[:position[match.Command]]
		if match.Command.Unordered {
			earlier = commands
		}
		job.Targets = append(job.Targets, loss.Target{Command: match.Command, Args: match.Args, Ops: match.Ops, Earlier: earlier})
	}
	return job
}

// aimsAtUnknown reports whether a file operation's target could turn out to be
// something else if a variable were empty, as "$DIR/"* turns out to be /*.
func aimsAtUnknown(matches []rule.Match) bool {
	return slices.ContainsFunc(matches, func(m rule.Match) bool {
		return slices.ContainsFunc(m.Ops, func(op effect.Op) bool { return op.Path == "" && op.Target.Feed() == nil })
	})
}

// assumptions names what the second reading took to be empty, as far as it bears on matches.
func assumptions(matches []rule.Match, emptied *reading) []string {
	assumed := emptied.shell.Assumed()
	inTarget := func(source string) bool {
		return slices.ContainsFunc(matches, func(m rule.Match) bool {
			return slices.ContainsFunc(m.Ops, func(op effect.Op) bool { return strings.Contains(op.Target.Text, source) })
		})
	}
	if named := slices.DeleteFunc(slices.Clone(assumed), func(source string) bool { return !inTarget(source) }); len(named) > 0 {
		assumed = named
	}
	const enough = 3
	return assumed[:min(len(assumed), enough)]
}
