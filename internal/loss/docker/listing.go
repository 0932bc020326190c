package docker

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/server"
)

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
