package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/effect"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/paths"
)

// reach adds the team policies that a line reaches to the configuration, and marks the targets that are listed as precious.
func (g *Guard) reach(view disk.View, a *Assessment) {
	known := len(g.Config.Errors)
	g.Config = g.Config.Reaching(view.Paths, dirsBeside(g.Host.Dir, a.Plan)...)
	if mistakes := g.Config.Errors[known:]; len(mistakes) > 0 {
		a.Mistakes = append(a.Mistakes, mistakes[0])
		a.Notes = append(a.Notes, fmt.Sprintf("A team policy could not be read in full (%v).", mistakes[0]))
	}
	listed := g.Config.Settings.Precious
	if len(listed) == 0 {
		return
	}
	resolved := sync.OnceValue(func() paths.Patterns { return listed.Resolved(view.Paths) })
	var folder paths.Folder
	var last string // The operands of a glob share their folder.
	for _, step := range a.Plan.Steps {
		for i, file := range step.Files {
			if file.Real == "" || paths.IsStream(file.Real) {
				continue
			}
			dir, name := path.Split(file.Real)
			if dir != last {
				last, folder = dir, resolved().In(dir)
			}
			step.Files[i].Listed = folder.Has(name)
		}
	}
}

// noteListed says which file makes a target of the findings precious, if any does.
func (a *Assessment) noteListed(listed paths.Patterns) {
	for _, finding := range a.Findings {
		for _, match := range finding.Matches {
			if at := slices.IndexFunc(match.Files, func(file effect.File) bool { return file.Listed }); at >= 0 {
				pattern, _ := listed.Resolved(a.View.Paths).Find(match.Files[at].Real)
				a.Notes = append(a.Notes, fmt.Sprintf("%s is listed as precious by %s.", match.Files[at].Target.Text, pattern.Place))
				return
			}
		}
	}
}

// dirsBeside lists the directories other than start that the line is known to
// work in, or to change files in, each once.
func dirsBeside(start string, plan effect.Plan) []string {
	var dirs []string
	seen := map[string]bool{"": true, start: true, start + "/": true}
	add := func(dir string) {
		if !seen[dir] {
			seen[dir], dirs = true, append(dirs, dir)
		}
	}
	for i, step := range plan.Steps {
		cmd := step.Command
		add(cmd.Dir)
		for _, file := range step.Files {
			foldersOf(file, add)
		}
		// Looking through a long environment for every step would take quadratic time.
		sameAsBefore := func(s *effect.Step) bool {
			return s.Command.Program() == "git" && s.Command.Env == cmd.Env && s.Command.Dir == cmd.Dir
		}
		if cmd.Program() != "git" || slices.ContainsFunc(plan.Steps[max(i-1, 0):i], sameAsBefore) {
			continue
		}
		for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE"} {
			if dir, set := cmd.Env.Lookup(name); set {
				add(cmd.Path(dir))
			}
		}
	}
	return dirs
}

// foldersOf gives add the folders that hold the targets of an operation.
func foldersOf(file effect.File, add func(string)) {
	if file.Scratch || paths.IsStream(file.Real) {
		return
	}
	for _, target := range [...]string{file.Path, file.Real} {
		// The folder that holds a target, not the target: a policy cannot forbid removing its own repository.
		dir, _ := path.Split(strings.TrimRight(target, "/"))
		add(dir)
	}
	search, from, _ := file.Finder()
	for _, root := range search.Roots {
		add(from.Path(root))
	}
}
