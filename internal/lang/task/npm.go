package task

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/partial"
	"shellfirm/internal/lang/shell"
)

// manifest is a package.json.
type manifest struct {
	file, name, version, packageManager string
	scripts                             []script
	workspaces                          []string
	config                              map[string]string
}

type script struct {
	name, text string
	line       int
}

func (m *manifest) dir() string { return filepath.Dir(m.file) }

func (m *manifest) script(name string) (script, bool) {
	for _, s := range slices.Backward(m.scripts) {
		if s.name == name {
			return s, true
		}
	}
	return script{}, false
}

// parseManifest returns nil for text that is no JSON object. A field of the wrong type is left empty.
func parseManifest(file, text string) *manifest {
	m := &manifest{file: file}
	ok := eachMember(text, func(key string, value json.RawMessage, offset int) {
		switch key {
		case "name":
			_ = json.Unmarshal(value, &m.name)
		case "version":
			_ = json.Unmarshal(value, &m.version)
		case "packageManager":
			_ = json.Unmarshal(value, &m.packageManager)
		case "config":
			_ = json.Unmarshal(value, &m.config)
		case "workspaces": // Yarn also takes {"packages": […]}.
			_ = json.Unmarshal(value, &m.workspaces)
			_ = json.Unmarshal(value, &struct{ Packages *[]string }{&m.workspaces})
		case "scripts":
			line, counted := 1, 0
			eachMember(string(value), func(name string, value json.RawMessage, at int) {
				line, counted = line+strings.Count(text[counted:offset+at], "\n"), offset+at
				s := script{name: name, line: line}
				if json.Unmarshal(value, &s.text) == nil {
					m.scripts = append(m.scripts, s)
				}
			})
		}
	})
	if !ok {
		return nil
	}
	return m
}

// eachMember visits the members of a JSON object in order, each with the offset of its value.
func eachMember(text string, visit func(key string, value json.RawMessage, offset int)) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return false
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, ok := token.(string)
		var value json.RawMessage
		if !ok || decoder.Decode(&value) != nil {
			return false
		}
		visit(key, value, int(decoder.InputOffset())-len(value))
	}
	return true
}

// request is what a package manager is asked to run.
type request struct {
	manager string
	// flags are the manager's own, and args are for the script.
	flags argv.Args
	args  []shell.Word
	// script is empty for an install, which runs the scripts of its life cycle.
	script string
	// filters select workspaces, and all selects every one.
	filters []string
	all     bool
}

func (r *run) packageManager() {
	manager := argv.Tool(r.cmd.Program())
	parse := parseOtherManager
	if manager == "npm" {
		parse = parseNpm
	}
	q := request{manager: manager}
	if !parse(&q, r.cmd.Args()) || q.flags.Has("-h", "--help", "--version", "-g", "--global") {
		return
	}
	if q.flags.Has("-v") && (manager != "yarn" || q.script == "") { // For "yarn workspaces foreach" it means verbose.
		return
	}
	m := parseManifest(r.nearest(r.dirFrom(q.flags, "-C", "--prefix", "--dir", "--cwd"), "package.json"))
	if m == nil {
		return
	}
	hooks := !q.flags.Has("--ignore-scripts")
	if q.script == "" && hooks && !q.flags.Has("--dry-run") {
		for _, name := range []string{"preinstall", "install", "postinstall", "prepare"} {
			r.addScript(m, name, nil)
		}
	}
	if q.script == "" {
		return
	}
	hooks = hooks && (manager != "yarn" || !r.usesModernYarn(m))
	for _, member := range r.selectPackages(m, q) {
		r.runScript(member, q.script, encode(q.args), hooks)
	}
}

// parseNpm reads npm's words. Its flags may stand anywhere before "--".
func parseNpm(q *request, words []shell.Word) bool {
	q.flags = argv.Valued("-C --prefix -w --workspace --loglevel --registry --script-shell --userconfig --cache --omit --include").Parse(words)
	q.filters = encode(q.flags.Values("-w", "--workspace"))
	q.all = q.flags.Has("--workspaces", "--ws") || slices.Equal(q.filters, []string{"s"}) // The last is "-ws".
	operands := q.flags.Operands
	switch verb := q.flags.Subcommand(); verb {
	case "run", "run-script", "rum", "urn":
		return q.take(operands[1:])
	case "test", "t", "tst":
		q.script, q.args = "test", operands[1:]
		return true
	case "start", "stop", "restart":
		return q.take(operands)
	case "install", "i", "ci":
		return len(operands) == 1
	}
	return false
}

// parseOtherManager reads the words of pnpm, yarn or bun, which hand all that follows a script's name to it.
func parseOtherManager(q *request, words []shell.Word) bool {
	grammar := argv.Valued("-C --dir --prefix --cwd -F --filter --filter-prod --workspace-concurrency --reporter --loglevel --env-file --include --exclude --from --jobs")
	grammar.InOrder = true
	q.flags.Grammar = grammar
	next := func(rest []shell.Word) string {
		args := grammar.Parse(rest)
		q.flags.Flags, words = append(q.flags.Flags, args.Flags...), args.Operands
		return args.Subcommand()
	}
	verb := next(words)
	switch {
	case q.manager == "yarn" && verb == "workspace" && len(words) > 2:
		q.filters = encode(words[1:2])
		verb = next(words[2:])
	case q.manager == "yarn" && verb == "workspaces", q.manager == "pnpm" && verb == "recursive":
		if q.all, verb = true, next(words[1:]); verb == "foreach" {
			verb = next(words[1:])
		}
	}
	switch {
	case verb == "run" || verb == "run-script":
		next(words[1:])
	case verb == "install" || verb == "i" || verb == "" && q.manager == "yarn":
		return verb == "" || next(words[1:]) == ""
	case verb == "t" && q.manager == "pnpm":
		words = slices.Concat(shell.Literals("test"), words[1:])
	case isBuiltin(q.manager, verb):
		return false
	}
	q.filters = append(q.filters, encode(q.flags.Values("-F", "--filter", "--filter-prod", "--include", "--from"))...)
	for _, excluded := range encode(q.flags.Values("--exclude")) {
		q.filters = append(q.filters, "!"+excluded)
	}
	q.all = len(q.filters) == 0 && (q.all || q.flags.Has("--recursive", "--workspaces") || q.manager == "pnpm" && q.flags.Has("-r"))
	if !q.take(words) {
		return false
	}
	if q.manager != "pnpm" && len(q.args) > 0 && q.args[0].Is("--") {
		q.args = q.args[1:]
	}
	return true
}

func (q *request) take(words []shell.Word) bool {
	if len(words) == 0 || !words[0].Known() {
		return false
	}
	q.script, q.args = words[0].Text, words[1:]
	return q.script != ""
}

// isBuiltin reports whether a word is the manager's own command, and so runs no script of that name.
func isBuiltin(manager, word string) bool {
	names := "add audit create exec init link outdated publish remove unlink why "
	switch manager {
	case "pnpm":
		names += "bin config dedupe deploy dlx doctor env fetch import licenses list ls pack patch prune rebuild rm root server setup store uninstall up update"
	case "yarn":
		names += "autoclean bin cache check config dlx global help import info licenses list login logout node owner pack tag team upgrade version versions"
	case "bun":
		names += "build info patch pm repl rm test update upgrade x"
	}
	return slices.Contains(strings.Fields(names), word)
}

// usesModernYarn reports whether the project has Yarn 2 or later, which runs no pre and post scripts.
func (r *run) usesModernYarn(m *manifest) bool {
	if version, ok := strings.CutPrefix(m.packageManager, "yarn@"); ok {
		return !strings.HasPrefix(version, "1.")
	}
	_, settings := r.nearest(m.dir(), ".yarnrc.yml")
	return settings != ""
}

func (r *run) runScript(m *manifest, name string, args []string, hooks bool) {
	if _, ok := m.script(name); !ok {
		return
	}
	if hooks {
		r.addScript(m, "pre"+name, nil)
	}
	r.addScript(m, name, args)
	if hooks {
		r.addScript(m, "post"+name, nil)
	}
}

func (r *run) addScript(m *manifest, name string, args []string) {
	s, ok := m.script(name)
	if !ok || !r.budget.Spend(len(m.scripts)+32*len(m.config)) {
		return
	}
	env := r.cmd.Env.With("npm_lifecycle_event", shell.Literal(name))
	set := func(name, value string) {
		if value != "" {
			env = env.With(name, shell.Literal(value))
		}
	}
	set("npm_package_name", m.name)
	set("npm_package_version", m.version)
	set("INIT_CWD", r.cmd.Dir)
	for key, value := range m.config {
		set("npm_package_config_"+key, value)
	}
	if len(args) > 0 {
		s.text += " " + shell.Quote(args...)
	}
	r.add(Recipe{File: m.file, Line: s.line, Dir: m.dir(), Env: env}, s.text)
}

func (r *run) allScripts(file string) {
	if m := parseManifest(file, r.text(file)); m != nil {
		for _, s := range m.scripts {
			r.addScript(m, s.name, nil)
		}
	}
}

// runAll reads npm-run-all, whose operands are patterns of script names, each with its arguments.
func (r *run) runAll() {
	args := argv.Valued("--max-parallel --npm-path").Parse(r.cmd.Args())
	m := parseManifest(r.nearest(r.cmd.Dir, "package.json"))
	if m == nil || args.Has("-h", "--help", "-v", "--version") {
		return
	}
	operands := encode(args.Operands)
	if args.Dashes >= 0 {
		operands = operands[:args.Dashes]
	}
	for _, operand := range operands {
		pattern, rest, _ := strings.Cut(operand, " ")
		extra := strings.Fields(strings.TrimPrefix(rest, "-- "))
		for i, word := range extra {
			if strings.ContainsAny(word, `{"'`) { // A placeholder, or quoting.
				extra[i] = partial.Gap(word)
			}
		}
		for _, s := range m.scripts {
			if r.budget.Spend(0) && matchPath(strings.ReplaceAll(pattern, ":", "/"), strings.ReplaceAll(s.name, ":", "/")) {
				r.runScript(m, s.name, extra, true)
			}
		}
	}
}

// matchPath is [path.Match], where a final "**" matches any depth.
func matchPath(pattern, name string) bool {
	pattern, deep := strings.CutSuffix(pattern, "**")
	if deep {
		pattern += "*"
		parts := strings.Split(name, "/")
		name = strings.Join(parts[:min(len(parts), strings.Count(pattern, "/")+1)], "/")
	}
	matched, _ := path.Match(pattern, name) // A bad pattern matches nothing.
	return matched
}
