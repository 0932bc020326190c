package docker

import (
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/printable"
)

// damage is what some calls take from a daemon.
type damage struct {
	prunes              []verb
	stopped, containers []*container
	images              int
	volumes             []volume
	// held are the volumes that were asked for, but that a container keeps.
	held []volume
}

func (done *damage) pruned() loss.Radius {
	radius := loss.Radius{Notes: done.volumeNote(), Impact: loss.Impact{Sample: server.Sample(volumeNames(done.volumes))}}
	var parts []string
	add := func(prune verb, count int, noun string) {
		if slices.Contains(done.prunes, prune) || slices.Contains(done.prunes, systemPrune) {
			parts = append(parts, printable.Count(count, noun))
			radius.Impact.Count += count
			radius.Impact.Unit = loss.Unit(noun + "s")
		}
	}
	add(imagePrune, done.images, "image")
	add(containerPrune, len(done.containers), "container")
	add(volumePrune, len(done.volumes), "volume")
	if len(parts) > 1 {
		radius.Impact.Unit = "objects"
	}
	radius.Detail = "Prunes up to " + strings.Join(parts, ", ")
	return radius
}

func (done *damage) removedContainers() loss.Radius {
	stopped := slices.Clone(done.containers)
	running := extract(&stopped, (*container).running)
	return loss.Radius{
		Detail: fmt.Sprintf("Removes %s (%d running)", printable.Count(len(done.containers), "container"), len(running)),
		Notes:  done.volumeNote(),
		Impact: impact("containers", append(containerNames(running), containerNames(stopped)...)),
	}
}

func (done *damage) stoppedContainers() loss.Radius {
	radius := loss.Radius{
		Detail: "Stops " + printable.Count(len(done.stopped), "running container"),
		Impact: impact("containers", containerNames(done.stopped)),
	}
	if len(done.containers) > 0 {
		radius.Notes = []string{"Started with --rm, so also removed: " + server.List(containerNames(done.containers))}
	}
	radius.Notes = append(radius.Notes, done.volumeNote()...)
	return radius
}

func (done *damage) removedVolumes() loss.Radius {
	names := volumeNames(done.volumes)
	radius := loss.Radius{Detail: "Deletes " + printable.Count(len(names), "volume"), Impact: impact("volumes", names)}
	if len(names) > 0 {
		radius.Detail += ": " + server.List(names)
	}
	if len(done.held) > 0 {
		radius.Notes = []string{"Kept while a container uses them: " + server.List(slices.Compact(volumeNames(done.held)))}
	}
	return radius
}

func (done *damage) volumeNote() []string {
	if len(done.volumes) == 0 {
		return nil
	}
	return []string{"Volumes deleted: " + server.List(volumeNames(done.volumes))}
}

func impact(unit loss.Unit, names []string) loss.Impact {
	return loss.Impact{Count: len(names), Unit: unit, Sample: server.Sample(names)}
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
