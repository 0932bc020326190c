package guard

import (
	"context"
	"fmt"
	"path"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
)

// adoptPolicies returns the guard with the team policies of the directories
// that the line moves to, and the line as their rules read it.
func (g Guard) adoptPolicies(ctx context.Context, request Request, line *reading) (Guard, *reading, error) {
	before := g.Config
	g.Config = before.Reaching(line.dirsBeside(g.Host.Dir)...)
	if len(g.Config.Custom) > len(before.Custom) {
		var err error
		if line, err = g.read(ctx, request, rule.NewCatalogue(g.Config.Custom), asWritten); err != nil {
			return g, nil, err
		}
	}
	if mistakes := g.Config.Errors[len(before.Errors):]; len(mistakes) > 0 {
		line.notes = append(line.notes, fmt.Sprintf("Only the sound parts of a team policy were applied (%v).", mistakes[0]))
	}
	return g, line, nil
}

// dirsBeside lists the directories other than start that the line's commands
// are known to work in, or to put files at risk in, each once.
func (r *reading) dirsBeside(start string) []string {
	var dirs []string
	seen := map[string]bool{"": true, start: true}
	add := func(dir string) {
		if !seen[dir] {
			seen[dir], dirs = true, append(dirs, dir)
		}
	}
	var previous *shell.Command
	for _, step := range r.steps {
		cmd := step.Command
		add(cmd.Dir)
		if cmd.Program() != "git" || previous != nil && cmd.Env == previous.Env && cmd.Dir == previous.Dir {
			continue
		}
		previous = cmd
		for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE"} {
			if dir, set := cmd.Env.Lookup(name); set {
				add(cmd.Path(dir))
			}
		}
	}
	// The folder that holds a target, not the target: a policy cannot forbid removing its own repository.
	for _, match := range r.matches {
		for _, op := range match.Ops {
			dir, _ := path.Split(strings.TrimRight(op.Path, "/"))
			add(dir)
		}
	}
	return dirs
}
