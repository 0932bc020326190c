package docker

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
	"shellfirm/internal/sys/host"
)

// client is a way to reach a daemon. Docker itself refuses a context that the
// user's configuration does not hold.
type client struct{ program, context string }

// daemon is what a daemon holds, as the rehearsal has left it.
type daemon struct {
	client client
	host   host.Host

	engine     engine
	containers []*container
	images     []image
	volumes    []volume
	// changed is set once the rehearsal has moved on from the real daemon.
	changed   bool
	snapshots map[*shell.Command]snapshot
}

// engine is the version of the API that the client and the daemon agreed on.
// Podman reports its release in that place, even when it is run as "docker".
type engine struct{ major, minor int }

func (e engine) isPodman() bool { return e.major > 1 }

// The fields below are those that "inspect" prints in both Docker and Podman.

type container struct {
	ID, Name, Image string
	Created         time.Time
	State           struct{ Running, Paused bool }
	Config          struct{ Labels labels }
	Mounts          []mount
	HostConfig      struct {
		AutoRemove bool
		// Binds and Mounts are what -v and --mount asked for.
		Binds  []string
		Mounts []struct{ Source string }
	}
}

type mount struct{ Type, Name string }

type image struct {
	ID, Parent string
	RepoTags   []string
	// Created is empty in some reproducible builds.
	Created string
	Config  struct{ Labels labels }
}

type volume struct {
	Name, Driver string
	Labels       labels
	Options      map[string]string
	// Anonymous is Podman's mark; Docker's is a label.
	Anonymous bool
}

type labels map[string]string

func (c *container) running() bool { return c.State.Running || c.State.Paused }

func (c *container) name() string { return strings.TrimPrefix(c.Name, "/") }

func (c *container) uses(v volume) bool { return slices.Contains(c.Mounts, mount{"volume", v.Name}) }

// asksFor reports whether a volume was given to the container by name. Docker
// then leaves it behind, though it be an anonymous one that Compose handed on.
func (c *container) asksFor(v volume) bool {
	return slices.Contains(c.HostConfig.Mounts, struct{ Source string }{v.Name}) ||
		slices.ContainsFunc(c.HostConfig.Binds, func(bind string) bool { return strings.HasPrefix(bind, v.Name+":") })
}

func (v volume) markedAnonymous() bool {
	_, labelled := v.Labels["com.docker.volume.anonymous"]
	return labelled || v.Anonymous
}

// anonymous also knows the random names of daemons that leave no mark.
func (v volume) anonymous() bool {
	return v.markedAnonymous() || len(v.Name) == 64 && strings.Trim(v.Name, "0123456789abcdef") == ""
}

func (d *daemon) inUse(v volume) bool {
	return slices.ContainsFunc(d.containers, func(c *container) bool { return c.uses(v) })
}

func takeInventory(ctx context.Context, c client, h host.Host, withImages bool) (*daemon, error) {
	d := &daemon{client: c, host: h, snapshots: map[*shell.Command]snapshot{}}
	tasks := []func() error{
		func() error { return d.readVersion(ctx) },
		func() error { return inspectAll(ctx, d, &d.containers, "container", "--all", "--no-trunc") },
		func() error { return inspectAll(ctx, d, &d.volumes, "volume") },
	}
	if withImages {
		tasks = append(tasks, func() error { return inspectAll(ctx, d, &d.images, "image", "--all", "--no-trunc") })
	}
	return d, server.SideBySide(tasks...)
}

func (d *daemon) readVersion(ctx context.Context) error {
	out, err := d.ask(ctx, "version", "--format={{.Client.APIVersion}}")
	if err != nil {
		return err
	}
	_, err = fmt.Sscanf(string(out), "%d.%d", &d.engine.major, &d.engine.minor)
	return err
}

func inspectAll[T any](ctx context.Context, d *daemon, into *[]T, noun string, listFlags ...string) error {
	ids, err := d.list(ctx, noun, listFlags...)
	if err != nil || len(ids) == 0 {
		return err
	}
	out, err := d.ask(ctx, append([]string{noun, "inspect", "--"}, ids...)...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

// list returns each id once, though an image is printed once per tag.
func (d *daemon) list(ctx context.Context, noun string, flags ...string) ([]string, error) {
	out, err := d.ask(ctx, append([]string{noun, "ls", "--quiet"}, flags...)...)
	ids := strings.Fields(string(out))
	slices.Sort(ids)
	return slices.Compact(ids), err
}

func (d *daemon) ask(ctx context.Context, args ...string) ([]byte, error) {
	if d.client.context != "" {
		args = append([]string{"--context=" + d.client.context}, args...)
	}
	return d.host.Run(ctx, host.Call{Program: d.client.program, Args: args})
}

// extract takes the items that fit out of a list and returns them.
func extract[T any](items *[]T, fits func(T) bool) []T {
	var taken, kept []T
	for _, item := range *items {
		if fits(item) {
			taken = append(taken, item)
		} else {
			kept = append(kept, item)
		}
	}
	*items = kept
	return taken
}

// snapshot is what a "ps" or "volume ls" finds at its own place on the line,
// before its filters. In `ids=$(docker ps -q); docker stop $ids; docker rm $ids`
// that is not what it would find where its output is used.
type snapshot struct {
	names []string
	// changed is set if the rehearsal had moved on from the real daemon by then.
	changed bool
}

func (d *daemon) snapshot(lister call) snapshot {
	s := snapshot{changed: d.changed}
	if lister.verb == volumeList {
		for _, v := range d.volumes {
			s.names = append(s.names, v.Name)
		}
		return s
	}
	all := lister.args.Has("-a", "--all")
	for _, c := range d.containers {
		if all || c.running() {
			s.names = append(s.names, c.ID)
		}
	}
	return s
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
			return nil, loss.ErrUnmeasurable
		}
		lister, ok := parse(d.host, argv.Peel(feed.From))
		if !ok || lister.client != c.client || lister.verb != listing || !printsOnlyNames(lister.args) {
			return nil, loss.ErrUnmeasurable
		}
		listed, err := d.listed(ctx, lister)
		if err != nil {
			return nil, err
		}
		if uncut := feed.Split == shell.Whole && len(listed) > 1; uncut || feed.Split == shell.AtNUL {
			return nil, loss.ErrUnmeasurable // Several lines in one word name nothing.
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

// listed returns what a listing prints. Filters are left to the real daemon,
// whose answer outlasts a change only if they do not ask about state.
func (d *daemon) listed(ctx context.Context, lister call) ([]string, error) {
	then, placed := d.snapshots[lister.command]
	if !placed { // Peeling a wrapper off it made a copy, which has no place on the line.
		then = d.snapshot(lister)
	}
	filters, err := server.Known(lister.args.Values("-f", "--filter"))
	switch {
	case err != nil, then.changed && (!placed || slices.ContainsFunc(filters, asksAboutState)):
		return nil, loss.ErrUnmeasurable
	case len(filters) == 0:
		return then.names, nil
	}
	names, err := d.filtered(ctx, lister, filters)
	if then.changed {
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(then.names, name) })
	}
	return names, err
}

func asksAboutState(filter string) bool {
	key, _, _ := strings.Cut(filter, "=")
	return !slices.Contains([]string{"id", "name", "label", "ancestor", "volume", "driver"}, key)
}

func (d *daemon) filtered(ctx context.Context, lister call, filters []string) ([]string, error) {
	var flags []string
	for _, filter := range filters {
		flags = append(flags, "--filter="+filter)
	}
	if lister.verb == volumeList {
		return d.list(ctx, "volume", flags...)
	}
	if lister.args.Has("-a", "--all") {
		flags = append(flags, "--all")
	}
	return d.list(ctx, "container", append(flags, "--no-trunc")...)
}
