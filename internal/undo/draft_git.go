package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

// rescuePrefix starts the branch that undo makes for commits that had no local one.
const rescuePrefix = git.Heads + "undone/"

// repoDraft is what to save of git's records for one working tree.
type repoDraft struct {
	// refs and index hold what each becomes, or nil where that is not known.
	refs    map[string]*git.ID
	index   map[string]Staged
	stashes []git.Commit
	// rescued holds the tips that come back as new branches, and tips those that only go into the pack.
	rescued git.Refs
	tips    []git.ID
	blobs   []git.ID
	// unmeasured holds the commands whose effects are not in the ledger. All that they may discard is saved.
	unmeasured []*effect.Step
}

func newRepoDraft() *repoDraft {
	return &repoDraft{refs: map[string]*git.ID{}, index: map[string]Staged{}, rescued: git.Refs{}}
}

// addGit lists what a git command discards. Its entry in the ledger may be nil.
func (d *Draft) addGit(step *effect.Step, e *loss.Entry, foreseeable bool) {
	g := step.Git
	r := cmp.Or(d.repos[g.At], newRepoDraft())
	isExact := e != nil && !e.Unknown.Has(loss.Unmeasured|loss.Outdated|loss.Opaque)
	if !isExact && g.Discards != 0 {
		r.unmeasured = append(r.unmeasured, step)
	}
	if e != nil {
		r.addRefs(g, e)
		r.stashes = append(r.stashes, e.Lost.Stashes...)
		for _, change := range e.Git.Restaged {
			if e.Git.Worktree != "" {
				r.blobs = append(r.blobs, change.Was.ID)
			} else if staged := (Staged{Path(change.Path), change.Was, &change.Becomes}); foreseeable {
				r.index[change.Path] = staged
			} else {
				r.index[change.Path] = Staged{Path: staged.Path, Was: staged.Was}
			}
		}
		if e.Git.Worktree != "" {
			d.addTree(e.Git.Worktree)
		}
	}
	if len(r.refs)+len(r.index)+len(r.stashes)+len(r.rescued)+len(r.tips)+len(r.blobs)+len(r.unmeasured) > 0 {
		d.repos[g.At] = r
	}
}

func (r *repoDraft) addRefs(g *effect.Git, e *loss.Entry) {
	add := func(name string) {
		if r.refs[name] = nil; e.Git.RefsAfter != nil {
			r.refs[name] = new(e.Git.RefsAfter[name])
		}
	}
	if e.Git.MovesFiles && e.Git.RefsAfter != nil {
		add(git.Head)
	}
	for name, was := range e.Lost.Refs {
		switch isDetached := path.IsAbs(name); {
		case g.Verb == effect.GitPush: // The remote's branch is not ours to move back.
			if len(e.Lost.Overwritten) > 0 {
				r.rescued[fmt.Sprintf("%s%s-%.7s", rescuePrefix, strings.TrimPrefix(name, git.Remotes), was)] = was
			}
		case !isDetached:
			add(name)
		case e.Git.MovesFiles || e.Git.Worktree != "":
			r.tips = append(r.tips, was)
		case len(e.Lost.Commits) > 0:
			r.rescued[fmt.Sprintf("%s%.7s", rescuePrefix, was)] = was
		}
	}
}

// widen lists all that the unmeasured commands may discard, and returns the commits that they start again from.
// The ledger knows of no loss there, so what git cannot answer is left out.
func (d *Draft) widen(ctx context.Context, repo *git.Repo, r *repoDraft, now git.Refs) (bases []git.ID) {
	var parts effect.GitParts
	for _, step := range r.unmeasured {
		g := step.Git
		if parts |= g.Discards; g.Verb == effect.GitRemove {
			r.addTracked(ctx, repo, git.Pathspec{Dir: paths.Real(step.Command.Dir), Patterns: shell.Texts(g.Args.Operands), Optional: true})
		}
		if g.Discards&(effect.GitRefs|effect.GitUntracked) == 0 {
			continue
		}
		for name := range now {
			if mayMove(g, name, now) {
				r.refs[name] = nil
			}
		}
		if base, _ := repo.Resolve(ctx, baseOf(g)+"^{commit}"); base != "" {
			bases = append(bases, base)
			d.addDifferences(ctx, repo, r, now[now.HeadRef()], base)
		}
	}
	if parts&effect.GitStash != 0 {
		r.stashes, _ = repo.Stashes(ctx)
	}
	if parts&(effect.GitFiles|effect.GitEdits) != 0 && repo.Root != "" {
		d.addStatus(ctx, repo, r, parts)
	}
	return bases
}

// mayMove reports whether a command may move a ref.
func mayMove(g *effect.Git, name string, now git.Refs) bool {
	switch {
	case name == git.Head || name == now.HeadRef():
		return true
	case g.Verb == "rebase":
		return len(g.Args.Operands) > 1 && name == git.Heads+g.Args.Operands[1].Text
	}
	onlyHead := g.Verb == effect.GitReset || g.Verb == effect.GitCommit || g.Discards&effect.GitRefs == 0
	return !onlyHead && !strings.HasPrefix(name, git.Remotes) && name != git.StashRef
}

// addTracked lists the index entries that match some paths.
func (r *repoDraft) addTracked(ctx context.Context, repo *git.Repo, matching git.Pathspec) {
	names, _ := repo.Tracked(ctx, matching, "")
	index, _ := repo.ReadIndex(ctx)
	for _, name := range names {
		if entry := index.Entry(name); entry != nil && entry.HasContent() {
			r.index[name] = Staged{Path: Path(name), Was: entry.Blob}
		}
	}
}

// baseOf returns the revision that a command goes back to, or "".
func baseOf(g *effect.Git) string {
	switch {
	case g.Verb == effect.GitCommit:
		return "HEAD^"
	case !slices.Contains([]effect.GitVerb{effect.GitReset, effect.GitCheckout, effect.GitSwitch, "rebase", "read-tree"}, g.Verb):
		return ""
	case len(g.Args.Operands) > 0:
		return g.Args.Operands[0].Text
	case g.Verb == "rebase":
		return "@{upstream}"
	}
	return git.Head
}

// addDifferences lists the committed files and index entries that differ in another commit.
func (d *Draft) addDifferences(ctx context.Context, repo *git.Repo, r *repoDraft, head, other git.ID) {
	differences, _ := repo.Differences(ctx, head, other)
	for _, difference := range differences {
		if _, listed := r.index[difference.Path]; !listed {
			r.index[difference.Path] = Staged{Path: Path(difference.Path), Was: difference.From}
		}
		file := Path(repo.Root + "/" + difference.Path)
		if state, _ := stateOf(file); difference.From.ID != "" && d.files[file] == nil && holds(file, state, difference.From.ID, true) {
			d.add(file, whole, false).Content = Content{ID: difference.From.ID, GitDir: Path(repo.CommonDir)}
		} else if state.hasContent() {
			d.add(file, whole, false)
		}
	}
}

// addStatus lists the work that no commit holds, as far as it is among some parts.
func (d *Draft) addStatus(ctx context.Context, repo *git.Repo, r *repoDraft, parts effect.GitParts) {
	work, _ := findWork(ctx, repo, d.store.Precious)
	for _, change := range work.Changed {
		r.index[change.Path] = Staged{Path: Path(change.Path), Was: change.Staged}
	}
	files := work.tracked
	if parts&effect.GitUntracked != 0 {
		files = append(files, work.untracked...)
	}
	for _, file := range files {
		if c := d.files[file]; parts&effect.GitEdits != 0 && (c == nil || c.Content.GitDir != "") {
			d.add(file, whole, false).Content = Content{}
		}
	}
}

// save stores the objects of a repository that the line may leave to be pruned.
func (r *repoDraft) save(w *writer, repo *git.Repo, now git.Refs, bases []git.ID) (*Repository, error) {
	saved := &Repository{Root: Path(cmp.Or(repo.Root, repo.GitDir)), Stashes: r.stashes}
	tips, holders := slices.Clone(r.tips), bases
	for name, was := range now {
		becomes, changes := r.refs[name]
		if changes && (becomes == nil || *becomes != was) {
			saved.Refs = append(saved.Refs, Ref{Path(name), was, becomes})
			if was == now[git.Head] && now.HeadRef() != git.Head {
				continue
			}
			if tips = append(tips, was); becomes != nil && name != git.Head {
				holders = append(holders, *becomes)
			}
		} else if name != git.Head && name != git.StashRef && !slices.Contains(slices.Collect(maps.Values(r.rescued)), was) {
			holders = append(holders, was)
		}
	}
	for name, tip := range r.rescued {
		saved.Refs, tips = append(saved.Refs, Ref{Path(name), tip, new(git.ID)}), append(tips, tip)
	}
	for _, stash := range r.stashes {
		tips = append(tips, stash.ID)
	}
	slices.SortFunc(saved.Refs, func(a, b Ref) int { return cmp.Compare(b.Name, a.Name) }) // HEAD comes last.
	saved.Index = slices.SortedFunc(maps.Values(r.index), func(a, b Staged) int { return cmp.Compare(a.Path, b.Path) })

	var err error
	if len(tips) > 0 {
		pack, failure := w.savePack(repo, tips, holders)
		if err = failure; err == nil {
			saved.Packs = []Content{pack}
		}
	}
	blobs, failure := w.saveBlobs(repo, r.onlyStaged(w.ctx, repo))
	saved.Blobs = blobs
	return saved, errors.Join(err, failure)
}

// onlyStaged returns the versions that leave the index, and that the current commit does not hold at their paths.
func (r *repoDraft) onlyStaged(ctx context.Context, repo *git.Repo) []git.ID {
	blobs := slices.Clone(r.blobs)
	committed, _ := repo.InHead(ctx, slices.Collect(maps.Keys(r.index))) // Without an answer all are saved.
	for name, staged := range r.index {
		if staged.Was.ID != committed[name] {
			blobs = append(blobs, staged.Was.ID)
		}
	}
	slices.Sort(blobs)
	return slices.DeleteFunc(slices.Compact(blobs), func(id git.ID) bool { return id == "" })
}
