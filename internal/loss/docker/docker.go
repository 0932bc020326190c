// Package docker measures what a docker or podman command would remove.
//
// It lists the daemon's containers, images and volumes once, then simulates the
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
	"shellfirm/internal/sys/disk"
)

// Measurer measures what the rules about containers report.
var Measurer = loss.Measurer{Scope: scope, Server: measure}

func scope(_ disk.View, subject *loss.Subject) loss.Scope {
	switch subject.Probe {
	case "docker-prune":
		return loss.Machine
	case "docker-compose-down":
		return loss.Project
	case "docker-remove-containers", "docker-stop-containers", "docker-remove-volumes":
		return selectionScope(subject)
	}
	return 0
}

// selectionScope is Machine for what a listing or --all selects, and narrower
// for things that are named.
func selectionScope(subject *loss.Subject) loss.Scope {
	named := 0
	for _, target := range subject.Targets {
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

// measure returns what the subject's own commands remove.
func measure(ctx context.Context, line loss.Line, subject *loss.Subject) (*loss.Entry, error) {
	calls, err := callsOf(line, subject)
	if err != nil {
		return nil, err
	}
	prunesImages := slices.ContainsFunc(calls, func(c call) bool { return c.verb == systemPrune || c.verb == imagePrune })
	d, err := takeInventory(ctx, calls[len(calls)-1].client, line.Host, prunesImages)
	if err != nil {
		return nil, err
	}
	counted, own := &removal{}, map[*shell.Command]bool{}
	for _, target := range subject.Targets {
		own[target.Step.Command] = true
	}
	for _, c := range calls {
		if c.verb.lists() {
			d.snapshots[c.command] = d.snapshot(c)
			continue
		}
		done := counted
		if !own[c.command] {
			done = &removal{}
		}
		if err := cmp.Or(ctx.Err(), d.apply(ctx, c, done)); err != nil {
			return nil, err
		}
		d.changed = true
	}
	return &loss.Entry{Touched: &loss.Count{}, Containers: counted.details()}, nil
}

// callsOf returns the calls that list or change what the daemon holds, up to
// the subject's last one. The changes must all be understood, and all go to one daemon.
func callsOf(line loss.Line, subject *loss.Subject) ([]call, error) {
	last, ok := parse(line.Host, subject.Targets[len(subject.Targets)-1].Step.Command)
	if !ok || !last.simulated() {
		return nil, loss.ErrUnmeasurable
	}
	var calls []call
	for _, step := range server.Preceding(line.Plan, subject) {
		switch c, ok := parse(line.Host, step.Command); {
		case !ok:
			return nil, loss.ErrUnmeasurable
		case c.verb.lists(), c.simulated() && c.client == last.client:
			calls = append(calls, c)
		case !c.verb.sparesCounts():
			return nil, loss.ErrUnmeasurable
		}
	}
	return append(calls, last), nil
}

func (d *daemon) apply(ctx context.Context, c call, done *removal) error {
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
