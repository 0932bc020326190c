package docker

import (
	"fmt"
	"slices"

	"shellfirm/internal/loss"
)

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
