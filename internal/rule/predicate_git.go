package rule

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/git"
)

// namesWholeTree holds when a pathspec stands for every file, from here down
// or from the top of the repository.
func namesWholeTree(m Match) bool {
	return slices.ContainsFunc(m.Args.Operands, func(word shell.Word) bool {
		text := strings.TrimPrefix(strings.TrimPrefix(cmp.Or(word.Glob, word.Text), ":(top)"), ":/")
		clean := path.Clean(text)
		return word.Text != "" && (clean == "." || clean == "*")
	})
}

// overwritesBranch holds when a command repoints a branch that may exist:
// "checkout -B", "switch -C", and "branch" with -f, -M or -C.
func overwritesBranch(m Match) bool {
	if m.Step.Git == nil {
		return false
	}
	at := m.Step.Git.At
	name, source, forced := forcedBranch(m)
	switch {
	case !forced:
		return false
	case !name.Known():
		return true
	}
	staysPut := source == name.Text || source == "" && name.Text == at.Branch()
	return at != git.Location{} && !staysPut && at.HasRef(git.Heads+name.Text)
}

// forcedBranch returns the branch that a command sets by force, and what it
// is set to, or "" for HEAD.
func forcedBranch(m Match) (name shell.Word, source string, forced bool) {
	operands := m.Args.Operands
	if m.Step.Git.Verb != effect.GitBranch {
		name, forced = m.Args.Value("-B", "-C", "--force-create")
		return name, shell.Join(operands, " ").Text, forced
	}
	if len(operands) == 0 || m.Args.Has("-d", "-D", "--delete") || !m.Args.Has("-f", "--force", "-M", "-C") {
		return name, "", false
	}
	if last := len(operands) - 1; m.Args.Has("-m", "-M", "--move", "-c", "-C", "--copy") {
		return operands[last], shell.Join(operands[:last], " ").Text, true
	}
	return operands[0], shell.Join(operands[1:], " ").Text, true
}

// prunesByConfig holds when "git -c" has unreachable objects expire at once.
func prunesByConfig(m Match) bool {
	for name, setting := range m.Step.Command.Env.All() {
		if name == argv.GitSettings && matchesWord("gc.pruneExpire=now|gc.pruneExpire=all", setting.Text, true) {
			return true
		}
	}
	return false
}
