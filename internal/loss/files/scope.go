package files

import (
	"path"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/find"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
)

// scope is Machine if any operation is aimed at the root, a home or a system
// folder, Resource if there is only one and it is aimed at one file, and
// otherwise Project.
func scope(job loss.Job) loss.Scope {
	job = withAllOperands(job)
	j := judge{resolver: resolver{}}
	j.homes = newOrigin(job.Host, j.resolver).homes
	var first effect.Op
	several := false
	for _, target := range job.Targets {
		for _, op := range target.Ops {
			if j.wide(op) {
				return loss.Machine
			}
			if first.Command == nil {
				first = op
			}
			several = several || op.Path != first.Path || op.Target.Text != first.Target.Text
		}
	}
	if first.Command != nil && !several && single(first) {
		return loss.Resource
	}
	return loss.Project
}

// single reports whether an operation can touch only one file.
func single(op effect.Op) bool {
	if op.Target.Glob != "" || op.Target.Feed() != nil {
		return false
	}
	a := actOf(op)
	if op.Path == "" {
		return !a.tree && op.Act != effect.RemoveFolder
	}
	kind := kindAt(op.Path)
	if a.named == enterTarget && kindAt(op.Path+"/") == folder {
		kind = folder
	}
	return kind == file || kind == absent && !a.tree && op.Act != effect.RemoveFolder
}

type judge struct {
	resolver resolver
	homes    []string
}

// wide reports whether an operation is aimed at a vital folder, or all that is in one.
func (j judge) wide(op effect.Op) bool {
	if feed := op.Target.Feed(); feed != nil && op.Target.Glob == "" {
		from := argv.Peel(feed.From)
		lister, _ := find.Read(from)
		return slices.ContainsFunc(lister.Roots, func(start shell.Word) bool {
			return j.vital(from, start) || j.sweeps(from, start)
		})
	}
	return j.sweeps(op.Command, op.Target) || j.vital(op.Command, op.Target)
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
	at := j.resolver.locate(spelled)
	for _, candidate := range []string{path.Clean(spelled), at.resolved} {
		holdsHome := func(home string) bool { _, ok := below(home, []string{candidate}); return ok }
		if (vitalFolder(candidate) || slices.ContainsFunc(j.homes, holdsHome)) && kindAt(spelled) != file {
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
	top, rest, _ := strings.Cut(strings.TrimPrefix(dir, "/private/"), "/")
	if top == "" {
		top, rest, _ = strings.Cut(rest, "/")
	}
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
