package docker

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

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

// maxKeys bounds one mapping, since the YAML library compares each key with every other.
const maxKeys = 1000

// model is what "down" needs of a project's Compose files.
type model struct {
	Name     string
	Include  yaml.Node
	Services map[string]service
	Volumes  map[string]declaration
}

type service struct {
	Extends  yaml.Node
	Profiles []string
	Volumes  []attachment
}

type declaration struct {
	Name     string
	External yaml.Node
}

// attachment is a service's mount as "SOURCE:TARGET[:MODE]", or "TARGET" alone.
// It is cut up only once its variables are filled in, since they hold colons too.
type attachment string

// UnmarshalYAML implements [yaml.Unmarshaler].
func (a *attachment) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*a = attachment(node.Value)
		return nil
	}
	var long struct{ Source, Target string }
	err := node.Decode(&long)
	*a = attachment(long.Source + ":" + long.Target)
	return err
}

// read lays each document of a file over the model.
func (m *model) read(text []byte) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil || !plain(&document) {
			return loss.ErrUnmeasurable
		}
		var layer model
		if err := document.Decode(&layer); err != nil {
			return err
		}
		if err := m.merge(layer); err != nil {
			return err
		}
	}
}

// plain is false for a document that takes back what an earlier one said, or
// that would be slow to decode.
func plain(node *yaml.Node) bool {
	if node.Kind == yaml.MappingNode {
		keys := map[string]bool{}
		for pair := range slices.Chunk(node.Content, 2) {
			if keys[pair[0].Value] || len(keys) == maxKeys {
				return false
			}
			keys[pair[0].Value] = true
		}
	}
	return node.Tag != "!reset" && node.Tag != "!override" &&
		!slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !plain(child) })
}

// merge refuses a layer that pulls in other files.
func (m *model) merge(layer model) error {
	if !layer.Include.IsZero() {
		return loss.ErrUnmeasurable
	}
	m.Name = cmp.Or(layer.Name, m.Name)
	for name, s := range layer.Services {
		if !s.Extends.IsZero() {
			return loss.ErrUnmeasurable
		}
		below := m.Services[name]
		m.Services[name] = service{Profiles: append(below.Profiles, s.Profiles...), Volumes: append(below.Volumes, s.Volumes...)}
	}
	for key, v := range layer.Volumes {
		v.Name = cmp.Or(v.Name, m.Volumes[key].Name)
		if v.External.IsZero() {
			v.External = m.Volumes[key].External
		}
		m.Volumes[key] = v
	}
	return nil
}

// project keeps the volumes that Compose does: those that an active service
// mounts, unless they are external.
func (m *model) project(name string, profiles []string, vars *variables) project {
	p := project{name: name, services: map[string]bool{}}
	for serviceName, s := range m.Services {
		p.services[serviceName] = len(s.Profiles) == 0 || slices.Contains(profiles, "*") ||
			slices.ContainsFunc(s.Profiles, func(profile string) bool { return slices.Contains(profiles, vars.expand(profile)) })
		if !p.services[serviceName] {
			continue
		}
		for _, key := range s.sources(vars) {
			v, declared := m.Volumes[key]
			if declared && (v.External.IsZero() || strings.EqualFold(vars.expand(v.External.Value), "false")) {
				p.volumes = append(p.volumes, cmp.Or(vars.expand(v.Name), name+"_"+key))
			}
		}
	}
	return p
}

// sources returns what a service mounts. Of two mounts on one target, the later holds.
func (s service) sources(vars *variables) []string {
	byTarget := map[string]string{}
	for _, a := range s.Volumes {
		parts := strings.Split(vars.expand(string(a)), ":")
		if len(parts) == 1 {
			parts = []string{"", parts[0]}
		}
		byTarget[path.Clean(parts[1])] = parts[0]
	}
	return slices.Collect(maps.Values(byTarget))
}
