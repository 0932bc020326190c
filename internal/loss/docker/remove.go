package docker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/loss"
)

func (d *daemon) stopContainers(ctx context.Context, c call, done *removal) error {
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

func (d *daemon) removeContainers(ctx context.Context, c call, done *removal) error {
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

// discard removes containers and, if asked to, the anonymous volumes that only they used.
func (d *daemon) discard(chosen []*container, withVolumes bool, done *removal) {
	gone := extract(&d.containers, func(c *container) bool { return slices.Contains(chosen, c) })
	done.containers = append(done.containers, gone...)
	if !withVolumes {
		return
	}
	done.volumes = append(done.volumes, extract(&d.volumes, func(v volume) bool {
		takesAlong := func(c *container) bool { return c.uses(v) && (d.engine.isPodman() || !c.asksFor(v)) }
		return v.anonymous() && slices.ContainsFunc(gone, takesAlong) && !d.inUse(v)
	})...)
}

func (d *daemon) removeVolumes(ctx context.Context, c call, done *removal) error {
	names, err := d.operands(ctx, c, volumeList)
	if err != nil {
		return err
	}
	all, named := c.args.Has("-a", "--all"), map[string]bool{}
	if all && !d.engine.isPodman() {
		return loss.ErrUnmeasurable
	}
	for _, name := range names {
		if d.engine.isPodman() {
			v, _ := resolve(d.volumes, name, func(v volume) (name, id string) { return v.Name, v.Name })
			name = v.Name
		}
		named[name] = true
	}
	chosen := func(v volume) bool { return all || named[v.Name] }
	if d.engine.isPodman() && c.args.Has("-f", "--force") { // Docker's --force only forgives a missing volume.
		done.containers = append(done.containers, extract(&d.containers, func(c *container) bool {
			return slices.ContainsFunc(d.volumes, func(v volume) bool { return chosen(v) && c.uses(v) })
		})...)
	}
	d.dropVolumes(chosen, done)
	return nil
}

// dropVolumes removes the chosen volumes, except those that a container holds.
func (d *daemon) dropVolumes(chosen func(volume) bool, done *removal) {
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
			return nil, loss.ErrUnmeasurable
		}
		return slices.Clone(d.containers), nil
	}
	references, err := d.operands(ctx, c, containerList)
	var chosen []*container
	for _, reference := range references {
		found, ok := resolve(d.containers, strings.TrimPrefix(reference, "/"), func(c *container) (name, id string) { return c.name(), c.ID })
		if ok {
			chosen = append(chosen, found)
		}
	}
	return chosen, err
}

// resolve finds the item with a name, or the only one whose id starts that way.
func resolve[T any](items []T, reference string, keys func(T) (name, id string)) (found T, ok bool) {
	var candidates []T
	for _, item := range items {
		name, id := keys(item)
		if name == reference {
			return item, true
		}
		if reference != "" && strings.HasPrefix(id, reference) {
			candidates = append(candidates, item)
		}
	}
	if len(candidates) != 1 {
		return found, false
	}
	return candidates[0], true
}

// removal is what some calls take from a daemon.
type removal struct {
	prunes              []verb
	stopped, containers []*container
	images              int
	volumes             []volume
	// held are the volumes that were asked for, but that a container keeps.
	held []volume
}

func (done *removal) details() *loss.ContainerDetails {
	idle := slices.Clone(done.containers)
	running := extract(&idle, (*container).running)
	details := &loss.ContainerDetails{
		Running: containerNames(running), Idle: containerNames(idle), Stopped: containerNames(done.stopped),
		Images: done.images, Volumes: volumeNames(done.volumes), Held: slices.Compact(volumeNames(done.held)),
	}
	for _, kind := range []string{"image", "container", "volume"} {
		if slices.Contains(done.prunes, verb(kind+" prune")) || slices.Contains(done.prunes, systemPrune) {
			details.Pruned = append(details.Pruned, kind)
		}
	}
	return details
}

func containerNames(containers []*container) []string {
	var names []string
	for _, c := range containers {
		names = append(names, c.name())
	}
	slices.Sort(names)
	return names
}

// volumeNames puts the names that a person chose first, and shortens the rest
// as Docker shortens ids.
func volumeNames(volumes []volume) []string {
	var named, anonymous []string
	for _, v := range volumes {
		if v.anonymous() {
			anonymous = append(anonymous, fmt.Sprintf("%.12s", v.Name))
		} else {
			named = append(named, v.Name)
		}
	}
	slices.Sort(named)
	slices.Sort(anonymous)
	return append(named, anonymous...)
}
