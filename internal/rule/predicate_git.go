package rule

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/shell"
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

// prunesByConfig holds when "git -c" has unreachable objects expire at once.
func prunesByConfig(m Match) bool {
	for name, setting := range m.Step.Command.Env.All() {
		if name == argv.GitSettings && matchesWord("gc.pruneExpire=now|gc.pruneExpire=all", setting.Text, true) {
			return true
		}
	}
	return false
}

// takesSide holds for a checkout of one side of a conflict, while there is one.
func takesSide(m Match) bool {
	if m.Step.Git == nil || !m.Args.Has("--ours", "--theirs", "-2", "-3") {
		return false
	}
	_, stopped := m.Step.Git.At.StoppedAt()
	return stopped
}
