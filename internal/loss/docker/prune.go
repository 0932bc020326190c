package docker

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
)

// prune works in the daemon's order: the containers go first, which frees
// their images and volumes.
func (d *daemon) prune(c call, done *removal) error {
	f, err := d.readFilter(c.args.Values("--filter"))
	if err != nil {
		return err
	}
	all, system := c.args.Has("-a", "--all"), c.verb == systemPrune
	if c.verb == volumePrune && all && !d.engine.sparesNamedVolumes() {
		return loss.ErrUnmeasurable // This client refuses the flag.
	}
	done.prunes = append(done.prunes, c.verb)

	if system || c.verb == containerPrune {
		done.containers = append(done.containers, extract(&d.containers, func(c *container) bool {
			return !c.running() && f.admits(c.Config.Labels, c.Created)
		})...)
	}
	if system || c.verb == imagePrune {
		done.images += d.pruneImages(f, all)
	}
	if c.verb == volumePrune || c.args.Has("--volumes") {
		// The --all of "system prune" is about images. Podman's reaches named volumes regardless.
		named := !d.engine.sparesNamedVolumes() || !system && (all || f.all) || system && d.engine.isPodman()
		done.volumes = append(done.volumes, extract(&d.volumes, func(v volume) bool {
			return (named || v.markedAnonymous()) && d.prunable(v) && f.admits(v.Labels, time.Time{})
		})...)
	}
	return nil
}

// sparesNamedVolumes is true from Docker's API 1.42 and from Podman 6.
// Their "volume prune" takes named volumes only with --all, which earlier versions refuse. See:
//
//   - https://github.com/docker/cli/pull/4497
//   - https://github.com/docker/docs/pull/25818
//   - https://docs.podman.io/en/v6.0.1/_sources/markdown/podman-volume-prune.1.md.txt
func (e engine) sparesNamedVolumes() bool {
	return e.major == 1 && e.minor >= 42 || e.major >= 6
}

// prunable leaves out what Docker does: a plugin's volumes, and local ones that
// mount something else, such as an NFS share.
func (d *daemon) prunable(v volume) bool {
	return !d.inUse(v) && (d.engine.isPodman() || v.Driver == "local" && len(v.Options) == 0)
}

// pruneImages does not count the untagged steps that lead to another image,
// just as "docker images" does not show them.
// Podman may keep an untagged image that shares all its layers with another, so the count can be too high.
func (d *daemon) pruneImages(f filter, tagged bool) int {
	used, children := map[string]bool{}, map[string]int{}
	for _, c := range d.containers {
		used[c.Image] = true
	}
	for _, i := range d.images {
		children[i.Parent]++
	}
	dangling := func(i image) bool { return len(i.RepoTags) == 0 && children[i.ID] == 0 }
	gone := extract(&d.images, func(i image) bool {
		created, _ := time.Parse(time.RFC3339, i.Created) // An unknown age passes every filter.
		return (dangling(i) || tagged && len(i.RepoTags) > 0) && !used[i.ID] && f.admits(i.Config.Labels, created)
	})
	count := len(gone)
	for len(gone) > 0 { // An image takes along the steps that led only to it.
		bereft := map[string]bool{}
		for _, i := range gone {
			children[i.Parent]--
			bereft[i.Parent] = true
		}
		gone = extract(&d.images, func(i image) bool { return bereft[i.ID] && dangling(i) && !used[i.ID] })
	}
	return count
}

// filter is a prune's --filter flags. A value that cannot be read is left out,
// which can only raise the count, and so keeps "up to" true.
type filter struct {
	with, without []string
	until         time.Time
	// all is the older spelling of "volume prune --all".
	all bool
}

func (d *daemon) readFilter(words []shell.Word) (filter, error) {
	var f filter
	exclusionsKnown := true
	for _, word := range words {
		key, value, _ := word.Cut("=")
		switch {
		case key.Is("label"):
			if value.Known() {
				f.with = append(f.with, value.Text)
			}
		case key.Is("label!"):
			f.without = append(f.without, value.Text)
			exclusionsKnown = exclusionsKnown && value.Known()
		case key.Is("until"):
			f.until = moment(value.Text, d.host.Now())
		case key.Is("all") && value.Known():
			f.all, _ = strconv.ParseBool(value.Text)
		default:
			return filter{}, loss.ErrUnmeasurable
		}
	}
	if !exclusionsKnown {
		f.without = nil
	}
	return f, nil
}

// moment reads an age or a timestamp with a zone. Anything else is the zero time.
func moment(text string, now time.Time) time.Time {
	if age, err := time.ParseDuration(text); err == nil {
		return now.Add(-age)
	}
	at, _ := time.Parse(time.RFC3339, text)
	return at
}

// admits follows the daemon, which spares an object only if it has every "label!".
func (f filter) admits(l labels, created time.Time) bool {
	return l.hasAll(f.with) && (len(f.without) == 0 || !l.hasAll(f.without)) && (f.until.IsZero() || !created.After(f.until))
}

// hasAll takes terms of the forms "key" and "key=value".
func (l labels) hasAll(terms []string) bool {
	return !slices.ContainsFunc(terms, func(term string) bool {
		key, want, exact := strings.Cut(term, "=")
		value, ok := l[key]
		return !ok || exact && value != want
	})
}
