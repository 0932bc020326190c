package repo

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/paths"
)

// call is a git command whose repository and words are all known. Its own
// Branch, Refs and Resolve take the earlier commands into account.
type call struct {
	*git.Snapshot
	*state
	tally *loss.Tally
	entry *loss.Entry
	args  argv.Args
	// dir is where it runs, without links.
	dir   string
	files *fileChanges
	// counted holds what earlier commands with the same verb have counted.
	counted map[string]bool
	// committed is set when the line has just committed all the edits that it would discard.
	committed bool
	// stashed is set when it runs only if a stash of all edits has succeeded.
	stashed bool
}

// open returns the call for an entry's step.
func (s *simulation) open(ctx context.Context, entry *loss.Entry) (call, error) {
	g, command := entry.Step.Git, entry.Step.Command
	redirected := git.IsRedirected(s.tally.Host.Env)
	if s.calls++; s.calls > maxCalls || ctx.Err() != nil || redirected || g.At == (git.Location{}) || g.At.Root == "" && g.Changes&effect.GitFiles != 0 ||
		!predictable(entry.Step) || !staysAt(s.tally.Paths, command, g.At) {
		return call{}, loss.ErrUnmeasurable
	}
	snapshot, err := s.tally.Snapshot(g.At)
	if err != nil {
		return call{}, err
	}
	state := s.stateOf(g.At)
	if state.repo == nil {
		state.repo, state.checkedOut = snapshot.Repo, s.tally.Git.CheckedOut(ctx, snapshot.Repo)
	}
	if s.counted[g.Verb] == nil {
		s.counted[g.Verb] = map[string]bool{}
	}
	c := call{snapshot, state, s.tally, entry, g.Args, s.tally.Paths.Follow(command.Dir).Path, newFileChanges(), s.counted[g.Verb], false, false}
	c.committed = c.isCommitted()
	c.stashed = c.stashedBy != nil && c.stashedBy.Git.At == c.Location && command.Requires(c.stashedBy.Command)
	return c, nil
}

// predictable reports whether a command will do what its words say.
func predictable(step *effect.Step) bool {
	for name, value := range step.Command.Env.All() {
		if changesAnswer(name, value) {
			return false
		}
	}
	return !slices.ContainsFunc(step.Git.Args.Operands, func(word shell.Word) bool { return !word.Known() })
}

// staysAt reports whether --git-dir and --work-tree, if given, name the
// repository that git would have found anyway.
func staysAt(resolver *paths.Resolver, command *shell.Command, at git.Location) bool {
	leadsTo := func(word shell.Word, want string) bool {
		return resolver.Follow(command.Path(word)).Path == want
	}
	gitDir, hasGitDir := command.Env.Lookup("GIT_DIR")
	workTree, hasWorkTree := command.Env.Lookup("GIT_WORK_TREE")
	if !hasWorkTree {
		workTree = shell.Literal(".") // What git assumes when it is told only the git folder.
	}
	return !hasGitDir && !hasWorkTree || leadsTo(workTree, at.Root) && (!hasGitDir || leadsTo(gitDir, at.GitDir))
}

// changesAnswer reports whether a variable that the line sets could change
// what git does to files and refs. Such settings are never passed on to git.
func changesAnswer(name string, value shell.Word) bool {
	switch name {
	case "HOME", "XDG_CONFIG_HOME":
		return true
	case "GIT_DIR", "GIT_WORK_TREE":
		return false // See staysAt.
	case argv.GitSettings:
		return !value.Known() || !strings.HasPrefix(value.Text, "alias.") && slices.ContainsFunc(strings.Fields(value.Text), func(setting string) bool {
			return !startsWithAny(strings.ToLower(strings.Trim(setting, "'")),
				"color.", "advice.", "user.", "pager.", "http.", "credential.", "gc.", "core.pager=", "core.quotepath=")
		})
	}
	return strings.HasPrefix(name, "GIT_") && !startsWithAny(name[len("GIT_"):],
		"AUTHOR_", "COMMITTER_", "EDITOR", "PAGER", "SSH", "SSL_", "ASKPASS", "TERMINAL_PROMPT", "TRACE")
}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// operands returns the words that are not flags.
func (c call) operands() []string { return shell.Texts(c.args.Operands) }

// value returns the last value given to a flag, or "". It must be known.
func (c call) value(names ...string) (string, error) {
	value, _ := c.args.Value(names...)
	if !value.Known() {
		return "", loss.ErrUnmeasurable
	}
	return value.Text, nil
}

func (c call) pathspec(patterns []string) git.Pathspec {
	if c.changedIndex && len(patterns) > 0 { // Git refuses if one of them no longer matches.
		c.entry.Unknown |= loss.MayBeLess
	}
	return git.Pathspec{Dir: c.dir, Patterns: patterns}
}

// commit returns the commit that a revision must name.
func (c call) commit(ctx context.Context, revision string) (git.ID, error) {
	return c.object(ctx, revision, "commit")
}

// object returns the commit or tree that a revision must name.
func (c call) object(ctx context.Context, revision, kind string) (git.ID, error) {
	if revision == "-" {
		revision = "@{-1}"
	}
	id, err := c.Resolve(ctx, revision+"^{"+kind+"}")
	if err == nil && id == "" {
		err = loss.ErrUnmeasurable
	}
	return id, err
}
