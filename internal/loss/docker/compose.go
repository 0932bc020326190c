package docker

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/loss"
)

// The labels that Compose puts on what it creates.
const (
	projectLabel = "com.docker.compose.project"
	serviceLabel = "com.docker.compose.service"
	oneOffLabel  = "com.docker.compose.oneoff"
)

// project is the part of a Compose project that "down" removes.
type project struct {
	name string
	// byLabel is set when no file is read, and all that carries the name goes.
	byLabel bool
	// services tells, for each one in the files, whether its profile is on.
	services map[string]bool
	volumes  []string
	// orphans is set when the containers of no service, and those of "run", go too.
	orphans bool
}

func (d *daemon) composeDown(c call, done *removal) error {
	// Podman hands "compose" to one of several programs, which differ.
	if d.engine.isPodman() || len(c.args.Operands) > 0 || !c.compose.Only(strings.Fields(argv.ComposeValued)...) {
		return loss.ErrUnmeasurable
	}
	p, err := loadProject(d.host, c)
	if err != nil {
		return err
	}
	if flag, given := c.args.Last("--remove-orphans"); given {
		p.orphans = flag.On()
	}
	members, orphans := p.containers(d.containers)
	withVolumes := c.args.Has("-v", "--volumes")
	d.discard(members, withVolumes, done)
	if p.orphans {
		d.discard(orphans, false, done) // Compose leaves their anonymous volumes.
	}
	if withVolumes {
		d.dropVolumes(func(v volume) bool {
			return slices.Contains(p.volumes, v.Name) || p.byLabel && v.Labels[projectLabel] == p.name
		}, done)
	}
	return nil
}

// containers returns those of the project's services that go, and those of no service.
func (p project) containers(all []*container) (members, orphans []*container) {
	for _, c := range all {
		l := c.Config.Labels
		switch active, declared := p.services[l[serviceLabel]]; {
		case l[projectLabel] != p.name:
		case !declared && !p.byLabel:
			orphans = append(orphans, c)
		case (active || p.byLabel) && (p.orphans || l[oneOffLabel] != "True"):
			members = append(members, c)
		}
	}
	return members, orphans
}
