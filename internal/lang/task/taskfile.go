package task

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

func taskfileNames() []string {
	return strings.Fields("Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml")
}

// taskfile is a Taskfile as one place includes it.
type taskfile struct {
	file, dir string
	document  node
	parent    *taskfile
	scope     templateScope
	env       *shell.Env
	included  map[string]*taskfile
}

type taskRun struct {
	*run
	root *taskfile
	// overrides are the NAME=value arguments.
	overrides map[string]string
	force     bool
	// active holds the tasks on the way to the present one, and done those that run only once.
	active, done map[node]bool
}

func (r *run) taskfile() {
	args := argv.Valued("-d --dir -t --taskfile -o --output -C --concurrency -I --interval --sort --timeout").Parse(r.cmd.Args())
	if args.Has(strings.Fields("-n --dry -l --list -a --list-all --summary --status -i --init -h --help --version --completion")...) {
		return
	}
	dir := r.dirFrom(args, "-d", "--dir")
	if args.Has("-g", "--global") {
		home, _ := r.lookupEnv("HOME")
		dir = resolve("", home)
	}
	var file, text string
	if name, ok := args.Value("-t", "--taskfile"); ok {
		file, text = r.taskfileAt(resolve(r.cmd.Dir, partial.Encode(name)))
	} else {
		file, text = r.nearest(dir, taskfileNames()...)
	}
	if text == "" {
		return
	}
	if !args.Has("-d", "--dir") || !args.Has("-t", "--taskfile") {
		dir = filepath.Dir(file)
	}
	words, overrides := encode(args.Operands), map[string]string{"CLI_ARGS": ""}
	if args.Dashes >= 0 {
		words, overrides["CLI_ARGS"] = words[:args.Dashes], shell.Quote(words[args.Dashes:]...)
	}
	var names []string
	for _, word := range words {
		if name, value, ok := strings.Cut(word, "="); ok {
			overrides[name] = value
		} else {
			names = append(names, word)
		}
	}
	if len(names) == 0 {
		names = []string{"default"}
	}
	t := r.newTaskRun(file, text, dir, overrides)
	t.force = args.Has("-f", "--force")
	for _, name := range names {
		t.call(t.root, name, nil, false)
	}
}

// taskfileAt reads a Taskfile that is named by its own path or by its folder.
func (r *run) taskfileAt(path string) (file, text string) {
	return r.first(path, append([]string{""}, taskfileNames()...)...)
}

func (r *run) newTaskRun(file, text, dir string, overrides map[string]string) *taskRun {
	t := &taskRun{run: r, overrides: overrides, active: map[node]bool{}, done: map[node]bool{}}
	t.root = &taskfile{file: file, dir: dir, document: parseYAML(text), scope: templateScope{run: r}, env: r.cmd.Env}
	for name, value := range overrides {
		t.root.scope.set(name, value)
	}
	t.root.scope.set("ROOT_DIR", orGap(dir, "ROOT_DIR"))
	t.root.scope.set("ROOT_TASKFILE", file)
	t.root.scope.set("USER_WORKING_DIR", orGap(r.cmd.Dir, "USER_WORKING_DIR"))
	t.root.scope.set("TASK_EXE", "task")
	for _, name := range []string{"CHECKSUM", "TIMESTAMP", "TASK_VERSION", "EXIT_CODE", "CLI_ARGS_LIST"} {
		t.root.scope.set(name, orGap("", name))
	}
	t.prepare(t.root)
	return t
}

func orGap(value, name string) string { return cmp.Or(value, partial.Gap("{{."+name+"}}")) }

// prepare works out the variables and the environment that a file gives to all of its tasks.
func (t *taskRun) prepare(f *taskfile) {
	f.included = map[string]*taskfile{}
	f.scope.set("TASKFILE", f.file)
	f.scope.set("TASKFILE_DIR", filepath.Dir(f.file))
	early := f.scope
	early.define(f.document.get("vars"), t.overrides) // The name of a .env file may use them.
	f.env = t.export(early, f.env, f.document, f.dir)
	for name, value := range f.env.All() {
		if _, ok := f.scope.vars.Lookup(name); !ok && t.budget.Spend(len(value.Text)) {
			f.scope.vars = f.scope.vars.With(name, value)
		}
	}
	f.scope.define(f.document.get("vars"), t.overrides)
}

// define sets the variables of a "vars" map in order, except for those that are fixed.
func (s *templateScope) define(vars node, fixed map[string]string) {
	for name, value := range vars.members() {
		if _, ok := fixed[name]; !ok {
			s.set(name, s.variable(name, value))
		}
	}
}

func (s templateScope) variable(name string, value node) string {
	switch {
	case value.is(yaml.ScalarNode) && value.yaml.Tag != "!!bool":
		return s.expand(value.text())
	case value.get("ref").exists():
		return s.expand("{{" + value.get("ref").text() + "}}")
	}
	return orGap("", name)
}

// export adds the "dotenv" and "env" of a file or a task. The command's own environment wins over both.
func (t *taskRun) export(s templateScope, env *shell.Env, owner node, dir string) *shell.Env {
	if !t.listing {
		for _, file := range slices.Backward(owner.get("dotenv").items()) {
			env = t.withDotenv(env, resolve(dir, s.expand(file.text())))
		}
	}
	for name, value := range owner.get("env").members() {
		if _, isSet := t.lookupEnv(name); !isSet {
			env = env.With(name, partial.Decode(s.variable(name, value)))
		}
	}
	return env
}

// include returns the file that f includes under a name, or nil if it cannot be read.
func (t *taskRun) include(f *taskfile, name string, entry node) *taskfile {
	if included, ok := f.included[name]; ok {
		return included
	}
	f.included[name] = nil
	base := filepath.Dir(f.file)
	file, text := t.taskfileAt(resolve(base, f.scope.expand(entry.short("taskfile").text())))
	for outer := f; outer != nil; outer = outer.parent {
		if text == "" || outer.file == file {
			return nil
		}
	}
	included := &taskfile{file: file, dir: f.dir, document: parseYAML(text), parent: f, scope: f.scope, env: f.env}
	if dir := entry.get("dir"); dir.exists() {
		included.dir = resolve(base, f.scope.expand(dir.text()))
	}
	included.scope.define(entry.get("vars"), nil)
	t.prepare(included)
	f.included[name] = included
	return included
}

// find returns a task and its file. The text that a "*" in its name stands for is match.
func (t *taskRun) find(f *taskfile, name string) (_ *taskfile, task node, match string) {
	if f == nil || !t.budget.Enter() {
		return nil, node{}, ""
	}
	defer t.budget.Leave()
	tasks := f.document.get("tasks")
	if task := tasks.get(name); task.exists() {
		return f, task, ""
	}
	for pattern, task := range tasks.members() {
		if t.budget.Spend(0); task.get("aliases").contains(name) {
			return f, task, ""
		}
		if prefix, suffix, ok := strings.Cut(pattern, "*"); ok && strings.HasPrefix(name, prefix) && strings.HasSuffix(name[len(prefix):], suffix) {
			return f, task, name[len(prefix) : len(name)-len(suffix)]
		}
	}
	for namespace, entry := range f.document.get("includes").members() {
		if inner, ok := nameWithin(namespace, entry, name); ok {
			if found, task, match := t.find(t.include(f, namespace, entry), inner); found != nil {
				return found, task, match
			}
		}
	}
	return nil, node{}, ""
}

// nameWithin returns what an included file calls a task, if the name points into that file.
func nameWithin(namespace string, entry node, name string) (string, bool) {
	if entry.get("flatten").text() == "true" {
		return name, true
	}
	if alias, _, _ := strings.Cut(name, ":"); entry.get("aliases").contains(alias) {
		namespace = alias
	}
	if name == namespace {
		return "default", true
	}
	return strings.CutPrefix(name, namespace+":")
}

// call lists the commands of a task, to which the caller gives vars.
func (t *taskRun) call(from *taskfile, name string, vars *shell.Env, uncertain bool) {
	if absolute, ok := strings.CutPrefix(name, ":"); ok {
		from, name = t.root, absolute
	}
	f, task, match := t.find(from, name)
	if f == nil || t.active[task] || t.done[task] || !t.runsHere(task) || !t.budget.Enter() {
		return
	}
	defer t.budget.Leave()
	t.active[task] = true
	defer delete(t.active, task)
	t.done[task] = cmp.Or(task.get("run").text(), f.document.get("run").text()) == "once"

	s := f.scope
	s.set("TASK", name)
	if match != "" {
		s.set("MATCH", match)
	}
	for name, value := range vars.All() {
		s.vars = s.vars.With(name, value)
	}
	t.runTask(f, task, s, uncertain)
}

func (t *taskRun) runsHere(owner node) bool {
	platforms := owner.get("platforms").items()
	return len(platforms) == 0 || slices.ContainsFunc(platforms, func(platform node) bool {
		system, _, _ := strings.Cut(platform.text(), "/")
		isOther := slices.Contains([]string{"linux", "darwin", "windows", "freebsd"}, system) && system != t.system("darwin")
		return !isOther || t.listing && system != "windows"
	})
}

func (t *taskRun) runTask(f *taskfile, task node, s templateScope, uncertain bool) {
	s.set("TASK_DIR", orGap(resolve(f.dir, s.expand(task.get("dir").text())), "TASK_DIR"))
	s.define(task.get("vars"), nil)
	for _, required := range task.get("requires").get("vars").items() {
		if _, isSet := s.lookup(required.short("name").text()); !isSet && !t.listing {
			return
		}
	}
	dir := s.expand(task.get("dir").text())
	if strings.HasPrefix(dir, "~") || strings.Contains(dir, "$") {
		dir = partial.Gap(dir)
	}
	base := Recipe{File: f.file, Dir: resolve(f.dir, dir), MayNotRun: uncertain || task.get("if").exists()}
	base.Env = t.export(s, f.env, task, base.Dir)
	for _, dependency := range task.get("deps").items() {
		t.step(f, dependency, s, base, true)
	}
	base.MayNotRun = base.MayNotRun || task.get("preconditions").exists() ||
		!t.force && (task.get("status").exists() || task.get("sources").exists())
	var deferred []node
	for _, command := range slices.Concat(task.short("cmds").items(), task.get("cmd").items()) {
		if later := command.get("defer"); later.exists() {
			deferred = append(deferred, later)
		} else {
			t.step(f, command, s, base, false)
		}
	}
	for _, command := range slices.Backward(deferred) {
		t.step(f, command, s, base, false)
	}
}

// step lists one entry of "cmds" or "deps", once for each item of its loop.
func (t *taskRun) step(f *taskfile, entry node, s templateScope, base Recipe, isDependency bool) {
	if !t.budget.Spend(0) || !t.runsHere(entry) {
		return
	}
	base.MayNotRun = base.MayNotRun || entry.get("if").exists()
	loop, callee, command := entry.get("for"), entry.get("task"), entry.short("cmd")
	if isDependency {
		callee, command = entry.short("task"), node{}
	}
	for _, item := range s.loopItems(loop) {
		s := s
		if loop.exists() {
			s.set(cmp.Or(loop.get("as").text(), "ITEM"), item)
		}
		if command.exists() {
			base.Line = command.line()
			t.add(base, s.expand(command.text()))
		} else if callee.exists() && !t.listing {
			var vars *shell.Env
			for name, value := range entry.get("vars").members() {
				vars = vars.With(name, partial.Decode(s.variable(name, value)))
			}
			t.call(f, s.expand(callee.text()), vars, base.MayNotRun)
		}
	}
}

// loopItems returns the items of a "for". Without one, or if they are unknown, there is one gap.
func (s templateScope) loopItems(loop node) []string {
	if loop.is(yaml.SequenceNode) {
		var items []string
		for _, item := range loop.items() {
			items = append(items, s.variable("ITEM", item))
		}
		return items
	}
	if name := loop.get("var").text(); name != "" {
		value := s.expand("{{." + name + "}}")
		if separator := loop.get("split").text(); separator != "" {
			return strings.Split(value, separator)
		}
		return strings.Fields(value)
	}
	return []string{orGap("", "ITEM")}
}

func (r *run) allTasks(file string) {
	t := r.newTaskRun(file, r.text(file), r.cmd.Dir, nil)
	for name, task := range t.root.document.get("tasks").members() {
		if s := t.root.scope; t.budget.Spend(0) && t.runsHere(task) {
			s.set("TASK", name)
			t.runTask(t.root, task, s, false)
		}
	}
}
