// Package git is the one safe way to read a repository.
//
// A repository's configuration can name programs for git to run, so "git
// status" in an untrusted folder runs untrusted code. This package never runs
// such a program and uses no network. Apart from a [Restorer], it takes no lock and writes nothing:
//
//   - Git is asked only about refs, objects, the index and file names, never
//     about the content of a working file. That leaves no occasion for a
//     filter, a textconv or diff driver, a signature check or a visit to a
//     submodule. [Snapshot] compares and hashes working files itself, and
//     [Repo.Status] first switches off every filter that the settings name.
//   - What those questions could still start is switched off: the file system
//     monitor, hooks, the pager and the lazy fetch of a partial clone.
//   - Callers cannot pass arguments of their own. A user's word travels on
//     standard input, after "--" or as a flag's value, and is never an option.
//
// It runs the git on the host's PATH, and passes on nothing that the checked line
// sets: no "git -c", no variable and no PATH. It uses only built-in subcommands,
// which no alias can replace. Git's ownership check stays on, so another user's
// repository cannot be read unless safe.directory lists it. With core.splitIndex,
// git updates the timestamp of the shared index whenever it reads it.
package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/sys/host"
)

// maxRecordSize bounds a streamed record, which is a path and a few numbers.
const maxRecordSize = 64 << 10

// Repo is an opened repository. It is safe for concurrent use.
type Repo struct {
	Location
	Config Config

	host host.Host
}

// open reads a repository's configuration, and makes sure that it puts the
// working tree where it was found.
func open(ctx context.Context, h host.Host, at Location) (*Repo, error) {
	h.Dir = cmp.Or(at.Root, at.GitDir)
	h.Env = slices.DeleteFunc(slices.Clone(h.Env), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG_")
	})
	// If git does not take this for a repository, it must fail and not use one further up.
	h.Env = append(h.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(h.Dir))
	repo := &Repo{Location: at, host: h}
	settings, err := repo.git(ctx, "config", "--list", "-z")
	if err != nil {
		return nil, err
	}
	repo.Config = parseConfig(settings)
	tree := repo.Config.Get("core.worktree")
	moved := repo.Config.Bool("core.bare", false) || tree != "" && follow(at.GitDir, tree) != at.Root
	if moved && at.Root != "" && (at.GitDir == at.CommonDir || repo.Config.Bool("extensions.worktreeconfig", false) && tree != "") {
		return nil, fmt.Errorf("the settings of %s put its working tree elsewhere", at.GitDir)
	}
	return repo, nil
}

// Redirects reports whether an environment variable makes git work on
// something other than the repository around its working directory, or read
// paths or history differently. This package disregards such variables.
func Redirects(name string) bool {
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_NAMESPACE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",
		"GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE", "GIT_ATTR_SOURCE":
		return true
	}
	return strings.HasPrefix(name, "GIT_") && strings.HasSuffix(name, "_PATHSPECS")
}

// IsRedirected reports whether an environment sets a variable that [Redirects].
func IsRedirected(env []string) bool {
	return slices.ContainsFunc(env, func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return value != "" && Redirects(name)
	})
}

// git runs a built-in command at the top of the repository.
func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, host.Call{Args: args})
}

// run is the only place that starts git.
func (r *Repo) run(ctx context.Context, call host.Call) (string, error) {
	call.Program = "git"
	call.Args = append([]string{
		"--no-pager",
		"-c", "core.fsmonitor=", // Before git 2.36, "false" would be the name of a program.
		"-c", "core.hooksPath=/dev/null",
		"-c", "core.quotePath=true",
	}, call.Args...)
	call.Env = append(call.Env,
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=", // Stops the lazy fetch of a git that predates the line above.
		"LC_ALL=C",
	)
	out, err := r.host.Run(ctx, call)
	return string(out), err
}

// stream runs git and shows visit each record of its output as it arrives, up
// to a terminator or the end. A record is valid only during the visit.
func (r *Repo) stream(ctx context.Context, call host.Call, terminator byte, visit func(record []byte) error) error {
	output, input := io.Pipe()
	defer output.Close() // Ends a git that has more to say.
	call.Stdout = input
	go func() {
		_, err := r.run(ctx, call)
		input.CloseWithError(err)
	}()
	reader := bufio.NewReaderSize(output, maxRecordSize)
	for {
		switch record, err := reader.ReadSlice(terminator); {
		case errors.Is(err, io.EOF) && len(record) == 0:
			return nil
		case errors.Is(err, io.EOF):
			return visit(record)
		case err != nil:
			return err
		default:
			if err := visit(record[:len(record)-1]); err != nil {
				return err
			}
		}
	}
}

// records cuts output into the records that end in terminator.
func records(out, terminator string) []string {
	all := strings.Split(out, terminator)
	return all[:len(all)-1]
}

// Config maps each key to its values, from all of git's configuration files.
// Keys are as git lists them: lower case, apart from the subsection.
type Config map[string][]string

func parseConfig(list string) Config {
	config := Config{}
	for _, record := range records(list, "\x00") {
		key, value, valued := strings.Cut(record, "\n")
		if !valued {
			value = "true"
		}
		config[key] = append(config[key], value)
	}
	return config
}

// Get returns the value that counts, which is the last, or "".
func (c Config) Get(key string) string {
	if values := c[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool returns a switch, or unset if no file names it.
func (c Config) Bool(key string, unset bool) bool {
	if len(c[key]) == 0 {
		return unset
	}
	switch strings.ToLower(c.Get(key)) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}

// With returns a copy with some "KEY=VALUE" settings added.
func (c Config) With(settings []string) Config {
	c = maps.Clone(c)
	for _, setting := range settings {
		key, value, valued := strings.Cut(setting, "=")
		if !valued {
			value = "true"
		}
		// Only the subsection, between the first dot and the last, has a letter case.
		first, last := strings.IndexByte(key, '.')+1, strings.LastIndexByte(key, '.')+1
		key = strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
		c[key] = append(slices.Clip(c[key]), value)
	}
	return c
}
