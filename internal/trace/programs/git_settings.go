package programs

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/git"
)

// gitDeadline bounds the questions to git about one command. Past it the command is taken at its words.
const gitDeadline = time.Second

// gitBuiltins are the common subcommands. No alias can replace one, so they need no look at the settings.
const gitBuiltins = "add am apply archive bisect branch bundle checkout checkout-index cherry cherry-pick clean clone commit config fetch " +
	"filter-branch format-patch fsck gc grep help init ls-remote merge mv notes prune pull push read-tree rebase reflog remote reset " +
	"restore revert rm sparse-checkout stash submodule switch symbolic-ref tag update-index update-ref version worktree"

// expandAlias reports whether a subcommand is an alias. One from git's settings is
// put in the command's environment as "git -c" would, and so is followed as a payload.
func (c call) expandAlias(name string) bool {
	if hasField(gitBuiltins, name) || !c.Args.Operands[0].Known() {
		return false
	}
	if text, given := argv.GitAlias(c.Command, name); given || c.Command.Elsewhere != "" {
		return text.Text != ""
	}
	ctx, cancel := context.WithTimeout(c.ctx, gitDeadline)
	defer cancel()
	text := c.view.Git.Settings(ctx, cmp.Or(c.Command.Dir, c.view.Host.Dir)).Get("alias." + strings.ToLower(name))
	if text != "" {
		c.Command.Env = c.Command.Env.With(argv.GitSettings, shell.Literal("alias."+name+"="+text))
	}
	return text != ""
}

// push works out where a push goes and whether it overwrites, which git's settings and history decide as much as its words.
func (c call) push(g *effect.Git) {
	args, lease := g.Args, g.Args.Has("--force-with-lease")
	g.Changes, g.Push = effect.GitRemotes, git.PushRequest{
		Operands: shell.Texts(args.Operands), Delete: args.Has("-d", "--delete"), All: args.Has("--all", "--branches", "--mirror"), Tags: args.Has("--tags"),
	}
	for _, refspec := range g.Push.Operands[min(1, len(args.Operands)):] {
		target := strings.TrimPrefix(refspec[strings.LastIndexByte(refspec, ':')+1:], "+")
		g.Branches = append(g.Branches, strings.TrimPrefix(target, git.Heads))
	}
	// A lease holds as long as the remote is as it was at the last fetch.
	defer func() { g.Push.Force = lease || args.Has("-f", "--force") }()

	ctx, cancel := context.WithTimeout(c.ctx, gitDeadline)
	defer cancel()
	repo, err := c.view.Git.Open(ctx, g.At)
	if err != nil {
		return
	}
	p := git.Push{PushRequest: g.Push, Config: c.withLineSettings(repo.Config), Branch: cmp.Or(c.disk.Selected().Branch, c.view.Git.Branch(ctx, g.At))}
	if at := slices.IndexFunc(args.Operands, func(word shell.Word) bool { return !word.Known() }); at > 0 {
		p.Operands = append(p.Operands[:at:at], "HEAD") // It is most often the name of the current branch.
	}
	p.Resolve = func(revision string) (git.ID, error) { return repo.Resolve(ctx, revision) }
	p.Refs, _ = repo.Refs(ctx) // Without them there are no updates.
	p.RemoteRefs, _ = p.Config.RemoteRefs(p.Remote(), p.Refs)
	g.Mirrors = p.Config.Mirrors(p.Remote())

	// A lease does not protect commits that have been fetched, so it overwrites if the line
	// fetches first, or if the remote has commits that the local branch never contained.
	// With --force-if-includes, git itself makes sure that the branch has seen what it replaces.
	unguarded := lease && !args.Has("--force-if-includes") && !p.Config.Bool("push.useforceifincludes", false)
	g.Overwrites = unguarded && c.disk.Fetched()
	updates, _ := p.Updates()
	for _, u := range updates {
		if branch, isBranch := strings.CutPrefix(u.Ref, git.Heads); isBranch {
			g.Branches = append(g.Branches, branch)
		}
		g.Overwrites = g.Overwrites || u.Force || unguarded && repo.NeverContained(ctx, cmp.Or(u.Source, git.Heads+p.Branch), p.RemoteRefs[u.Ref], u.To)
	}
}

// withLineSettings returns git's settings with those of "git -c" added.
func (c call) withLineSettings(config git.Config) git.Config {
	var settings []string
	for name, setting := range c.Command.Env.All() {
		if name == argv.GitSettings {
			settings = append(settings, setting.Text)
		}
	}
	slices.Reverse(settings)
	return config.With(settings)
}

// overwritesBranch reports whether a command repoints a branch that may exist:
// "checkout -B", "switch -C", and "branch" with -f, -M or -C.
func (c call) overwritesBranch(g *effect.Git) bool {
	args, operands := g.Args, g.Args.Operands
	name, forced := args.Value("-B", "-C", "--force-create")
	if g.Verb == effect.GitBranch {
		forced = !args.Has("-d", "-D", "--delete") && args.Has("-f", "--force", "-M", "-C")
		if last := len(operands) - 1; args.Has("-m", "-M", "--move", "-c", "-C", "--copy") {
			name, operands = operands[last], operands[:last]
		} else {
			name, operands = operands[0], operands[1:]
		}
	}
	if !forced || !name.Known() {
		return forced
	}
	ctx, cancel := context.WithTimeout(c.ctx, gitDeadline)
	defer cancel()
	source := shell.Join(operands, " ").Text
	staysPut := source == name.Text || source == "" && name.Text == c.view.Git.Branch(ctx, g.At)
	return !staysPut && c.view.Git.HasRef(ctx, g.At, git.Heads+name.Text)
}

// namesRef reports whether a name is that of a branch or a tag, here or on a remote.
func (c call) namesRef(at git.Location, name string) bool {
	ctx, cancel := context.WithTimeout(c.ctx, gitDeadline)
	defer cancel()
	return slices.ContainsFunc([]string{git.Heads, git.Tags, git.Remotes, git.Remotes + "origin/"},
		func(prefix string) bool { return c.view.Git.HasRef(ctx, at, prefix+name) })
}
