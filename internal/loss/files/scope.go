package files

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/paths"
)

// scope is Machine if any operation is aimed at the root, a home or a system
// folder, Resource if there is only one and it is aimed at one file, and
// otherwise Project.
func scope(view disk.View, subject *loss.Subject) loss.Scope {
	if !slices.Contains([]string{"delete", "delete-any", "delete-folder", "discard", "empty", "overwrite", "mirror", "chmod"}, subject.Probe) {
		return 0
	}
	j := judge{view.Paths, newOrigin(view).homes}
	var first effect.File
	several := false
	for _, target := range subject.Targets {
		// A rule matches only the glob in "rm *.log notes.txt", but notes.txt goes too.
		for _, file := range target.Step.Files {
			if file.Scratch || !slices.ContainsFunc(target.Files, func(matched effect.File) bool { return matched.Act == file.Act }) {
				continue
			}
			if j.wide(file) {
				return loss.Machine
			}
			if first.Command == nil {
				first = file
			}
			several = several || file.Path != first.Path || file.Target.Text != first.Target.Text
		}
	}
	if first.Command != nil && !several && single(first) {
		return loss.Resource
	}
	return loss.Project
}

// single reports whether an operation can touch only one file.
func single(file effect.File) bool {
	if file.Target.Glob != "" || file.Target.Feed() != nil {
		return false
	}
	kind := kindAt(file.Real)
	return kind == loss.File || kind == loss.Absent && !file.Reach.Tree && file.Act != effect.RemoveFolder
}

type judge struct {
	resolver *paths.Resolver
	homes    []string
}

// wide reports whether an operation is aimed at a vital folder, or all that is in one.
func (j judge) wide(file effect.File) bool {
	if search, from, _ := file.Finder(); from != nil && file.Target.Glob == "" {
		return slices.ContainsFunc(search.Roots, func(root shell.Word) bool { return j.vital(from, root) || j.sweeps(from, root) })
	}
	return j.sweeps(file.Command, file.Target) || j.vital(file.Command, file.Target)
}

// sweeps reports whether a word is a glob for everything in a vital folder. In
// a command that runs elsewhere, the glob is still in the text.
func (j judge) sweeps(command *shell.Command, word shell.Word) bool {
	glob := word.Glob
	if glob == "" && command.Path(word) == "" {
		glob = word.Text
	}
	dir, name := path.Split(strings.TrimRight(glob, "/"))
	return slices.Contains([]string{"*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*"}, name) &&
		j.vital(command, shell.Literal(dir+"."))
}

func (j judge) vital(command *shell.Command, word shell.Word) bool {
	spelled := command.Path(word)
	if spelled == "" {
		return vitalFolder(path.Clean(word.Text))
	}
	for _, candidate := range []string{path.Clean(spelled), j.resolver.Locate(spelled).Path} {
		holdsHome := func(home string) bool { return paths.Within(home, candidate) }
		if (vitalFolder(candidate) || slices.ContainsFunc(j.homes, holdsHome)) && kindAt(spelled) != loss.File {
			return true
		}
	}
	return false
}

// vitalFolder goes by a clean path alone. Another machine's home is "~".
func vitalFolder(dir string) bool {
	if !path.IsAbs(dir) {
		return dir == "$HOME" || dir == "${HOME}" || strings.HasPrefix(dir, "~") && !strings.Contains(dir, "/")
	}
	top, rest, _ := strings.Cut(paths.WithoutPrivate(dir)[1:], "/")
	switch top {
	case "", "bin", "boot", "dev", "etc", "lib", "lib32", "lib64", "libx32", "proc", "sbin", "sys", "System":
		return true
	case "home", "Users", "var", "Library":
		return !strings.Contains(rest, "/")
	case "usr":
		return !strings.HasPrefix(rest, "src/") && strings.Count(rest, "/") <= 1
	case "root", "opt", "srv", "mnt", "media", "run", "snap", "nix", "tmp", "private", "Applications", "Volumes":
		return rest == ""
	}
	return false
}
