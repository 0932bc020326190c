package surroundings

import (
	"context"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
)

// protectedBranches raises the level for the branch that a command is on and those that
// it pushes to. Outside a repository there is nothing to push, and so no branch at all.
func (d *detector) protectedBranches(ctx context.Context, step *effect.Step) {
	at, found := d.Git.Find(repositoryDir(step.Command))
	if !found {
		return
	}
	current := d.branches.checkedOut(ctx, at)
	selected, _ := step.Selected()
	for _, branch := range append([]string{current}, selected...) {
		protected := branch != "" && d.settings.ProtectedBranches.Has(branch)
		// What "git checkout" was given may be a file, so only a protected name is labelled.
		if protected || branch != "" && branch == current {
			d.label("branch=" + branch)
		}
		if protected {
			d.raise(policy.Critical, "protected branch "+branch)
		}
	}
	if step.Git == nil {
		return
	}
	for _, target := range step.Git.Branches {
		if target != current && d.settings.ProtectedBranches.Has(target) {
			d.label("push_to=" + target)
			d.raise(policy.Critical, "a push to protected branch "+target)
		}
	}
}

// repositoryDir returns the folder in which git would look for its repository, or "" if that is unknown.
func repositoryDir(command *shell.Command) string {
	if gitDir, set := command.Env.Lookup("GIT_DIR"); set {
		return command.Path(gitDir)
	}
	return command.Dir
}

// BranchFinder tells which branches count for a team's "on_branches". A limit
// must not fail open, so what it cannot tell is unknown, and meets every limit.
type BranchFinder struct {
	disk.View
	// Assumed, if set, stands for the current branch, and no repository is read.
	Assumed *policy.BranchSet

	current map[git.Location]string
}

// Of returns the branch that a matched command is on, those that the line may have switched to, and those that it changes by name.
func (f *BranchFinder) Of(ctx context.Context, match rule.Match) policy.BranchSet {
	step := match.Step
	set := f.on(ctx, match)
	selected, _ := step.Selected()
	for _, branch := range selected {
		set.Add(named(branch))
	}
	if g := step.Git; g != nil && g.Verb == effect.GitPush {
		targets, spelledOut := pushedTo(g)
		// A push that spells out its targets does the same from any branch.
		set.Unknown = set.Unknown && !spelledOut
		if set.Add(targets); f.Assumed == nil { // Git's settings may send it elsewhere.
			set.Add(policy.BranchSet{Names: g.Branches})
		}
	} else if g != nil {
		set.Add(changedBy(step))
	}
	return set
}

// on returns the current branch of each repository that a match works in.
func (f *BranchFinder) on(ctx context.Context, match rule.Match) (set policy.BranchSet) {
	if f.Assumed != nil {
		set.Add(*f.Assumed)
		return set
	}
	command := match.Step.Command
	dir := repositoryDir(command)
	_, inRepository := f.Git.Find(dir)
	switch isGit := command.Program() == "git"; {
	case inRepository:
	case !isGit && (dir != "" || command.Elsewhere != ""): // It has no branch but the one that the line is typed on.
		dir = f.Host.Dir
	case dir == "" || !host.Exists(dir): // The line may clone it first.
		set.Unknown = true
	}
	dirs := []string{dir}
	for _, file := range match.Files {
		dirs = append(dirs, path.Dir(file.Real))
	}
	for _, dir := range slices.Compact(dirs) {
		if at, found := f.Git.Find(dir); found {
			branch := f.checkedOut(ctx, at)
			if branch == "" {
				branch = at.DetachedFrom()
			}
			// A detached HEAD may stand for any branch, as it does in CI.
			set.Add(policy.BranchSet{Names: named(branch).Names, Unknown: branch == ""})
		}
	}
	return set
}

func (f *BranchFinder) checkedOut(ctx context.Context, at git.Location) string {
	if f.current == nil {
		f.current = map[git.Location]string{}
	}
	branch, seen := f.current[at]
	if !seen {
		branch = f.Git.Branch(ctx, at)
		f.current[at] = branch
	}
	return branch
}

// named returns the branch that some text of the line names. "-", "@{-1}", a variable or a wildcard may be any.
func named(text string) policy.BranchSet {
	switch name := strings.TrimPrefix(strings.TrimPrefix(text, git.Heads), "heads/"); {
	case name == "":
		return policy.BranchSet{}
	case name == "-", strings.ContainsAny(name, "$`*{"):
		return policy.BranchSet{Names: []string{name}, Unknown: true}
	default:
		return policy.BranchSet{Names: []string{name}}
	}
}

// pushedTo returns the branches that the words of a push name, and whether none of them depends on the current one.
func pushedTo(g *effect.Git) (set policy.BranchSet, spelledOut bool) {
	words := g.Args.Operands
	// A mirror or a pruning push also deletes branches that only the remote has.
	set.Unknown = g.Push.All || g.Mirrors || g.Args.Has("--prune") || len(words) == 1 && !words[0].Known()
	spelledOut = len(words) > 1
	for _, refspec := range words[min(1, len(words)):] {
		switch target := strings.TrimPrefix(refspec.Text[strings.LastIndexByte(refspec.Text, ':')+1:], "+"); {
		case target == "HEAD", target == "@", printsCurrentBranch(refspec):
			spelledOut = false
		case target == "", !refspec.Known():
			set.Unknown = true
		default:
			set.Add(named(target))
		}
	}
	return set, spelledOut
}

// printsCurrentBranch reports whether a word is the output of one of the usual ways to ask git for the current branch.
func printsCurrentBranch(word shell.Word) bool {
	feed := word.Feed()
	return feed != nil && slices.Contains([]string{"git branch --show-current", "git rev-parse --abbrev-ref HEAD", "git symbolic-ref --short HEAD"},
		strings.Join(shell.Texts(feed.From.Words), " "))
}

// changedBy returns the branches that a git command other than a push deletes, renames or repoints by name.
func changedBy(step *effect.Step) (set policy.BranchSet) {
	g := step.Git
	words := g.Args.Operands
	switch {
	case g.Verb == effect.GitBranch && g.Args.Has("-d", "-D", "--delete", "-m", "-M", "--move", "-c", "-C", "--copy"):
	case g.Verb == effect.GitBranch, g.Verb == effect.GitUpdateRef:
		words = words[:min(1, len(words))]
	case g.Overwrites, g.Verb == "rebase":
		return named(step.Selects.Branch)
	default:
		return set
	}
	for _, word := range words {
		set.Add(named(word.Text))
		set.Unknown = set.Unknown || !word.Known()
	}
	return set
}
