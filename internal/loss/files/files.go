// Package files measures what a command does to files: how many it deletes,
// overwrites or changes, their size, and which of them are gone for good.
//
// The number is what the real program would touch, each file once. Where only
// a part can be known it is a lower bound, and where even that would be a
// guess there is none.
//
// A job's operands become a plan (plan.go), with an act for the way that each
// program spreads from them (act.go). A survey (survey.go) walks the plan and
// tells a witness what is touched, which counts it and tallies the losses.
package files

import (
	"context"
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/tally"
	"shellfirm/internal/sys/printable"
)

// Probe returns the probe that a rule names.
func Probe(name string) (loss.Probe, bool) {
	var measure func(context.Context, *plan) (loss.Radius, error)
	switch name {
	case "delete":
		measure = deletion
	case "delete-any":
		measure = anyDeletion
	case "delete-folder":
		measure = folderDeletion
	case "discard":
		measure = discarding
	case "empty":
		measure = emptying
	case "overwrite":
		measure = overwriting
	case "chmod":
		measure = permissionChange
	default:
		return loss.Probe{}, false
	}
	return loss.Probe{Scope: scope, Measure: func(ctx context.Context, job loss.Job) (loss.Radius, error) {
		p := newPlan(ctx, job)
		if len(p.places.list)+len(p.refused) == 0 {
			return loss.Radius{}, loss.ErrUnmeasurable
		}
		return measure(ctx, p)
	}}, true
}

func deletion(ctx context.Context, p *plan) (loss.Radius, error) {
	if p.only(effect.Shred) {
		return destruction(ctx, p, p.describer("Shreds"))
	}
	return destruction(ctx, p, p.describer("Deletes"))
}

func anyDeletion(ctx context.Context, p *plan) (loss.Radius, error) {
	switch {
	case !p.places.all(folder):
		return deletion(ctx, p)
	case p.only(effect.Remove, effect.RemoveFolder):
		return folderDeletion(ctx, p)
	}
	return destruction(ctx, p, func(t total) string { return "Deletes " + p.directories(t) })
}

// folderDeletion is for the programs that remove only an empty folder. It says
// what the folder holds, though that is what saves it.
func folderDeletion(ctx context.Context, p *plan) (loss.Radius, error) {
	if !p.places.all(folder) || !p.only(effect.Remove, effect.RemoveFolder) {
		return anyDeletion(ctx, p)
	}
	radius, err := p.aimedAt(ctx, "Deletes ")
	if radius.Impact.Count > 0 {
		radius.Notes = []string{"The command will fail, since it cannot remove a directory that holds files."}
	}
	return radius, err
}

func discarding(ctx context.Context, p *plan) (loss.Radius, error) {
	if !p.places.all(folder) {
		return destruction(ctx, p, p.describer("Destroys"))
	}
	radius, err := p.aimedAt(ctx, "Discards ")
	radius.Notes = []string{"The command will fail, since a directory cannot take the place of a device."}
	return radius, err
}

func emptying(ctx context.Context, p *plan) (loss.Radius, error) {
	if p.only(effect.Truncate) {
		return destruction(ctx, p, p.describer("Truncates"))
	}
	return destruction(ctx, p, p.describer("Empties"))
}

func overwriting(ctx context.Context, p *plan) (loss.Radius, error) {
	return destruction(ctx, p, p.describer("Overwrites"))
}

// destruction measures an act that loses content.
func destruction(ctx context.Context, p *plan, describe func(total) string) (loss.Radius, error) {
	losses := tally.New(ctx, p.job)
	losses.Confine(p.confines())
	t, err := p.count(ctx, losses)
	if err != nil {
		return loss.Radius{}, err
	}
	radius := loss.Radius{Detail: describe(t), Impact: t.impact()}
	losses.Fill(&radius)
	if radius.Recoverable && (t.shared || len(p.refused) > 0 || p.places.foreign()) {
		radius.Recoverable, radius.Loss = false, ""
	}
	if len(p.refused) > 0 {
		radius.Detail += p.refusal(ctx)
	}
	return radius, nil
}

func permissionChange(ctx context.Context, p *plan) (loss.Radius, error) {
	verb := "Changes permissions of "
	if p.only(effect.Chown, effect.ChownTree) {
		verb = "Changes the owner of "
	}
	switch named := p.only(effect.Chmod, effect.Chown); {
	case named && p.places.all(folder):
		return p.aimedAt(ctx, verb)
	case named && p.places.all(file): // These too are what it is aimed at, whatever their mode is now.
		for _, s := range p.starts {
			s.act.changes = nil
		}
	}
	t, err := p.count(ctx, nil)
	if err != nil {
		return loss.Radius{}, err
	}
	changed := p.files(t)
	if t.folders > 0 {
		changed += " and " + printable.Count(t.folders, "folder")
	}
	radius := loss.Radius{Detail: verb + changed + p.where(t), Impact: t.impact()}
	radius.Impact.Unrecoverable = new(0)
	return radius, nil
}

// aimedAt measures the contents of folders that a command acts on as a whole,
// without touching a file in them.
func (p *plan) aimedAt(ctx context.Context, verb string) (loss.Radius, error) {
	var folders []string
	for _, at := range p.places.list {
		folders = append(folders, at.resolved)
	}
	t, err := countInside(ctx, folders)
	t.atLeast = t.atLeast || p.partial
	radius := loss.Radius{Detail: verb + p.directories(t), Impact: t.impact()}
	radius.Impact.Unrecoverable = new(0)
	return radius, err
}

// only reports whether every operation of the job is one of acts.
func (p *plan) only(acts ...effect.Act) bool {
	return !slices.ContainsFunc(p.job.Targets, func(target loss.Target) bool {
		return slices.ContainsFunc(target.Ops, func(op effect.Op) bool { return !slices.Contains(acts, op.Act) })
	})
}
