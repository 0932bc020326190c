package task

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

type justRun struct {
	*run
	root *justfile
	// dir is the working directory of the root module.
	dir string
	// dotenv is the command's Env plus the .env file.
	dotenv *shell.Env
	noDeps bool
	// done holds each recipe with its arguments, since just runs that only once.
	done map[string]bool
}

func (r *run) just() {
	grammar := argv.Valued("-f --justfile -d --working-directory --set --shell --shell-arg --color --dotenv-filename -E --dotenv-path --tempdir")
	grammar.InOrder = true
	args := grammar.Parse(joinSetFlags(r.cmd.Args()))
	if args.Has(strings.Fields("-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --fmt --init -e --edit --choose --groups -c --command --completions --usage -h --help -V --version")...) {
		return
	}
	words, overrides := encode(args.Operands), encode(args.Values("--set"))
	for len(words) > 0 && strings.Contains(words[0], "=") {
		overrides, words = append(overrides, words[0]), words[1:]
	}
	dir := r.cmd.Dir
	if len(words) > 0 && strings.Contains(words[0], "/") { // "just web/build" looks in web.
		folder, name := filepath.Split(words[0])
		dir, words = resolve(dir, folder), slices.Concat(strings.Fields(name), words[1:])
	}
	var root *justfile
	if name, ok := args.Value("-f", "--justfile"); ok {
		root = r.parseJustfile(r.first(dir, partial.Encode(name)))
	} else {
		root = r.findJustfile(dir, words)
	}
	if root == nil {
		return
	}
	for _, override := range overrides {
		name, value, _ := strings.Cut(override, "=")
		root.values[name] = value
	}
	j := r.newJustRun(root, args)
	for first := true; first || len(words) > 0; first = false {
		module, recipe, rest := j.find(root, words)
		if recipe == nil { // Just checks every name before it runs anything.
			if partial.Known(strings.Join(words, "")) {
				r.recipes = nil
			}
			return
		}
		count := min(len(rest), len(recipe.parameters))
		if slices.ContainsFunc(recipe.parameters, func(p parameter) bool { return p.variadic }) {
			count = len(rest)
		}
		j.runRecipe(module, recipe, rest[:count])
		words = rest[count:]
	}
}

// joinSetFlags turns "--set NAME VALUE" into a flag with one value.
func joinSetFlags(words []shell.Word) []shell.Word {
	var joined []shell.Word
	for i := 0; i < len(words); i++ {
		if joined = append(joined, words[i]); words[i].Is("--set") && i+2 < len(words) {
			joined = append(joined, shell.Join(words[i+1:i+3], "="))
			i += 2
		}
	}
	return joined
}

// findJustfile returns the nearest justfile, or one above it if "set fallback" passes the recipe on.
func (r *run) findJustfile(dir string, words []string) *justfile {
	for dir := range upwards(dir) {
		j := r.parseJustfile(r.first(dir, "justfile", "Justfile", ".justfile", "JUSTFILE"))
		if j != nil && (!j.isSet("fallback") || len(words) == 0 || j.named[cmp.Or(j.aliases[words[0]], words[0])] != nil || j.modules[words[0]] != nil) {
			return j
		}
	}
	return nil
}

func (r *run) newJustRun(root *justfile, args argv.Args) *justRun {
	j := &justRun{run: r, root: root, dir: filepath.Dir(root.file), dotenv: r.cmd.Env, noDeps: args.Has("--no-deps"), done: map[string]bool{}}
	if args.Has("-d", "--working-directory") {
		j.dir = r.dirFrom(args, "-d", "--working-directory")
	}
	name := cmp.Or(root.setting("dotenv-path"), root.setting("dotenv-filename"))
	if given, ok := args.Value("-E", "--dotenv-path", "--dotenv-filename"); ok {
		name = partial.Encode(given)
	}
	if !r.listing && !args.Has("--no-dotenv") && (name != "" || root.isSet("dotenv-load") || root.isSet("dotenv-required")) {
		file, _ := r.nearest(j.dir, cmp.Or(name, ".env"))
		j.dotenv = r.withDotenv(j.dotenv, file)
	}
	return j
}

func (j *justfile) isSet(name string) bool {
	value, ok := j.settings[name]
	return ok && !value.at("false")
}

// setting returns the first string of a setting, or "".
func (j *justfile) setting(name string) string {
	value := j.settings[name]
	value.accept("[")
	if first := value.next(); first.isString || first.text == "" {
		return first.text
	}
	return partial.Gap(name)
}

// enabled reports whether a recipe's attributes allow it on this system.
func (r *run) enabled(attributes map[string]string) bool {
	has := func(name string) bool { _, ok := attributes[name]; return ok }
	return has("unix") || has(r.system("macos")) || r.listing && has("macos") ||
		!slices.ContainsFunc([]string{"linux", "macos", "windows", "openbsd"}, has)
}

func (j *justRun) workingDir(module *justfile) string {
	dir := j.dir
	if module != j.root {
		dir = filepath.Dir(module.file)
	}
	return resolve(dir, module.setting("working-directory"))
}

// find returns the recipe that the first words name, or the default one if there are none.
func (j *justRun) find(module *justfile, words []string) (*justfile, *justRecipe, []string) {
	for module != nil && j.budget.Spend(len(words)) {
		if len(words) == 0 {
			if len(module.recipes) == 0 {
				break
			}
			marked := slices.IndexFunc(module.recipes, func(recipe *justRecipe) bool { return recipe.has("default") })
			return module, module.recipes[max(marked, 0)], nil
		}
		words = slices.Concat(strings.Split(cmp.Or(module.aliases[words[0]], words[0]), "::"), words[1:])
		load := module.modules[words[0]]
		if load == nil {
			return module, module.named[words[0]], words[1:]
		}
		module, words = load(), words[1:]
	}
	return nil, nil, nil
}

func (recipe *justRecipe) has(attribute string) bool {
	_, ok := recipe.attributes[attribute]
	return ok
}

func (j *justRun) runRecipe(module *justfile, recipe *justRecipe, args []string) {
	key := recipe.file + " " + recipe.name + " " + shell.Quote(args...)
	if j.done[key] || !j.budget.Spend(len(key)) || !j.budget.Enter() {
		return
	}
	defer j.budget.Leave()
	j.done[key] = true
	s := justScope{j, module, map[string]string{}}
	positional, ok := s.bind(recipe.parameters, args)
	if !ok {
		return
	}
	s.runDependencies(recipe.before)
	s.addBody(recipe, positional)
	s.runDependencies(recipe.after)
}

// bind gives each parameter its value, and returns them as $1 and on. It returns false if one is missing.
func (s justScope) bind(parameters []parameter, args []string) (positional []string, ok bool) {
	for i, p := range parameters {
		values := args[min(i, len(args)):]
		switch {
		case len(values) > 0 && !p.variadic:
			values = values[:1]
		case len(values) > 0:
		case p.fallback != nil:
			values = []string{s.expression(&p.fallback)}
		case s.listing:
			values = []string{partial.Gap("{{" + p.name + "}}")}
		case !p.optional:
			return nil, false
		}
		s.parameters[p.name], positional = strings.Join(values, " "), append(positional, values...)
	}
	return positional, true
}

func (s justScope) runDependencies(dependencies []tokens) {
	if s.noDeps {
		return
	}
	for _, call := range dependencies {
		module, recipe, _ := s.find(s.module, []string{recipePath(&call)})
		var args []string
		for len(call) > 0 && !call.at(")") {
			args = append(args, s.expression(&call))
		}
		if recipe != nil {
			s.runRecipe(module, recipe, args)
		}
	}
}

// base returns what all commands of a recipe have in common.
func (s justScope) base(recipe *justRecipe, positional []string) Recipe {
	base := Recipe{File: recipe.file, Line: recipe.line, Env: s.dotenv, Dir: resolve(s.workingDir(s.module), recipe.attributes["working-directory"])}
	if recipe.has("no-cd") {
		base.Dir = s.cmd.Dir
	}
	names, all := slices.Clone(s.module.exports), s.module.isSet("export")
	if all {
		names = slices.Sorted(maps.Keys(s.module.variables))
	}
	for _, p := range recipe.parameters {
		if p.export || all {
			names = append(names, p.name)
		}
	}
	for _, name := range names {
		if value := s.variable(name); s.budget.Spend(len(value)) {
			base.Env = base.Env.With(name, partial.Decode(value))
		}
	}
	if s.module.isSet("positional-arguments") || recipe.has("positional-arguments") {
		for _, value := range positional {
			base.Args = append(base.Args, partial.Decode(value))
		}
	}
	return base
}

func (s justScope) addBody(recipe *justRecipe, positional []string) {
	if !s.budget.Spend(len(recipe.body)) {
		return
	}
	base, body := s.base(recipe, positional), unindent(recipe.body)
	first, _, _ := strings.Cut(strings.TrimLeft(body, "\n"), "\n")
	program, shebang := strings.CutPrefix(s.interpolate(first), "#!")
	if shebang || recipe.has("script") {
		if !shebang {
			program = cmp.Or(recipe.attributes["script"], s.module.setting("script-interpreter"), "sh")
		}
		if isShell(program) {
			s.add(base, s.interpolate(strings.TrimRight(body, "\n")))
		}
		return
	}
	if !isShell(cmp.Or(s.module.setting("shell"), "sh")) {
		return
	}
	var pending []string
	for line := range strings.SplitSeq(body, "\n") {
		start, continues := strings.CutSuffix(strings.TrimLeft(line, " \t"), `\`)
		if pending = append(pending, start); continues {
			continue
		}
		if text := strings.TrimLeft(strings.Join(pending, ""), "@-"); !strings.HasPrefix(text, "#") {
			s.add(base, s.interpolate(text))
		}
		base.Line, pending = base.Line+len(pending), nil
	}
}

func (r *run) allJust(file string) {
	root := r.parseJustfile(file, r.text(file))
	if root == nil {
		return
	}
	j := r.newJustRun(root, argv.Args{})
	j.noDeps = true
	for _, recipe := range root.recipes {
		clear(j.done) // Recipes for two systems may share a name.
		j.runRecipe(root, recipe, nil)
	}
}
