package repo

import (
	"context"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// push measures "git push".
func (c call) push(ctx context.Context) error {
	if !c.args.Only("-f", "--force", "--force-with-lease", "--force-if-includes", "-d", "--delete", "--all", "--branches", "--tags",
		"-u", "--set-upstream", "-q", "--quiet", "-v", "--verbose", "--progress", "--no-progress", "--porcelain",
		"--verify", "--no-verify", "--follow-tags", "--no-follow-tags", "--thin", "--no-thin", "--signed", "--no-signed",
		"--atomic", "-o", "--push-option", "-4", "--ipv4", "-6", "--ipv6") {
		return loss.ErrUnmeasurable
	}
	refs, err := c.Refs(ctx)
	p := git.Push{PushRequest: c.entry.Step.Git.Push, Config: c.Config, Branch: c.Branch(), Refs: refs}
	p.Resolve = func(revision string) (git.ID, error) { return c.commit(ctx, revision) }
	name := p.Remote()
	if c.remotes[name] == nil {
		fetched, recorded := c.Config.RemoteRefs(name, refs)
		if err != nil || !recorded {
			return loss.ErrUnmeasurable
		}
		c.remotes[name] = fetched
	}
	c.entry.Git.Remote, p.RemoteRefs = name, c.remotes[name]
	updates, err := p.Updates()
	if err != nil {
		return err
	}
	before, asked := ids(p.RemoteRefs), map[string]bool{}
	for _, u := range updates {
		if asked[u.Ref] {
			return loss.ErrUnmeasurable // Git refuses two sources for one ref.
		}
		asked[u.Ref] = true
		if u.Force || u.To == "" { // Others may have pushed since the last fetch.
			c.entry.Unknown |= loss.Unproven
		}
		if err := c.update(ctx, name, u); err != nil {
			return err
		}
	}
	sent, err := c.Commits(ctx, ids(p.RemoteRefs), before)
	c.entry.Touched.N = len(sent)
	return err
}

// update makes one change on a remote, if that will accept it.
func (c call) update(ctx context.Context, remote string, u git.Update) error {
	refs, details := c.remotes[remote], c.entry.Git
	if strings.HasPrefix(u.Ref, git.Tags) && u.To != "" {
		if u.Force && c.firstCount(remote+" "+u.Ref) {
			details.Tags, c.entry.Unknown = append(details.Tags, u.Ref), c.entry.Unknown|loss.Partial
		}
		return nil
	}
	branch, isBranch := strings.CutPrefix(u.Ref, git.Heads)
	tracking := c.Config.Tracking(remote, u.Ref)
	if tracking == "" || !isBranch {
		return loss.ErrUnmeasurable
	}
	if !u.Force && u.To != "" {
		behind, err := c.Commits(ctx, []git.ID{refs[u.Ref]}, []git.ID{u.To})
		if len(behind) > 0 && c.args.Has("--atomic") {
			return loss.ErrUnmeasurable
		}
		if err != nil || len(behind) > 0 { // The remote rejects this one and takes the rest.
			return err
		}
	}
	if u.To != "" {
		details.Branches = append(details.Branches, remote+"/"+branch)
	} else if refs[u.Ref] != "" {
		details.Deleted = append(details.Deleted, remote+"/"+branch)
	}
	c.setRef(tracking, u.To)
	if refs[u.Ref] = u.To; u.To == "" {
		delete(refs, u.Ref)
	}
	return nil
}
