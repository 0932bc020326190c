package docker

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/argv"
	"shellfirm/internal/blast"
	"shellfirm/internal/blast/server"
	"shellfirm/internal/shell"
)

func (d *daemon) stopContainers(ctx context.Context, c call, done *damage) error {
	chosen, err := d.chooseContainers(ctx, c)
	if err != nil {
		return err
	}
	var disposable []*container
	for _, c := range chosen {
		if !c.running() {
			continue
		}
		c.State.Running, c.State.Paused = false, false
		done.stopped = append(done.stopped, c)
		if c.HostConfig.AutoRemove {
			disposable = append(disposable, c)
		}
	}
	d.discard(disposable, true, done)
	return nil
}

func (d *daemon) removeContainers(ctx context.Context, c call, done *damage) error {
	chosen, err := d.chooseContainers(ctx, c)
	if err != nil {
		return err
	}
	if !c.args.Has("-f", "--force") {
		chosen = slices.DeleteFunc(chosen, (*container).running)
	}
	d.discard(chosen, c.args.Has("-v", "--volumes"), done)
	return nil
}

// discard removes containers, and the anonymous volumes that only they used if
// asked to, or if they were started with --rm.
func (d *daemon) discard(chosen []*container, withVolumes bool, done *damage) {
	gone := extract(&d.containers, func(c *container) bool { return slices.Contains(chosen, c) })
	done.containers = append(done.containers, gone...)
	done.volumes = append(done.volumes, extract(&d.volumes, func(v volume) bool {
		return v.anonymous() && !d.inUse(v) &&
			slices.ContainsFunc(gone, func(c *container) bool { return c.uses(v) && (withVolumes || c.HostConfig.AutoRemove) })
	})...)
}

func (d *daemon) removeVolumes(ctx context.Context, c call, done *damage) error {
	names, err := d.operands(ctx, c, volumeList)
	if err != nil {
		return err
	}
	chosen := func(v volume) bool { return c.args.Has("-a", "--all") || slices.Contains(names, v.Name) }
	if d.engine.isPodman() && c.args.Has("-f", "--force") { // Docker's --force only forgives a missing volume.
		done.containers = append(done.containers, extract(&d.containers, func(c *container) bool {
			return slices.ContainsFunc(d.volumes, func(v volume) bool { return chosen(v) && c.uses(v) })
		})...)
	}
	d.dropVolumes(chosen, done)
	return nil
}

// dropVolumes removes the chosen volumes, except those that a container holds.
func (d *daemon) dropVolumes(chosen func(volume) bool, done *damage) {
	done.volumes = append(done.volumes, extract(&d.volumes, func(v volume) bool { return chosen(v) && !d.inUse(v) })...)
	for _, v := range d.volumes {
		if chosen(v) {
			done.held = append(done.held, v)
		}
	}
}

func (d *daemon) chooseContainers(ctx context.Context, c call) ([]*container, error) {
	if c.args.Has("-a", "--all") {
		if !d.engine.isPodman() {
			return nil, blast.ErrUnmeasurable
		}
		return slices.Clone(d.containers), nil
	}
	references, err := d.operands(ctx, c, containerList)
	var chosen []*container
	for _, reference := range references {
		if found := d.find(reference); found != nil {
			chosen = append(chosen, found)
		}
	}
	return chosen, err
}

// find resolves a name, or the start of exactly one id.
func (d *daemon) find(reference string) *container {
	var candidates []*container
	for _, c := range d.containers {
		if c.name() == strings.TrimPrefix(reference, "/") {
			return c
		}
		if reference != "" && strings.HasPrefix(c.ID, reference) {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) != 1 {
		return nil
	}
	return candidates[0]
}

// operands returns the names that a call is given, outright or by a listing.
func (d *daemon) operands(ctx context.Context, c call, listing verb) ([]string, error) {
	var names []string
	for _, word := range c.args.Operands {
		if word.Known() {
			names = append(names, word.Text)
			continue
		}
		feed := word.Feed()
		if feed == nil {
			return nil, blast.ErrUnmeasurable
		}
		lister, ok := parse(d.host, argv.Peel(feed.From))
		if !ok || lister.client != c.client || lister.verb != listing || !printsOnlyNames(lister.args) {
			return nil, blast.ErrUnmeasurable
		}
		listed, err := d.listed(ctx, lister)
		if err != nil {
			return nil, err
		}
		if uncut := feed.Split == shell.Whole && len(listed) > 1; uncut || feed.Split == shell.AtNUL {
			return nil, blast.ErrUnmeasurable // Several lines in one word name nothing.
		}
		names = append(names, listed...)
	}
	return names, nil
}

func printsOnlyNames(args argv.Args) bool {
	if len(args.Operands) > 0 || !args.Only("-q", "--quiet", "-a", "--all", "--no-trunc", "-f", "--filter", "--format") {
		return false
	}
	if format, given := args.Value("--format"); given {
		return format.Is("{{.ID}}") || format.Is("{{.Names}}") || format.Is("{{.Name}}")
	}
	return args.Has("-q", "--quiet")
}

// listed returns what a "ps" or "volume ls" would print. Filters are left to the daemon.
func (d *daemon) listed(ctx context.Context, lister call) ([]string, error) {
	filters, err := server.Known(lister.args.Values("-f", "--filter"))
	all := lister.args.Has("-a", "--all")
	switch {
	case err != nil, len(filters) > 0 && d.changed:
		return nil, blast.ErrUnmeasurable
	case len(filters) == 0:
		return d.names(lister.verb, all), nil
	}
	var flags []string
	for _, filter := range filters {
		flags = append(flags, "--filter="+filter)
	}
	if lister.verb == volumeList {
		return d.list(ctx, "volume", flags...)
	}
	if all {
		flags = append(flags, "--all")
	}
	return d.list(ctx, "container", append(flags, "--no-trunc")...)
}

func (d *daemon) names(listing verb, all bool) []string {
	var names []string
	if listing == volumeList {
		for _, v := range d.volumes {
			names = append(names, v.Name)
		}
		return names
	}
	for _, c := range d.containers {
		if all || c.running() {
			names = append(names, c.ID)
		}
	}
	return names
}
