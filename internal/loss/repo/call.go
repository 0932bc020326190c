package repo

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
)

// maxCalls bounds the commands of one job. Each is compared with those before
// it and may start git, so more would only wait for the deadline.
const maxCalls = 200

// call is a git command whose repository and words are all known.
type call struct {
	*git.Snapshot
	args argv.Args
	// dir is where it runs, without links.
	dir string
	// first is set when nothing runs before it on the line.
	first bool
}

// calls opens the repository of each of a job's commands, each only once.
func calls(ctx context.Context, job loss.Job) ([]call, error) {
	if len(job.Targets) > maxCalls {
		return nil, loss.ErrUnmeasurable
	}
	for _, pair := range job.Host.Env {
		if name, value, _ := strings.Cut(pair, "="); value != "" && git.Redirects(name) {
			return nil, loss.ErrUnmeasurable
		}
	}
	var all []call
	snapshots := map[git.Location]*git.Snapshot{}
	for _, target := range job.Targets {
		dir, err := filepath.EvalSymlinks(target.Command.Dir)
		at, found := git.Find(dir)
		if err != nil || ctx.Err() != nil || !found || !predictable(target, at) || outdated(job, target, at) {
			return nil, loss.ErrUnmeasurable
		}
		if snapshots[at] == nil {
			repo, err := git.Open(ctx, job.Host, at)
			if err != nil {
				return nil, err
			}
			snapshots[at] = repo.Snapshot(ctx)
		}
		all = append(all, call{snapshots[at], target.Args, dir, len(target.Earlier) == 0})
	}
	return all, nil
}

// byRepository groups the calls by the repository whose refs they share.
func byRepository(ctx context.Context, job loss.Job) ([][]call, error) {
	all, err := calls(ctx, job)
	var groups [][]call
	for _, c := range all {
		at := slices.IndexFunc(groups, func(group []call) bool { return group[0].CommonDir == c.CommonDir })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], c)
	}
	return groups, err
}

// predictable reports whether a command will do what its words say.
func predictable(target loss.Target, at git.Location) bool {
	for name, value := range target.Command.Env.All() {
		if changesAnswer(name, value) {
			return false
		}
	}
	if !staysAt(target.Command, at) {
		return false
	}
	return !slices.ContainsFunc(target.Args.Operands, func(word shell.Word) bool { return !word.Known() })
}

// staysAt reports whether --git-dir and --work-tree, if given, name the
// repository that git would have found anyway.
func staysAt(command *shell.Command, at git.Location) bool {
	leadsTo := func(word shell.Word, want string) bool {
		got, err := filepath.EvalSymlinks(command.Path(word))
		return err == nil && got == want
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
		return !value.Known() || slices.ContainsFunc(strings.Fields(value.Text), func(setting string) bool {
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

// values returns what was given to a flag, all of which must be known.
func (c call) values(names ...string) ([]string, error) {
	values := c.args.Values(names...)
	if slices.ContainsFunc(values, func(word shell.Word) bool { return !word.Known() }) {
		return nil, loss.ErrUnmeasurable
	}
	return shell.Texts(values), nil
}

// value returns the last of [call.values], or "".
func (c call) value(names ...string) (string, error) {
	values, err := c.values(names...)
	if len(values) == 0 {
		return "", err
	}
	return values[len(values)-1], nil
}

func (c call) pathspec(patterns []string) git.Pathspec {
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

// orphans returns the commits that tips hold and that nothing will hold once
// the refs are as given.
func (c call) orphans(ctx context.Context, tips []git.ID, refs git.Refs) ([]git.Commit, error) {
	return c.Commits(ctx, tips, slices.Collect(maps.Values(refs)))
}
