package repo

import (
	"context"
	"maps"
	"slices"

	"shellfirm/internal/blast"
	"shellfirm/internal/git"
)

// records returns the measurement of a command that stages or commits the
// paths that list returns. It destroys nothing.
func records(verb string, list func(context.Context, call) ([]string, error)) func(context.Context, blast.Job) (blast.Radius, error) {
	return func(ctx context.Context, job blast.Job) (blast.Radius, error) {
		all, err := calls(ctx, job)
		if err != nil {
			return blast.Radius{}, err
		}
		files := map[string]bool{}
		for _, c := range all {
			if c.Root == "" {
				return blast.Radius{}, blast.ErrUnmeasurable
			}
			names, err := list(ctx, c)
			if err != nil {
				return blast.Radius{}, err
			}
			for _, name := range names {
				files[c.Root+"/"+name] = true
			}
		}
		return blast.Radius{
			Detail: verb + " " + blast.Count(len(files), "file"),
			Impact: blast.Impact{Count: len(files), Unit: blast.Files},
		}, nil
	}
}

// toStage lists the paths whose index entry "git add" changes.
func toStage(ctx context.Context, c call) ([]string, error) {
	if !c.args.Only("-A", "--all", "-u", "--update", "-f", "--force", "-v", "--verbose") {
		return nil, blast.ErrUnmeasurable
	}
	paths := c.pathspec(c.operands())
	paths.Optional = true
	if len(paths.Patterns) == 0 {
		paths.Dir = c.Root
	}
	index, err := c.Index()
	if err != nil {
		return nil, err
	}
	tracked, err := c.Tracked(ctx, paths, "")
	if err != nil {
		return nil, err
	}
	staged, err := c.staging(ctx, slices.Collect(maps.Keys(tracked)), index)
	if err != nil {
		return nil, err
	}
	var changed []string
	for name, version := range staged {
		if entry := index[name]; entry.Conflicted || entry.IntentToAdd || !c.same(version, entry.Blob) {
			changed = append(changed, name)
		}
	}
	if c.args.Has("-u", "--update") {
		return changed, nil
	}
	untracked, err := c.Untracked(ctx, paths, c.args.Has("-f", "--force"))
	return slices.AppendSeq(changed, maps.Keys(untracked)), err
}

// toCommit lists the paths in which "git commit --all" will differ from HEAD.
func toCommit(ctx context.Context, c call) ([]string, error) {
	index, err := c.Index()
	if err != nil {
		return nil, err
	}
	head, err := c.Head()
	if err != nil {
		return nil, err
	}
	staged, err := c.staging(ctx, slices.Collect(maps.Keys(index)), index)
	var changed []string
	for name, version := range staged {
		if !c.same(version, head[name]) {
			changed = append(changed, name)
		}
	}
	for name := range head {
		if index[name] == nil {
			changed = append(changed, name)
		}
	}
	return changed, err
}

// staging returns the version that each tracked path has once it is staged.
func (c call) staging(ctx context.Context, paths []string, index git.Index) (git.Tree, error) {
	onDisk, err := c.survey(ctx, paths, index)
	if err != nil {
		return nil, err
	}
	staged := make(git.Tree, len(paths))
	above := newAncestry(c.Root)
	for i, name := range paths {
		switch entry := index[name]; {
		case entry == nil:
			return nil, blast.ErrUnmeasurable // The index changed while it was being read.
		case entry.SkipWorktree || entry.AssumeUnchanged:
			staged[name] = entry.Blob
		case entry.Mode == git.Submodule:
			if staged[name], err = c.submoduleHead(ctx, name, entry); err != nil {
				return nil, err
			}
		case above.obstacle(name) != "":
			staged[name] = git.Blob{}
		default:
			staged[name] = onDisk[i]
		}
	}
	return staged, nil
}

// submoduleHead returns the commit that a submodule has checked out, if any.
func (c call) submoduleHead(ctx context.Context, name string, entry *git.Entry) (git.Blob, error) {
	at, found := git.At(c.Root + "/" + name)
	if !found {
		return entry.Blob, nil
	}
	submodule, err := c.Sibling(ctx, at)
	if err != nil {
		return git.Blob{}, err
	}
	head, err := submodule.Resolve(ctx, "HEAD")
	return git.Blob{Mode: git.Submodule, ID: head}, err
}
