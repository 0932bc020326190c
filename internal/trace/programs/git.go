package programs

import (
	"cmp"
	"os"
	"path"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/git"
)

func init() { register(program{names: "git", parse: argv.Git, describe: gitProgram}) }

func gitProgram(c call) {
	g := &effect.Git{Verb: effect.GitVerb(c.Args.Subcommand())}
	switch second := shell.Join(c.operandsAfter(1)[:min(1, len(c.operandsAfter(1)))], "").Text; {
	case g.Verb == "" || argv.OnlyReads(c.Command):
		return
	case c.expandAlias(string(g.Verb)):
		return
	case hasField("merge rebase cherry-pick revert am", string(g.Verb)) && c.Args.Has("--abort", "--skip"):
		g.Verb, g.Args = effect.GitAbort, c.Args.After(1)
	case hasField("stash worktree reflog remote sparse-checkout", string(g.Verb)) && second != "":
		g.Verb, g.Args = g.Verb+effect.GitVerb(" "+second), c.Args.After(2)
	default:
		g.Args = c.Args.After(1)
	}
	if gitOnlyLists(g) {
		return
	}
	g.At, _ = c.view.Git.Find(c.Command.Dir)
	c.Git = g
	described := c.describeGit(g)
	c.Opaque, g.Discards = c.Opaque || !described, discards(g)
	if folder, ok := createdBy(g); ok && c.Command.Path(folder) != "" {
		g.Creates = path.Clean(c.Command.Path(folder))
		c.Folders = []string{g.Creates}
	}
}

// createdBy returns the folder in which a command makes a repository or a worktree.
func createdBy(g *effect.Git) (folder shell.Word, ok bool) {
	operands := g.Args.Operands
	if g.Verb != "init" && g.Verb != "clone" && g.Verb != "worktree add" || g.Args.Has("--separate-git-dir") {
		return folder, false
	}
	switch {
	case len(operands) == 0:
		return shell.Literal("."), g.Verb == "init"
	case g.Verb != "clone":
		return operands[0], true
	case len(operands) == 1:
		return shell.Literal(strings.TrimSuffix(path.Base(operands[0].Text), ".git")), operands[0].Known()
	}
	return operands[1], len(operands) == 2
}

// discards returns the parts of a repository that a command may throw away.
func discards(g *effect.Git) effect.GitParts {
	const index, edits, refs = effect.GitFiles, effect.GitEdits, effect.GitRefs
	const work = index | edits | effect.GitUntracked
	args, forced := g.Args, g.Args.Has("-f", "--force", "--discard-changes")
	switch g.Verb {
	case effect.GitReset:
		return index | refs | partsIf(args.Has("--hard", "--merge", "--keep"), work)
	case effect.GitCheckout, effect.GitSwitch:
		return partsIf(g.Paths || args.Has("-p", "--patch", "-m", "--merge"), index|edits) | partsIf(forced, work) | partsIf(g.Overwrites, refs)
	case effect.GitRestore:
		return index | partsIf(!args.Has("-S", "--staged") || args.Has("-W", "--worktree"), edits)
	case effect.GitRemove:
		return index | partsIf(!args.Has("--cached"), work)
	case effect.GitClean, "read-tree", "checkout-index":
		return work
	case effect.GitAbort:
		return index | edits
	case effect.GitBranch, effect.GitTag, effect.GitUpdateRef:
		return partsIf(forced || g.Verb == effect.GitUpdateRef || args.Has("-d", "-D", "--delete", "-M", "-C"), refs)
	case effect.GitCommit:
		return partsIf(args.Has("--amend"), index|refs)
	case "rebase", effect.GitFilterBranch, "filter-repo":
		return partsIf(!args.Has("--continue", "--quit", "--edit-todo", "--show-current-patch"), refs)
	case effect.GitDropStash, effect.GitClearStash:
		return effect.GitStash
	default:
		return 0
	}
}

func partsIf(condition bool, parts effect.GitParts) effect.GitParts {
	if condition {
		return parts
	}
	return 0
}

func gitOnlyLists(g *effect.Git) bool {
	switch g.Verb {
	case "stash list", "stash show", "worktree list", "reflog", "reflog show", "remote":
		return true
	case effect.GitBranch, effect.GitTag:
		return len(g.Args.Operands) == 0 || g.Args.Has("-l", "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at")
	case effect.GitClean, effect.GitRemove, effect.GitPush, effect.GitAdd, "mv":
		return g.Args.Has("-n", "--dry-run")
	default:
		return false
	}
}

// describeGit fills in what a command changes, and reports whether its verb says all that it does.
func (c call) describeGit(g *effect.Git) bool {
	const files, refs, stash = effect.GitFiles, effect.GitRefs, effect.GitStash
	args := g.Args
	switch family, _, _ := strings.Cut(string(g.Verb), " "); g.Verb {
	case effect.GitReset:
		g.Changes = files | refs
		return args.Has("--hard")
	case effect.GitCheckout, effect.GitSwitch:
		return c.checkout(g)
	case effect.GitRestore:
		g.Changes = files
		if args.Has("-S", "--staged") && !args.Has("-W", "--worktree") {
			return false
		}
		c.mayChange(effect.Replace, args.Operands...)
	case effect.GitRemove:
		g.Changes = files
		if args.Has("--cached") {
			return false
		}
		c.mayChange(effect.RemoveTree, args.Operands...)
	case effect.GitClean:
		c.mayChange(effect.Replace, args.Operands...)
	case effect.GitBranch, effect.GitTag, effect.GitUpdateRef:
		g.Changes, g.Overwrites = refs, g.Verb == effect.GitBranch && c.overwritesBranch(g)
		if g.Verb == effect.GitBranch && args.Has("-m", "-M", "--move") && len(args.Operands) == 1 { // It renames the current branch.
			c.Selects.Branch = args.Operands[0].Text
		}
	case effect.GitPush:
		c.push(g)
	case "reflog delete":
		if len(args.Operands) == 0 || !strings.Contains(args.Operands[0].Text, "stash@") || args.Has("-n", "--dry-run") {
			return false
		}
		g.Verb, g.Changes = effect.GitDropStash, stash
	case effect.GitDropStash, effect.GitClearStash:
		g.Changes = stash
	case effect.GitRemoveWorktree:
	default:
		c.describeOtherGit(g, family)
		return false
	}
	return true
}

func (c call) describeOtherGit(g *effect.Git, family string) {
	switch args := g.Args; family {
	case "mv":
		g.Changes = effect.GitFiles
		t := c.transfer(effect.Move, args.Operands)
		t.reach.Keeps = !args.Has("-f", "--force")
		t.record()
	case "apply", "am":
		g.Changes = effect.GitFiles
		if !args.Has("--check", "--stat", "--numstat", "--summary", "--cached") || args.Has("--apply") {
			c.patches("", args.Operands)
		}
	case "stash":
		g.Changes = effect.GitFiles | effect.GitStash
		c.mayChange(effect.Replace, c.operandsAfter(1)...)
	case "add", "update-index", "sparse-checkout":
		g.Changes = effect.GitFiles
	case "symbolic-ref":
		if len(args.Operands) >= 2 && args.Operands[len(args.Operands)-2].Is("HEAD") {
			g.Changes, c.Selects.Branch = effect.GitFiles|effect.GitRefs, strings.TrimPrefix(args.Operands[len(args.Operands)-1].Text, git.Heads)
		}
	case "fetch", "remote":
		g.Changes = effect.GitRemotes
	case "pull":
		g.Changes = effect.GitRefs | effect.GitRemotes
	case string(effect.GitAbort), "commit", "merge", "rebase", "cherry-pick", "revert", "filter-branch", "filter-repo":
		g.Changes = effect.GitFiles | effect.GitRefs
		if n := len(args.Operands); family == "rebase" && (n == 2 || n == 1 && args.Has("--root")) { // It first switches to that branch.
			c.Selects.Branch = args.Operands[n-1].Text
		}
	}
}

// checkout describes "git checkout" and "git switch".
func (c call) checkout(g *effect.Git) bool {
	args := g.Args
	g.Changes, g.Paths = effect.GitFiles, g.Verb == effect.GitCheckout && c.checksOutPaths(g)
	if g.Paths {
		c.mayChange(effect.Replace, args.Operands...)
	} else {
		g.Overwrites = c.overwritesBranch(g)
		created, _ := args.Value("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")
		name := c.nameAfter(string(g.Verb))
		if args.Has("-t", "--track") { // The new branch is named as the remote's is.
			_, name, _ = strings.Cut(name, "/")
		}
		g.Changes, c.Selects.Branch = effect.GitFiles|effect.GitRefs, cmp.Or(created.Text, name)
	}
	return !args.Has("-p", "--patch")
}

// checksOutPaths tells a checkout of files from one of a branch.
func (c call) checksOutPaths(g *effect.Git) bool {
	args := g.Args
	switch {
	case args.Has("--pathspec-from-file"):
		return true
	case args.Dashes >= 0:
		return len(args.Operands) > args.Dashes
	case len(args.Operands) != 1:
		return len(args.Operands) > 1
	case args.Has("-d", "--detach", "-t", "--track", "-b", "-B"):
		return false
	case args.Has("--ours", "--theirs", "-2", "-3"):
		return true
	}
	return c.isPath(args.Operands[0], g.At)
}

// isPath reports whether the only operand of "git checkout" is a path. Git prefers a branch or tag of that name.
func (c call) isPath(word shell.Word, at git.Location) bool {
	if feed := word.Feed(); feed != nil {
		return listsFiles(feed.From)
	}
	name := word.Text
	switch {
	case !word.Known():
		return false
	case word.Glob != "", strings.ContainsAny(name, "*?[ ") && !strings.Contains(name, "{"), strings.HasSuffix(name, "/"),
		strings.IndexAny(name, "./:") == 0 && !strings.HasPrefix(name, "..."):
		return true // No ref can have such a name.
	}
	if _, err := os.Lstat(c.Command.Path(word)); err != nil && !hasFileExtension(name) {
		return false
	}
	return !c.namesRef(at, name)
}

// hasFileExtension tells "src/app.ts" from "v1.2" and "release/2.x", for a
// command that may be meant for another checkout than this one.
func hasFileExtension(name string) bool {
	const longest = len(".swift")
	ext := path.Ext(name)
	return len(ext) > 1 && len(ext) <= longest && ext != ".x" && !strings.Contains(name, "..") &&
		strings.Trim(ext, ".abcdefghijklmnopqrstuvwxyz") == ""
}

// listsFiles reports whether a pipeline starts by printing file names.
func listsFiles(command *shell.Command) bool {
	for command.Stdin.From != nil {
		command = command.Stdin.From
	}
	if command = argv.Peel(command); command.Program() == "git" {
		return hasField("diff ls-files status", argv.Git(command).Subcommand())
	}
	return command.Program() == "find"
}
