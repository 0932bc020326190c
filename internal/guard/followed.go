package guard

import (
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
	"shellfirm/internal/sys/paths"
)

// withoutUnsure narrows the matches in followed files to those that may count. Build scripts are full
// of what cannot be known, so there a match needs a loss that measuring establishes, or
// must be a literal command against a remote, a database or a service.
func withoutUnsure(matches []rule.Match) []rule.Match {
	var kept []rule.Match
	for _, m := range matches {
		cmd := m.Step.Command
		switch {
		case !cmd.Source.Followed():
		case m.Rule.Severity < rule.High, cmd.Doubtful, cmd.Supposed:
			continue
		case mirrorsLocally(m.Step):
			m.Files, m.IfLost = m.Step.Files, true
		case actsOnLocalFiles(m):
			files := slices.DeleteFunc(slices.Clone(m.Files), func(file effect.File) bool { return file.Path == "" && file.Target.Feed() == nil })
			if len(files) == 0 && len(m.Files) > 0 {
				continue
			}
			m.Files, m.IfLost = files, true
		case !isLiteral(m):
			continue
		}
		kept = append(kept, m)
	}
	return kept
}

// actsOnLocalFiles reports whether a match is about this machine's files or repositories. A container's are as good as a build's own.
func actsOnLocalFiles(m rule.Match) bool {
	switch elsewhere := m.Step.Command.Elsewhere; {
	case m.Step.Git != nil:
		return m.Step.Git.Verb != effect.GitPush
	case len(m.Files) > 0 && elsewhere != "":
		return slices.Contains([]string{"docker", "podman", "nerdctl", "docker-compose", "chroot"}, elsewhere)
	case len(m.Files) > 0:
		return !slices.ContainsFunc(m.Files, func(file effect.File) bool { return paths.Within(file.Real, "/dev") })
	}
	return m.Rule.Group == "fs" && m.Rule.Severity < rule.Critical
}

func mirrorsLocally(step *effect.Step) bool {
	return slices.ContainsFunc(step.Files, func(file effect.File) bool { return file.Reach.Mirrors && !strings.Contains(file.Target.Text, ":") })
}

// isLiteral reports whether a match spells out what it is aimed at. Where it is aimed, such as a database's address, may be unknown.
func isLiteral(m rule.Match) bool {
	isUnknown := func(word shell.Word) bool { return !word.Known() }
	switch {
	case m.Statement != nil:
		return true
	case len(m.Files) > 0:
		return !slices.ContainsFunc(m.Files, func(file effect.File) bool { return isUnknown(file.Target) })
	}
	return !slices.ContainsFunc(m.Args.Operands, isUnknown)
}
