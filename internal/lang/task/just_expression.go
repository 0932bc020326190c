package task

import (
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/partial"
)

// justScope is where an expression is worked out: in a module, and perhaps in one of its recipes.
type justScope struct {
	*justRun
	module     *justfile
	parameters map[string]string
}

// interpolate replaces each {{expression}} in a recipe's text.
func (s justScope) interpolate(text string) string {
	var result strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{{")
		result.WriteString(before)
		if !found {
			return result.String()
		}
		value := "{{"
		if text, found = strings.CutPrefix(rest, "{{"); !found {
			var expression tokens
			expression, text = lexJust(rest, "}}")
			value = s.expression(&expression)
		}
		result.WriteString(value)
	}
}

func (s justScope) expression(t *tokens) string {
	if !s.budget.Enter() {
		*t = nil
		return partial.Gap("")
	}
	defer s.budget.Leave()
	value := s.sum(t)
	if t.at("&&") || t.at("||") {
		wantsEmpty := t.next().text == "||"
		if right := s.expression(t); !partial.Known(value) {
			return partial.Gap("")
		} else if (value == "") == wantsEmpty {
			return right
		}
	}
	return value
}

func (s justScope) sum(t *tokens) string {
	if t.accept("if") {
		return s.conditional(t)
	}
	var value string
	if !t.at("/") {
		value = s.operand(t)
	}
	for t.at("+") || t.at("/") {
		if value += strings.TrimPrefix(t.next().text, "+"); t.at("if") {
			value += s.expression(t)
		} else {
			value += s.operand(t)
		}
		if !s.budget.Spend(len(value)) {
			*t = nil
			return partial.Gap("")
		}
	}
	return value
}

func (s justScope) conditional(t *tokens) string {
	left, operator, right := s.expression(t), t.next().text, s.expression(t)
	branch := func() string {
		if t.accept("{") {
			defer t.accept("}")
		}
		return s.expression(t)
	}
	then := branch()
	t.accept("else")
	switch otherwise := branch(); {
	case then == otherwise:
		return then
	case !partial.Known(left+right) || operator != "==" && operator != "!=":
		return partial.Gap("{{if}}")
	case (left == right) == (operator == "=="):
		return then
	default:
		return otherwise
	}
}

func (s justScope) operand(t *tokens) string {
	switch first := t.next(); {
	case first.isString:
		return first.text
	case first.text == "(":
		defer t.accept(")")
		return s.expression(t)
	case t.accept("("):
		var args []string
		for len(*t) > 0 && !t.accept(")") {
			args = append(args, s.expression(t))
			t.accept(",")
		}
		if value, ok := s.call(strings.TrimSuffix(strings.Replace(first.text, "_directory", "_dir", 1), "_native"), args); ok {
			return value
		}
		return partial.Gap("{{" + first.text + "()}}")
	default:
		value := s.variable(first.text)
		if !s.budget.Spend(len(value)) {
			return partial.Gap("")
		}
		return value
	}
}

func (s justScope) variable(name string) string {
	if value, ok := s.parameters[name]; ok {
		return value
	}
	values := s.module.values
	if _, ok := values[name]; !ok {
		values[name] = partial.Gap("{{" + name + "}}") // A variable that refers to itself finds this.
		if expression, ok := s.module.variables[name]; ok {
			values[name] = justScope{justRun: s.justRun, module: s.module}.expression(&expression)
		}
	}
	return values[name]
}

// call returns the result of a function, or false if that is unknown.
func (s justScope) call(name string, args []string) (string, bool) {
	if len(args) == 0 {
		value := s.constant(name)
		return value, value != ""
	}
	switch name {
	case "env", "env_var", "env_var_or_default":
		if value, ok := s.lookupEnv(args[0]); ok {
			return value, true
		}
		if value, ok := s.dotenv.Lookup(args[0]); ok {
			return partial.Encode(value), true
		}
		return args[len(args)-1], len(args) == 2 && partial.Known(args[0])
	case "quote":
		return "'" + strings.ReplaceAll(args[0], "'", `'\''`) + "'", true
	case "join":
		for i, arg := range slices.Backward(args) {
			if filepath.IsAbs(arg) {
				return strings.Join(args[i:], "/"), true
			}
		}
		return strings.Join(args, "/"), true
	case "absolute_path":
		path := resolve(s.workingDir(s.module), args[0])
		return path, path != ""
	}
	return s.textFunction(name, args)
}

// constant returns the result of a function without arguments, or "" if that is unknown.
func (s justScope) constant(name string) string {
	switch name {
	case "justfile":
		return s.root.file
	case "justfile_dir":
		return filepath.Dir(s.root.file)
	case "source_dir":
		if len(s.module.imported) == 1 {
			return filepath.Dir(s.module.file)
		}
	case "invocation_dir":
		return s.cmd.Dir
	case "home_dir":
		home, _ := s.lookupEnv("HOME")
		return home
	case "just_executable":
		return "just"
	case "os":
		return s.system("macos")
	case "os_family":
		return "unix"
	}
	return ""
}

// textFunction applies one of just's functions that only change text. Task has some of them too.
func (r *run) textFunction(name string, args []string) (string, bool) {
	if len(args) == 0 || !partial.Known(strings.Join(args, "")) {
		return "", false
	}
	switch text, last := args[0], args[len(args)-1]; name {
	case "trim":
		return strings.TrimSpace(text), true
	case "lowercase", "lower":
		return strings.ToLower(text), true
	case "uppercase", "upper":
		return strings.ToUpper(text), true
	case "clean":
		return filepath.Clean(text), true
	case "file_name", "base":
		return filepath.Base(text), true
	case "parent_dir", "dir":
		return filepath.Dir(text), true
	case "trim_end_match":
		return strings.TrimSuffix(text, last), true
	case "trim_start_match":
		return strings.TrimPrefix(text, last), true
	case "replace":
		if len(args) == 3 && r.budget.Spend(strings.Count(text, args[1])*len(last)) {
			return strings.ReplaceAll(text, args[1], last), true
		}
	}
	return "", false
}
