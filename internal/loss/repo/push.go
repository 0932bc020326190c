package repo

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// remote is a remote's branches: as of the last fetch, with the line's pushes so far.
type remote struct {
	name string
	// fetch holds the refspecs that say which of its refs are tracked here.
	fetch []string
	refs  git.Refs
}

// mayOverwrite reports whether a push's own words may ask for more than a fast-forward.
func mayOverwrite(args argv.Args) bool {
	return args.Has("-f", "--force", "--force-with-lease", "-d", "--delete", "--mirror", "--prune") ||
		slices.ContainsFunc(args.Operands, func(word shell.Word) bool { return strings.IndexAny(word.Text, "+:") == 0 })
}

// push measures "git push".
func (c call) push(ctx context.Context) error {
	if !c.args.Only("-f", "--force", "--force-with-lease", "--force-if-includes", "-d", "--delete", "--all", "--branches", "--tags",
		"-u", "--set-upstream", "-q", "--quiet", "-v", "--verbose", "--progress", "--no-progress", "--porcelain",
		"--verify", "--no-verify", "--follow-tags", "--no-follow-tags", "--thin", "--no-thin", "--signed", "--no-signed",
		"--atomic", "-o", "--push-option", "-4", "--ipv4", "-6", "--ipv6") {
		return loss.ErrUnmeasurable
	}
	r, err := c.remoteNamed(ctx, c.remoteName())
	if err != nil {
		return err
	}
	p, before := push{c, r}, ids(r.refs)
	updates, err := p.updates(ctx)
	if err != nil {
		return err
	}
	c.entry.Git.Remote = r.name
	asked := map[string]bool{}
	for _, u := range updates {
		if asked[u.ref] {
			return loss.ErrUnmeasurable // Git refuses two sources for one ref.
		}
		asked[u.ref] = true
		if u.force || u.to == "" { // Others may have pushed since the last fetch.
			c.entry.Unknown |= loss.Unproven
		}
		if err := p.update(ctx, u); err != nil {
			return err
		}
	}
	sent, err := c.Commits(ctx, ids(r.refs), before)
	c.entry.Touched.N = len(sent)
	return err
}

// remoteNamed rebuilds a remote from its remote-tracking refs, on first need.
func (c call) remoteNamed(ctx context.Context, name string) (*remote, error) {
	refs, err := c.Refs(ctx)
	if err != nil || c.remotes[name] != nil {
		return c.remotes[name], err
	}
	r := &remote{name: name, fetch: c.Config["remote."+name+".fetch"], refs: git.Refs{}}
	for _, text := range r.fetch {
		spec := parseRefspec(text)
		back := refspec{source: spec.destination, destination: spec.source}
		if !strings.HasPrefix(back.source, git.Remotes) {
			continue // Local branches and tags say nothing about the remote.
		}
		for tracking := range refs {
			if ref, fits := back.translate(tracking); fits {
				r.refs[ref] = refs[tracking]
			}
		}
	}
	negative := slices.ContainsFunc(r.fetch, func(text string) bool { return strings.HasPrefix(text, "^") })
	if len(r.refs) == 0 || negative || c.Config.Bool("remote."+name+".mirror", false) {
		return nil, loss.ErrUnmeasurable // A URL, or a remote that was never fetched.
	}
	c.remotes[name] = r
	return r, nil
}

// update makes one change, if the remote will accept it.
func (p push) update(ctx context.Context, u update) error {
	r, details := p.remote, p.entry.Git
	if strings.HasPrefix(u.ref, git.Tags) && u.to != "" {
		if u.force && p.firstCount(r.name+" "+u.ref) {
			details.Tags, p.entry.Unknown = append(details.Tags, u.ref), p.entry.Unknown|loss.Partial
		}
		return nil
	}
	branch, isBranch := strings.CutPrefix(u.ref, git.Heads)
	tracking, tracked := translate(r.fetch, u.ref)
	if !tracked || !isBranch {
		return loss.ErrUnmeasurable
	}
	if !u.force && u.to != "" {
		behind, err := p.Commits(ctx, []git.ID{r.refs[u.ref]}, []git.ID{u.to})
		if len(behind) > 0 && p.args.Has("--atomic") {
			return loss.ErrUnmeasurable
		}
		if err != nil || len(behind) > 0 { // The remote rejects this one and takes the rest.
			return err
		}
	}
	if u.to != "" {
		details.Branches = append(details.Branches, r.name+"/"+branch)
	} else if r.refs[u.ref] != "" {
		details.Deleted = append(details.Deleted, r.name+"/"+branch)
	}
	p.setRef(tracking, u.to)
	if r.refs[u.ref] = u.to; u.to == "" {
		delete(r.refs, u.ref)
	}
	return nil
}
