package repo

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/loss/tally"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/printable"
)

const tags loss.Unit = "tags"

// remote is a remote's branches as of the last fetch, and after the line's pushes.
type remote struct {
	name string
	// fetch holds the refspecs that say which of its refs are tracked here.
	fetch         []string
	before, after git.Refs
	// updated and deleted name branches as "origin/main".
	updated, deleted []string
	// forcedTags holds full names. What they point at on the remote is recorded nowhere.
	forcedTags map[string]bool
}

// lastFetched rebuilds a remote from its remote-tracking refs.
func (c call) lastFetched(name string, refs git.Refs) (*remote, error) {
	r := &remote{name: name, fetch: c.Config["remote."+name+".fetch"], before: git.Refs{}, forcedTags: map[string]bool{}}
	for _, text := range r.fetch {
		spec := parseRefspec(text)
		back := refspec{source: spec.destination, destination: spec.source}
		if !strings.HasPrefix(back.source, git.Remotes) {
			continue // Local branches and tags say nothing about the remote.
		}
		for tracking, id := range refs {
			if ref, fits := back.translate(tracking); fits {
				r.before[ref] = id
			}
		}
	}
	negative := slices.ContainsFunc(r.fetch, func(text string) bool { return strings.HasPrefix(text, "^") })
	if len(r.before) == 0 || negative || c.Config.Bool("remote."+name+".mirror", false) {
		return nil, loss.ErrUnmeasurable // A URL, or a remote that was never fetched.
	}
	r.after = maps.Clone(r.before)
	return r, nil
}

// apply makes the updates that the remote will accept.
func (p push) apply(ctx context.Context) error {
	if !p.args.Only("-f", "--force", "--force-with-lease", "--force-if-includes", "-d", "--delete", "--all", "--branches", "--tags",
		"-u", "--set-upstream", "-q", "--quiet", "-v", "--verbose", "--progress", "--no-progress", "--porcelain",
		"--verify", "--no-verify", "--follow-tags", "--no-follow-tags", "--thin", "--no-thin", "--signed", "--no-signed",
		"--atomic", "-o", "--push-option", "-4", "--ipv4", "-6", "--ipv6") {
		return loss.ErrUnmeasurable
	}
	updates, err := p.updates(ctx)
	if err != nil {
		return err
	}
	asked := map[string]bool{}
	for _, u := range updates {
		if asked[u.ref] {
			return loss.ErrUnmeasurable // Git refuses two sources for one ref.
		}
		asked[u.ref] = true
		if err := p.update(ctx, u); err != nil {
			return err
		}
	}
	return nil
}

func (p push) update(ctx context.Context, u update) error {
	r := p.remote
	if strings.HasPrefix(u.ref, git.Tags) && u.to != "" {
		if u.force {
			r.forcedTags[u.ref] = true
		}
		return nil
	}
	branch, isBranch := strings.CutPrefix(u.ref, git.Heads)
	if _, tracked := translate(r.fetch, u.ref); !tracked || !isBranch {
		return loss.ErrUnmeasurable
	}
	name := r.name + "/" + branch
	if u.to == "" {
		if r.after[u.ref] != "" {
			r.deleted = append(r.deleted, name)
		}
		delete(r.after, u.ref)
		return nil
	}
	if !u.force {
		behind, err := p.Commits(ctx, []git.ID{r.after[u.ref]}, []git.ID{u.to})
		if len(behind) > 0 && p.args.Has("--atomic") {
			return loss.ErrUnmeasurable
		}
		if err != nil || len(behind) > 0 { // The remote rejects this one and takes the rest.
			return err
		}
	}
	r.after[u.ref] = u.to
	if !slices.Contains(r.updated, name) {
		r.updated = append(r.updated, name)
	}
	return nil
}

// pushed is the effect of all the pushes of a job.
type pushed struct {
	updated, deleted []string
	// sent counts the commits that are new to a remote, and dropped holds those
	// that none of its branches has any more.
	sent    int
	dropped []git.Commit
	// tags counts the tags that are forced, and tagged names their remotes.
	tags   int
	tagged []string
}

func simulatePushes(ctx context.Context, job loss.Job) (pushed, error) {
	var effect pushed
	groups, err := byRepository(ctx, job)
	if err != nil {
		return effect, err
	}
	for _, group := range groups {
		remotes, err := pushAll(ctx, group)
		if err != nil {
			return effect, err
		}
		for _, name := range slices.Sorted(maps.Keys(remotes)) {
			if err := effect.add(ctx, group[0], remotes[name]); err != nil {
				return effect, err
			}
		}
	}
	return effect, nil
}

// pushAll applies the pushes of one repository, in order.
func pushAll(ctx context.Context, group []call) (map[string]*remote, error) {
	refs, err := group[0].Refs(ctx)
	if err != nil {
		return nil, err
	}
	remotes := map[string]*remote{}
	for _, c := range group {
		name := c.remoteName()
		if remotes[name] == nil {
			if remotes[name], err = c.lastFetched(name, refs); err != nil {
				return nil, err
			}
		}
		if err := (push{c, refs, remotes[name]}).apply(ctx); err != nil {
			return nil, err
		}
	}
	return remotes, nil
}

func (effect *pushed) add(ctx context.Context, c call, r *remote) error {
	sent, err := c.orphans(ctx, slices.Collect(maps.Values(r.after)), r.before)
	if err != nil {
		return err
	}
	dropped, err := c.orphans(ctx, slices.Collect(maps.Values(r.before)), r.after)
	effect.updated = append(effect.updated, r.updated...)
	effect.deleted = append(effect.deleted, r.deleted...)
	if len(r.forcedTags) > 0 {
		effect.tags, effect.tagged = effect.tags+len(r.forcedTags), append(effect.tagged, r.name)
	}
	effect.sent += len(sent)
	effect.dropped = append(effect.dropped, dropped...)
	return err
}

// radius completes a push's measurement. Others may have pushed since the
// last fetch, so it is never recoverable.
func (effect *pushed) radius(detail, verb string, count int, unit loss.Unit) loss.Radius {
	dropped := len(effect.dropped)
	return loss.Radius{
		Detail: detail,
		Loss:   verb + " " + printable.Count(dropped, "commit") + " on the remote, as of the last fetch",
		Impact: loss.Impact{Count: count, Unit: unit, Sample: tally.Sample(effect.dropped), Unrecoverable: &dropped},
	}
}

// measureForcePush measures "git push --force".
func measureForcePush(ctx context.Context, job loss.Job) (loss.Radius, error) {
	effect, err := simulatePushes(ctx, job)
	if err != nil || len(effect.updated)+effect.tags == 0 {
		return loss.Radius{}, cmp.Or(err, loss.ErrUnmeasurable)
	}
	const unrecorded = "Git keeps no record of a remote's tags, so what they overwrite is unknown."
	forcedTags := printable.Count(effect.tags, "tag") + " to " + abridge(effect.tagged)
	if len(effect.updated) == 0 {
		impact := loss.Impact{Count: effect.tags, Unit: tags}
		return loss.Radius{Detail: "Force-pushes " + forcedTags, Notes: []string{unrecorded}, Impact: impact}, nil
	}
	detail := "Force-pushes " + printable.Count(effect.sent, "commit") + " to " + abridge(effect.updated)
	radius := effect.radius(detail, "Overwrites", effect.sent, loss.Commits)
	if effect.tags > 0 {
		radius.Notes = []string{"Also force-pushes " + forcedTags, unrecorded}
		if len(effect.dropped) == 0 {
			radius.Loss, radius.Impact.Unrecoverable = "", nil
		}
	}
	return radius, nil
}

// measurePushDelete measures "git push --delete".
func measurePushDelete(ctx context.Context, job loss.Job) (loss.Radius, error) {
	effect, err := simulatePushes(ctx, job)
	if err != nil || len(effect.deleted) == 0 {
		return loss.Radius{}, cmp.Or(err, loss.ErrUnmeasurable)
	}
	detail := "Deletes " + nameBranches("remote branch", effect.deleted)
	return effect.radius(detail, "Orphans", len(effect.deleted), branches), nil
}
