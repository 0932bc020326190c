// Package docker measures what a docker or podman command would remove.
//
// It lists the daemon's containers, images and volumes once, then rehearses the
// line's commands on that inventory, in order. So a prune counts what an earlier
// "docker stop" frees, and nothing counts twice. The client is only ever asked
// for "version", "ls" and "inspect".
package docker

import (
	"cmp"
	"context"
	"slices"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
)

// Probe returns the probe that a rule names.
func Probe(name string) (loss.Probe, bool) {
	switch name {
	case "docker-prune":
		return probe(loss.Always(loss.Machine), (*damage).pruned), true
	case "docker-remove-containers":
		return probe(selectionScope, (*damage).removedContainers), true
	case "docker-stop-containers":
		return probe(selectionScope, (*damage).stoppedContainers), true
	case "docker-remove-volumes":
		return probe(selectionScope, (*damage).removedVolumes), true
	case "docker-compose-down":
		return probe(loss.Always(loss.Project), (*damage).removedVolumes), true
	}
	return loss.Probe{}, false
}

func probe(scope func(loss.Job) loss.Scope, report func(*damage) loss.Radius) loss.Probe {
	return loss.Probe{Scope: scope, WholeLine: true, Measure: func(ctx context.Context, job loss.Job) (loss.Radius, error) {
		done, err := rehearse(ctx, job)
		if err != nil {
			return loss.Radius{}, err
		}
		return report(done), nil
	}}
}

// selectionScope is Machine for what a listing or --all selects, and narrower
// for things that are named.
func selectionScope(job loss.Job) loss.Scope {
	named := 0
	for _, target := range job.Targets {
		fed := slices.ContainsFunc(target.Args.Operands, func(word shell.Word) bool { return word.Feed() != nil })
		if fed || target.Args.Has("-a", "--all") {
			return loss.Machine
		}
		named += len(target.Args.Operands)
	}
	if named > 1 {
		return loss.Project
	}
	return loss.Resource
}

// rehearse returns the damage that the job's own commands do.
func rehearse(ctx context.Context, job loss.Job) (*damage, error) {
	calls, err := callsOf(job)
	if err != nil {
		return nil, err
	}
	prunesImages := slices.ContainsFunc(calls, func(c call) bool { return c.verb == systemPrune || c.verb == imagePrune })
	d, err := takeInventory(ctx, calls[len(calls)-1].client, job.Host, prunesImages)
	if err != nil {
		return nil, err
	}
	counted, own := &damage{}, map[*shell.Command]bool{}
	for _, target := range job.Targets {
		own[target.Command] = true
	}
	for _, c := range calls {
		if c.verb.lists() {
			d.snapshots[c.command] = d.snapshot(c)
			continue
		}
		done := counted
		if !own[c.command] {
			done = &damage{}
		}
		if err := cmp.Or(ctx.Err(), d.apply(ctx, c, done)); err != nil {
			return nil, err
		}
		d.changed = true
	}
	return counted, nil
}

// callsOf returns the calls that list or change what the daemon holds, up to
// the job's last one. The changes must all be understood, and all go to one daemon.
func callsOf(job loss.Job) ([]call, error) {
	target := job.Targets[len(job.Targets)-1]
	last, ok := parse(job.Host, target.Command)
	if !ok || !last.rehearsable() {
		return nil, loss.ErrUnmeasurable
	}
	var calls []call
	for _, command := range server.Preceding(target) {
		switch c, ok := parse(job.Host, command); {
		case !ok:
			return nil, loss.ErrUnmeasurable
		case c.verb.lists(), c.rehearsable() && c.client == last.client:
			calls = append(calls, c)
		case !c.verb.sparesCounts():
			return nil, loss.ErrUnmeasurable
		}
	}
	return append(calls, last), nil
}

func (d *daemon) apply(ctx context.Context, c call, done *damage) error {
	switch c.verb {
	case systemPrune, containerPrune, imagePrune, volumePrune:
		return d.prune(c, done)
	case containerStop, containerKill:
		return d.stopContainers(ctx, c, done)
	case containerRemove:
		return d.removeContainers(ctx, c, done)
	case volumeRemove:
		return d.removeVolumes(ctx, c, done)
	case composeDown:
		return d.composeDown(c, done)
	default:
		return loss.ErrUnmeasurable
	}
}
