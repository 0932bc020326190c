package docker

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/host"
)

// variables are those that Compose sees: the line's, the shell's, then the env files'.
type variables struct {
	host  host.Host
	line  *shell.Env
	files map[string]string
	// guessed is set once a value has been used that is not surely Compose's.
	guessed bool
}

// load reads env files. Within them the last value wins, but none replaces
// a value from an earlier call.
func (v *variables) load(paths []string) error {
	loaded := map[string]string{}
	for _, path := range paths {
		text, err := host.ReadSmall(path, maxFileBytes)
		if err != nil {
			return err
		}
		for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
			line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
			if at := strings.IndexAny(line, "=:"); at > 0 {
				loaded[strings.TrimSpace(line[:at])] = unquote(strings.TrimSpace(line[at+1:]))
			}
		}
	}
	for name, value := range loaded {
		if _, set := v.files[name]; !set {
			v.files[name] = value
		}
		if slices.Contains([]string{"DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG"}, name) {
			return loss.ErrUnmeasurable
		}
	}
	return nil
}

func unquote(value string) string {
	end := " #"
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		end, value = value[:1], value[1:]
	}
	value, _, _ = strings.Cut(value, end)
	return strings.TrimSpace(value)
}

func (v *variables) lookup(name string) (string, bool) {
	if word, set := v.line.Lookup(name); set {
		v.guessed = v.guessed || !word.Known()
		return word.Text, true
	}
	if value, set := v.host.LookupEnv(name); set {
		return value, true
	}
	value, set := v.files[name]
	v.guessed = v.guessed || strings.Contains(value, "$")
	return value, set
}

func (v *variables) get(name string) string {
	value, _ := v.lookup(name)
	return value
}

func (v *variables) enabled(name string) bool {
	value := strings.ToLower(v.get(name))
	on, _ := strconv.ParseBool(value) // Compose takes any other word for "no".
	return on || value == "y"
}

// expand knows $NAME, ${NAME}, and the forms with a default or an error message.
func (v *variables) expand(text string) string {
	return os.Expand(text, func(expression string) string {
		at := strings.IndexAny(expression, ":-?+$")
		if at < 0 {
			return v.get(expression)
		}
		value, set := v.lookup(expression[:at])
		operation, emptyIsUnset := strings.CutPrefix(expression[at:], ":")
		fallback, hasFallback := strings.CutPrefix(operation, "-")
		v.guessed = v.guessed || strings.Contains(operation, "$") || strings.HasPrefix(operation, "+")
		if hasFallback && (!set || emptyIsUnset && value == "") {
			return fallback
		}
		return value
	})
}
