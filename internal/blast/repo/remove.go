package repo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"shellfirm/internal/blast"
	"shellfirm/internal/git"
)

// remove measures "git rm".
func remove(ctx context.Context, c call, d *damage) error {
	if len(c.args.Operands) == 0 || !c.args.Only("-r", "-f", "--force", "-q", "--quiet", "--ignore-unmatch") {
		return blast.ErrUnmeasurable
	}
	c.Preload()
	index, err := c.Index()
	if err != nil {
		return err
	}
	paths := c.pathspec(c.operands())
	paths.Optional = c.args.Has("--ignore-unmatch")
	matched, err := c.Tracked(ctx, paths, "")
	if err != nil {
		return err
	}
	want := git.Tree{}
	above := newAncestry(c.Root)
	for name := range matched {
		switch entry := index[name]; {
		case entry == nil, above.obstacle(name) != "",
			entry.SkipWorktree && len(paths.Patterns) > 1:
			return blast.ErrUnmeasurable
		case !entry.SkipWorktree:
			want[name] = git.Blob{}
		}
	}
	if !c.args.Has("-r") {
		if err := c.requireFiles(want); err != nil {
			return err
		}
	}
	if !c.args.Has("-f", "--force") {
		if err := c.requireCommitted(want, index); err != nil {
			return err
		}
	}
	for name := range want {
		if index[name].Mode == git.Submodule {
			if err := c.removeSubmodule(d, name, index); err != nil {
				return err
			}
			delete(want, name)
		}
	}
	return rewrite{want: want, restages: true}.apply(ctx, c, d)
}

// removeSubmodule records the removal of a submodule's working tree, untracked
// files included. Its repository stays behind in the git folder.
func (c call) removeSubmodule(d *damage, name string, index git.Index) error {
	const list = ".gitmodules" // Git takes the submodule out of this file, or refuses if it is edited.
	held, _, err := c.Holds(list, nil)
	if !held || err != nil || c.edited(list, index[list]) || !c.args.Has("-f", "--force") {
		return blast.ErrUnmeasurable
	}
	root := c.Root + "/" + name
	if at, found := git.At(root); found && !strings.HasPrefix(at.GitDir, c.GitDir+"/") {
		return blast.ErrUnmeasurable // Git first moves the repository out of the way.
	}
	if _, err := os.Lstat(root); err == nil {
		d.removeAll(root)
	}
	return nil
}

// requireFiles is the check that "git rm" makes unless it is recursive.
func (c call) requireFiles(files git.Tree) error {
	named := map[string]bool{}
	for _, operand := range c.operands() {
		if strings.HasPrefix(operand, ":") {
			return blast.ErrUnmeasurable // There is no telling whether pathspec magic names a folder.
		}
		named[filepath.Clean(c.path(operand))] = true
	}
	for name := range files {
		if inside(c.Root+"/"+name, named) {
			return refusal("a folder needs -r")
		}
	}
	return nil
}

func (c call) path(operand string) string {
	if filepath.IsAbs(operand) {
		return operand
	}
	return c.dir + "/" + operand
}

// requireCommitted is the check that "git rm" makes unless it is forced.
func (c call) requireCommitted(files git.Tree, index git.Index) error {
	head, err := c.Head()
	if err != nil {
		return err
	}
	for name := range files {
		entry := index[name]
		switch now := c.Working(name, entry); {
		case now == git.Blob{}:
		case entry.Conflicted:
			err = blast.ErrUnmeasurable
		case entry.Blob != head[name], !entry.AssumeUnchanged && !c.same(now, entry.Blob):
			return refusal("files with uncommitted changes need -f")
		}
	}
	return err
}
