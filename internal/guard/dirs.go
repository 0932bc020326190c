package guard

// dirsBeside lists the directories other than start that the line's commands
// are known to work in, each once.
func (r *reading) dirsBeside(start string) []string {
	var dirs []string
	seen := map[string]bool{"": true, start: true}
	add := func(dir string) {
		if !seen[dir] {
			seen[dir], dirs = true, append(dirs, dir)
		}
	}
	for _, step := range r.steps {
		add(step.Command.Dir)
		if step.Command.Program() != "git" {
			continue
		}
		for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE"} {
			if dir, set := step.Command.Env.Lookup(name); set {
				add(step.Command.Path(dir))
			}
		}
	}
	return dirs
}
