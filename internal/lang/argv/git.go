package argv

import (
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
)

// GitSettings is the variable in which git passes on the settings of -c.
const GitSettings = "GIT_CONFIG_PARAMETERS"

// Git reads a peeled git command with the grammar of its subcommand, which is the first operand.
func Git(cmd *shell.Command) Args {
	grammar := Grammar{Abbreviated: true}
	if words := cmd.Args(); len(words) > 0 {
		grammar.Valued = list(strings.Join(gitValued.all(words[0].Text), " "))
	}
	return grammar.Parse(cmd.Args())
}

// gitValued lists the flags of each subcommand that take a value.
var gitValued = table[string]{
	{"checkout", "-b -B --orphan --conflict --pathspec-from-file"},
	{"switch", "-c -C --create --force-create --orphan --conflict"},
	{"restore", "-s --source --conflict --pathspec-from-file"},
	{"clean", "-e --exclude"},
	{"stash update-ref", "-m --message"},
	{"tag", "-m --message -F --file -u --local-user --cleanup --sort --format"},
	{"branch", "-u --set-upstream-to --sort --format"},
	{"commit", "-m --message -F -C -c -t"},
	{"push", "-o --push-option --repo --receive-pack --exec --recurse-submodules"},
	{"clone", "-b --branch -o --origin -c --config -j --jobs --depth --filter --reference --template --separate-git-dir"},
	{"init", "-b --initial-branch --template --separate-git-dir"},
	{"worktree", "-b -B --reason"},
	{"rebase", "-x --exec --onto -s --strategy -X --strategy-option"},
	{"filter-branch", "-d --setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter " +
		"--commit-filter --tag-name-filter --subdirectory-filter --original --state-branch"},
}

// peelGit takes off git's global options, which say where a subcommand acts.
// They become the directory and the variables that git itself makes of them.
func peelGit(cmd *shell.Command) *shell.Command {
	args := inOrder("-C -c --git-dir --work-tree --namespace --config-env --attr-source").Parse(cmd.Args())
	if len(args.Flags) == 0 || args.Has("--help", "-h", "--version", "-v") {
		return nil
	}
	inner := *cmd
	inner.Words = slices.Concat(cmd.Words[:1], args.Operands)
	for _, flag := range args.Flags {
		value, _ := flag.PossibleValue()
		switch flag.Name {
		case "-C":
			if !value.Is("") {
				inner.Dir = inner.Path(value)
			}
		case "-c", "--config-env":
			inner.Env = inner.Env.With(GitSettings, value)
		case "--git-dir", "--work-tree", "--namespace", "--attr-source", "--bare",
			"--literal-pathspecs", "--glob-pathspecs", "--noglob-pathspecs", "--icase-pathspecs":
			name := strings.ReplaceAll(strings.TrimPrefix(flag.Name[len("--"):], "git-"), "-", "_")
			inner.Env = inner.Env.With("GIT_"+strings.ToUpper(name), value)
		}
	}
	return &inner
}

func gitPayload(cmd *shell.Command) []Payload {
	args := inOrder("--config").Parse(cmd.Args())
	if len(args.Operands) == 0 {
		return nil
	}
	switch verb, rest := args.Operands[0].Text, args.resume(1); {
	case verb == "rebase":
		return scripts(somewhere(cmd), Git(cmd).Values("-x", "--exec")...)
	case verb == "bisect" && rest.startsWith("run"):
		return repeated(cmd, rest.Operands[1:])
	case verb == "submodule" && rest.startsWith("foreach"):
		return joined(somewhere(cmd), rest.resume(1).Operands)
	case verb == "for-each-repo":
		return command(somewhere(cmd), slices.Concat(cmd.Words[:1], rest.Operands))
	}
	return aliasPayload(cmd, args.Operands[0].Text, args.Operands[1:])
}

// GitAlias returns the text of an alias that the command's own settings define. It is empty inside that alias.
func GitAlias(cmd *shell.Command, name string) (text shell.Word, defined bool) {
	for variable, setting := range cmd.Env.All() {
		if key, text, _ := setting.Cut("="); variable == GitSettings && strings.EqualFold(key.Text, "alias."+name) {
			return text, true
		}
	}
	return shell.Word{}, false
}

// aliasPayload returns what an alias runs.
func aliasPayload(cmd *shell.Command, name string, args []shell.Word) []Payload {
	text, _ := GitAlias(cmd, name)
	if text.Is("") {
		return nil
	}
	inner := *cmd
	inner.Env = cmd.Env.With(GitSettings, shell.Literal("alias."+name)) // An alias is not followed into itself.
	if !strings.HasPrefix(text.Text, "!") {
		return withArguments(&inner, shell.Join([]shell.Word{shell.Literal("git"), text}, " "), args)
	}
	return withArguments(somewhere(&inner), text.Slice(1, len(text.Text)), args) // It runs at the top of the repository.
}
