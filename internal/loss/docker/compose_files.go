package docker

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/loss"
	"shellfirm/internal/sys/dotenv"
	"shellfirm/internal/sys/host"
)

// maxFileBytes bounds a Compose file.
const maxFileBytes = 1 << 20

// loadProject finds and reads the files as Compose would. It does not ask
// "compose config", because a file can make that fetch from any host.
func loadProject(h host.Host, c call) (project, error) {
	for _, flag := range c.compose.Flags {
		if flag.Value == nil || !flag.Value.Known() {
			return project{}, loss.ErrUnmeasurable
		}
	}
	given, _ := c.compose.Value("-p", "--project-name")
	vars := &variables{host: h, line: c.command.Env, files: map[string]string{}}
	orphans := vars.enabled("COMPOSE_REMOVE_ORPHANS") // "down" reads it before the env files.
	dir, files, err := locate(c, vars)
	switch {
	case err != nil:
		return project{}, err
	case vars.guessed:
		return project{}, loss.ErrUnmeasurable
	case given.Text != "" && !c.compose.Has("-f", "--file"):
		return project{name: strings.ToLower(given.Text), byLabel: true, orphans: orphans}, nil
	}
	m := model{Services: map[string]service{}, Volumes: map[string]declaration{}}
	for _, file := range files {
		text, err := host.ReadSmall(file, maxFileBytes)
		if err := cmp.Or(err, m.read(text)); err != nil {
			return project{}, err
		}
	}

	name := normalName(cmp.Or(given.Text, vars.get("COMPOSE_PROJECT_NAME"), vars.expand(m.Name), filepath.Base(dir)))
	vars.files["COMPOSE_PROJECT_NAME"] = name
	profiles := shell.Texts(c.compose.Values("--profile"))
	if len(profiles) == 0 {
		profiles = strings.Split(vars.get("COMPOSE_PROFILES"), ",")
	}
	p := m.project(name, profiles, vars)
	p.orphans = orphans
	if vars.guessed || name == "" || len(m.Services) == 0 {
		return project{}, loss.ErrUnmeasurable
	}
	return p, nil
}

// locate returns the project's folder and Compose files, if any, and loads its env files.
func locate(c call, vars *variables) (dir string, files []string, err error) {
	paths := func(words []shell.Word) (paths []string) {
		for _, word := range words {
			paths = append(paths, c.command.Path(word))
		}
		return paths
	}
	files, envFiles := paths(c.compose.Values("-f", "--file")), paths(c.compose.Values("--env-file"))
	if word, given := c.compose.Value("--project-directory"); given {
		dir = c.command.Path(word)
	}
	if c.command.Dir == "" || vars.get("COMPOSE_ENV_FILES") != "" || vars.get("COMPOSE_DISABLE_ENV_FILE") != "" {
		return "", nil, loss.ErrUnmeasurable
	}
	if err := vars.load(envFiles); err != nil {
		return "", nil, err
	}
	loadDotEnv := func(dir string) error {
		if len(envFiles) > 0 {
			return nil
		}
		return vars.load(firstPresent(dir, ".env"))
	}

	if len(files) == 0 {
		start := cmp.Or(dir, c.command.Dir)
		if err := loadDotEnv(start); err != nil {
			return "", nil, err
		}
		if files = paths(shell.Literals(filepath.SplitList(vars.get("COMPOSE_FILE"))...)); len(files) == 0 {
			files = defaultFiles(filepath.Clean(start))
		}
	}
	if len(files) == 0 {
		return dir, nil, nil
	}
	dir = filepath.Clean(cmp.Or(dir, filepath.Dir(files[0])))
	return dir, files, loadDotEnv(dir)
}

// defaultFiles looks in dir and then in each folder above it.
func defaultFiles(dir string) []string {
	if main := firstPresent(dir, "compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"); main != nil {
		return append(main, firstPresent(dir, "compose.override.yml", "compose.override.yaml",
			"docker-compose.override.yml", "docker-compose.override.yaml")...)
	}
	if parent := filepath.Dir(dir); parent != dir {
		return defaultFiles(parent)
	}
	return nil
}

// firstPresent returns one path or none.
func firstPresent(dir string, names ...string) []string {
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return []string{path}
		}
	}
	return nil
}

func normalName(name string) string {
	return strings.TrimLeft(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '_' || r == '-' {
			return r
		}
		return -1
	}, strings.ToLower(name)), "_-")
}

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
		values, err := dotenv.Read(path)
		if err != nil {
			return err
		}
		maps.Copy(loaded, values)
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
