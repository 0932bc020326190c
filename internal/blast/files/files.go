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

	"shellfirm/internal/blast"
	"shellfirm/internal/blast/loss"
	"shellfirm/internal/fileop"
)

// Probe returns the probe that a rule names.
func Probe(name string) (blast.Probe, bool) {
	var measure func(context.Context, *plan) (blast.Radius, error)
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
		return blast.Probe{}, false
	}
	return blast.Probe{Scope: scope, Measure: func(ctx context.Context, job blast.Job) (blast.Radius, error) {
		p := newPlan(ctx, job)
		if len(p.places.list)+len(p.refused) == 0 {
			return blast.Radius{}, blast.ErrUnmeasurable
		}
		return measure(ctx, p)
	}}, true
}

func deletion(ctx context.Context, p *plan) (blast.Radius, error) {
	if p.only(fileop.Shred) {
		return destruction(ctx, p, p.describer("Shreds"))
	}
	return destruction(ctx, p, p.describer("Deletes"))
}

func anyDeletion(ctx context.Context, p *plan) (blast.Radius, error) {
	switch {
	case !p.places.all(folder):
		return deletion(ctx, p)
	case p.only(fileop.Remove, fileop.RemoveFolder):
		return folderDeletion(ctx, p)
	}
	return destruction(ctx, p, func(t total) string { return "Deletes " + p.directories(t) })
}

// folderDeletion is for the programs that remove only an empty folder. It says
// what the folder holds, though that is what saves it.
func folderDeletion(ctx context.Context, p *plan) (blast.Radius, error) {
	if !p.places.all(folder) || !p.only(fileop.Remove, fileop.RemoveFolder) {
		return anyDeletion(ctx, p)
	}
	radius, err := p.aimedAt(ctx, "Deletes ")
	if radius.Impact.Count > 0 {
		radius.Notes = []string{"The command will fail, since it cannot remove a directory that holds files."}
	}
	return radius, err
}

func discarding(ctx context.Context, p *plan) (blast.Radius, error) {
	if !p.places.all(folder) {
		return destruction(ctx, p, p.describer("Destroys"))
	}
	radius, err := p.aimedAt(ctx, "Discards ")
	radius.Notes = []string{"The command will fail, since a directory cannot take the place of a device."}
	return radius, err
}

func emptying(ctx context.Context, p *plan) (blast.Radius, error) {
	if p.only(fileop.Truncate) {
		return destruction(ctx, p, p.describer("Truncates"))
	}
	return destruction(ctx, p, p.describer("Empties"))
}

func overwriting(ctx context.Context, p *plan) (blast.Radius, error) {
	return destruction(ctx, p, p.describer("Overwrites"))
}

// destruction measures an act that loses content.
func destruction(ctx context.Context, p *plan, describe func(total) string) (blast.Radius, error) {
	losses := loss.New(ctx, p.job)
	losses.Confine(p.confines())
	t, err := p.count(ctx, losses)
	if err != nil {
		return blast.Radius{}, err
	}
	radius := blast.Radius{Detail: describe(t), Impact: t.impact()}
	losses.Fill(&radius)
	if radius.Recoverable && (t.shared || len(p.refused) > 0 || p.places.foreign()) {
		radius.Recoverable, radius.Loss = false, ""
	}
	if len(p.refused) > 0 {
		radius.Detail += p.refusal(ctx)
	}
	return radius, nil
}

func permissionChange(ctx context.Context, p *plan) (blast.Radius, error) {
	verb := "Changes permissions of "
	if p.only(fileop.Chown, fileop.ChownTree) {
		verb = "Changes the owner of "
	}
	switch named := p.only(fileop.Chmod, fileop.Chown); {
	case named && p.places.all(folder):
		return p.aimedAt(ctx, verb)
	case named && p.places.all(file): // These too are what it is aimed at, whatever their mode is now.
		for _, s := range p.starts {
			s.act.changes = nil
		}
	}
	t, err := p.count(ctx, nil)
	if err != nil {
		return blast.Radius{}, err
	}
	changed := p.files(t)
	if t.folders > 0 {
		changed += " and " + blast.Count(t.folders, "folder")
	}
	radius := blast.Radius{Detail: verb + changed + p.where(t), Impact: t.impact()}
	radius.Impact.Unrecoverable = new(0)
	return radius, nil
}

// aimedAt measures the contents of folders that a command acts on as a whole,
// without touching a file in them.
func (p *plan) aimedAt(ctx context.Context, verb string) (blast.Radius, error) {
	var folders []string
	for _, at := range p.places.list {
		folders = append(folders, at.resolved)
	}
	t, err := countInside(ctx, folders)
	t.atLeast = t.atLeast || p.partial
	radius := blast.Radius{Detail: verb + p.directories(t), Impact: t.impact()}
	radius.Impact.Unrecoverable = new(0)
	return radius, err
}

// only reports whether every operation of the job is one of acts.
func (p *plan) only(acts ...fileop.Act) bool {
	return !slices.ContainsFunc(p.job.Targets, func(target blast.Target) bool {
		return slices.ContainsFunc(target.Ops, func(op fileop.Op) bool { return !slices.Contains(acts, op.Act) })
	})
}
