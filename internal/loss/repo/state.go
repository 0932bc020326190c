package repo

import (
	"context"
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// state is one repository as the commands so far leave it. Its parts are read on first need.
type state struct {
	repo *git.Repo
	// refs also holds each detached HEAD that was looked at, under the path of that file.
	refs, refsBefore git.Refs
	// checkedOut holds the branch of each working tree, by its git folder.
	checkedOut map[string]string
	stashes    *[]git.Commit
	// remotes holds each remote's branches: as of the last fetch, with the line's pushes so far.
	remotes map[string]git.Refs

	// stale is what may have been changed by commands that were not applied.
	stale effect.GitParts
	// movedRefs is set once a ref or HEAD has changed, and leftRevision once the files are those of another commit.
	movedRefs, leftRevision bool
	// changedIndex and changedIgnores are set once other files may be tracked, or ignored.
	changedIndex, changedIgnores bool
	// stashedBy is the last "git stash" that took all the edits of a working tree.
	stashedBy *effect.Step
	// unstaged is set once entries of the index may have gone back to HEAD.
	unstaged bool
	// recordedBy holds the steps that staged or committed everything.
	recordedBy []*effect.Step
	// switchedBy is the last step that checked out a branch or a commit.
	switchedBy *effect.Step
	changes    []refChange
	dropping   []drop
}

func (s *simulation) stateOf(at git.Location) *state {
	if s.states[at.CommonDir] == nil {
		s.states[at.CommonDir] = &state{remotes: map[string]git.Refs{}}
	}
	return s.states[at.CommonDir]
}

// Branch returns the branch that is checked out by now, or "".
func (c call) Branch() string { return c.checkedOut[c.GitDir] }

// headRef returns the ref that moves with HEAD.
func (c call) headRef() string {
	if c.Branch() == "" {
		return c.GitDir + "/HEAD"
	}
	return git.Heads + c.Branch()
}

// Refs returns the refs as they are by now. Only [call.setRef] may change them.
func (c call) Refs(ctx context.Context) (_ git.Refs, err error) {
	if c.refs == nil {
		if c.refsBefore, err = c.Snapshot.Refs(ctx); err != nil {
			return nil, err
		}
		c.refs = maps.Clone(c.refsBefore)
	}
	if _, known := c.refs[c.headRef()]; !known && c.Branch() == "" {
		c.refs[c.headRef()], err = c.Snapshot.Resolve(ctx, "HEAD")
	}
	return c.refs, err
}

// setRef points a ref at a commit, or deletes it for "". [call.Refs] must have been called.
func (c call) setRef(name string, id git.ID) {
	if old := c.refs[name]; old != "" && old != id {
		if c.entry.Lost.Refs == nil {
			c.entry.Lost.Refs, c.dropping = git.Refs{}, append(c.dropping, c.newDrop())
		}
		c.entry.Lost.Refs[name] = old
	}
	if id != "" && id != c.refs[name] {
		c.changes = append(c.changes, refChange{c.entry.Step, name, c.refs[name], id})
	}
	c.movedRefs = c.movedRefs || c.refs[name] != id
	if c.refs[name] = id; id == "" {
		delete(c.refs, name)
	}
}

// Resolve returns the object that a revision names by now, or "" if there is none.
func (c call) Resolve(ctx context.Context, revision string) (git.ID, error) {
	if !c.movedRefs {
		return c.Snapshot.Resolve(ctx, revision)
	}
	end := strings.IndexAny(revision+"~", "~^:")
	name, steps := revision[:end], revision[end:]
	switch {
	case name == "HEAD" || name == "@":
		name = c.headRef()
	case strings.Contains(name, "@{") || strings.HasSuffix(name, "HEAD") || strings.HasPrefix(revision, ":/"):
		return "", loss.ErrUnmeasurable // These depend on reflogs and other records that are not kept here.
	}
	if ref := c.refs.FullName(name); ref != "" {
		return c.Snapshot.Resolve(ctx, string(c.refs[ref])+steps)
	}
	if c.refsBefore.FullName(name) != "" {
		return "", nil
	}
	return c.Snapshot.Resolve(ctx, revision)
}

// findLostCommits gives each entry the commits that it let go of, and that nothing holds at the end.
func (s *state) findLostCommits(ctx context.Context, stale effect.GitParts) {
	if s.stashes != nil && s.refs != nil {
		if delete(s.refs, git.StashRef); len(*s.stashes) > 0 {
			s.refs[git.StashRef] = (*s.stashes)[0].ID
		}
	}
	for _, d := range s.dropping {
		e := d.Entry
		if len(e.Lost.Refs) == 0 {
			continue
		}
		holders, lost := s.remotes[e.Git.Remote], &e.Lost.Overwritten
		if e.Step.Git.Verb != effect.GitPush {
			holders, lost = s.holders(ctx, d), &e.Lost.Commits
		}
		var err error
		if *lost, err = s.repo.Commits(ctx, ids(e.Lost.Refs), ids(holders)); err != nil {
			unmeasured(e)
		}
		switch changed := (stale | s.stale) & (effect.GitRefs | effect.GitRemotes); {
		case changed == 0 || e.Step.Git.Verb == effect.GitPush:
		case changed == effect.GitRemotes && s.onlyAdvances(ctx, e): // Only history that the remote has rewritten could go.
			e.Unknown |= loss.Unproven | loss.MayBeLess
		default:
			e.Unknown |= loss.MayBeMore | loss.MayBeLess
		}
	}
}

// onlyAdvances reports whether each ref that an entry moves ends up at a descendant of where it was.
func (s *state) onlyAdvances(ctx context.Context, e *loss.Entry) bool {
	for name, was := range e.Lost.Refs {
		if s.refs[name] == "" || !s.repo.Contains(ctx, s.refs[name], was) {
			return false
		}
	}
	return true
}

func ids(refs git.Refs) []git.ID { return slices.Collect(maps.Values(refs)) }

// pointers returns the refs and a working tree's HEAD as the line leaves them, or nil if that is not known.
func (s *state) pointers(at git.Location, stale effect.GitParts) git.Refs {
	if s.refs == nil || (stale|s.stale)&effect.GitRefs != 0 {
		return nil
	}
	refs := maps.Clone(s.refs)
	if refs[git.Head] = s.refs[at.GitDir+"/HEAD"]; s.checkedOut[at.GitDir] != "" {
		refs[git.Head] = git.Attached(s.checkedOut[at.GitDir])
	}
	return refs
}
