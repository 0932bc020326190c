package rule

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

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

// checksOutPaths holds for a "git checkout" of files, as opposed to a branch.
func checksOutPaths(m Match) bool {
	operands := m.Args.Operands
	switch {
	case m.Args.Has("--pathspec-from-file"):
		return true
	case m.Args.Dashes >= 0:
		return len(operands) > m.Args.Dashes
	case len(operands) != 1:
		return len(operands) > 1
	case m.Args.Has("-d", "--detach", "-t", "--track"):
		return false
	case m.Args.Has("--ours", "--theirs", "-2", "-3"):
		return true
	}
	return isPathOperand(m.Command, operands[0])
}

// isPathOperand reports whether the only operand of "git checkout" is a path.
// Git prefers a branch or tag of that name.
func isPathOperand(command *shell.Command, word shell.Word) bool {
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
	if _, err := os.Lstat(command.Path(word)); err != nil && !hasFileExtension(name) {
		return false
	}
	at, found := git.Find(command.Dir)
	return !found || !slices.ContainsFunc([]string{git.Heads, git.Tags, git.Remotes, git.Remotes + "origin/"},
		func(prefix string) bool { return at.HasRef(prefix + name) })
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
	if command.Program() == "git" {
		return slices.ContainsFunc(command.Args(), func(word shell.Word) bool {
			return word.Is("diff") || word.Is("ls-files") || word.Is("status")
		})
	}
	return command.Program() == "find"
}

// overwritesBranch holds when a command repoints a branch that may exist:
// "checkout -B", "switch -C", and "branch" with -f, -M or -C.
func overwritesBranch(m Match) bool {
	at, found := git.Find(m.Command.Dir)
	name, source, forced := forcedBranch(m)
	switch {
	case !forced:
		return false
	case !name.Known():
		return true
	}
	staysPut := source == name.Text || source == "" && name.Text == at.Branch()
	return found && !staysPut && at.HasRef(git.Heads+name.Text)
}

// forcedBranch returns the branch that a command sets by force, and what it
// is set to, or "" for HEAD.
func forcedBranch(m Match) (name shell.Word, source string, forced bool) {
	operands := m.Args.Operands
	if !m.Command.Args()[0].Is("branch") {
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
	for name, setting := range m.Command.Env.All() {
		if name == argv.GitSettings && matchesWord("gc.pruneExpire=now|gc.pruneExpire=all", setting.Text, true) {
			return true
		}
	}
	return false
}
