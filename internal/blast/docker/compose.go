package docker

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/blast"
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
}

func composeValued() []string {
	return []string{"-f", "--file", "-p", "--project-name", "--project-directory", "--env-file", "--profile", "--ansi", "--progress", "--parallel"}
}

func (d *daemon) composeDown(c call, done *damage) error {
	// Podman hands "compose" to one of several programs, which differ.
	if d.engine.isPodman() || len(c.args.Operands) > 0 || !c.compose.Only(composeValued()...) {
		return blast.ErrUnmeasurable
	}
	p, err := loadProject(d.host, c)
	if err != nil {
		return err
	}
	var members []*container
	for _, candidate := range d.containers {
		if p.removes(candidate.Config.Labels, c.args.Has("--remove-orphans")) {
			members = append(members, candidate)
		}
	}
	withVolumes := c.args.Has("-v", "--volumes")
	d.discard(members, withVolumes, done)
	if withVolumes {
		d.dropVolumes(func(v volume) bool {
			return slices.Contains(p.volumes, v.Name) || p.byLabel && v.Labels[projectLabel] == p.name
		}, done)
	}
	return nil
}

func (p project) removes(container labels, orphans bool) bool {
	active, declared := p.services[container[serviceLabel]]
	switch {
	case container[projectLabel] != p.name:
		return false
	case container[oneOffLabel] == "True", !declared && !p.byLabel:
		return orphans
	}
	return active || p.byLabel
}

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
	Volumes  []source
}

type declaration struct {
	Name     string
	External yaml.Node
}

// source is a service's mount, short ("data:/var/lib") or long, from its source on.
type source string

// UnmarshalYAML implements [yaml.Unmarshaler].
func (s *source) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*s = source(node.Value)
		return nil
	}
	var long struct{ Source string }
	err := node.Decode(&long)
	*s = source(long.Source)
	return err
}

// merge lays one more file over the model. A file that pulls in others, or
// takes back what an earlier one said, is past what is read here.
func (m *model) merge(text string) error {
	var file model
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	if !file.Include.IsZero() || strings.Contains(text, "!reset") || strings.Contains(text, "!override") {
		return blast.ErrUnmeasurable
	}
	m.Name = cmp.Or(file.Name, m.Name)
	for name, s := range file.Services {
		if !s.Extends.IsZero() {
			return blast.ErrUnmeasurable
		}
		s.Profiles = append(s.Profiles, m.Services[name].Profiles...)
		s.Volumes = append(s.Volumes, m.Services[name].Volumes...)
		m.Services[name] = s
	}
	for key, v := range file.Volumes {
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
			slices.ContainsFunc(s.Profiles, func(profile string) bool { return slices.Contains(profiles, profile) })
		if !p.services[serviceName] {
			continue
		}
		for _, mounted := range s.Volumes {
			key, _, _ := strings.Cut(vars.expand(string(mounted)), ":")
			v, declared := m.Volumes[key]
			if declared && (v.External.IsZero() || strings.EqualFold(vars.expand(v.External.Value), "false")) {
				p.volumes = append(p.volumes, cmp.Or(vars.expand(v.Name), name+"_"+key))
			}
		}
	}
	return p
}
