package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/sys/host"
)

// ErrNoMatch reports a pathspec that selects no file.
var ErrNoMatch = errors.New("a path matches no file that git knows")

// Pathspec is the paths of a command, as the user wrote them. Git itself
// matches them, so globs and magic mean what they will mean to the command.
type Pathspec struct {
	// Dir is the folder that Patterns are relative to, without links.
	Dir      string
	Patterns []string
	// Optional lets a pattern match nothing, which otherwise is [ErrNoMatch].
	Optional bool
}

// call returns a git call in the pathspec's folder that ends with its patterns.
func (p Pathspec) call(args ...string) host.Call {
	return host.Call{Dir: p.Dir, Args: slices.Concat(args, []string{"--"}, p.Patterns)}
}

// Tracked returns the paths that match in the index or, if it is not empty, in tree.
func (r *Repo) Tracked(ctx context.Context, paths Pathspec, tree ID) ([]string, error) {
	return r.listFiles(ctx, matching(paths, tree))
}

// InTree returns the paths that match in tree alone.
func (r *Repo) InTree(ctx context.Context, paths Pathspec, tree ID) ([]string, error) {
	call := matching(paths, tree)
	call.Env = []string{"GIT_INDEX_FILE=" + r.GitDir + "/no-such-index"} // A missing index is an empty one.
	return r.listFiles(ctx, call)
}

func matching(paths Pathspec, tree ID) host.Call {
	args := []string{"--cached"}
	if tree != "" {
		args = append(args, "--with-tree="+string(tree))
	}
	if !paths.Optional {
		args = append(args, "--error-unmatch")
	}
	return paths.call(args...)
}

// Untracked returns the paths that match and are not in the index. A nested
// repository is one path that ends in a slash.
func (r *Repo) Untracked(ctx context.Context, paths Pathspec, withIgnored bool) ([]string, error) {
	if withIgnored {
		return r.listFiles(ctx, paths.call("--others"))
	}
	return r.listFiles(ctx, paths.call("--others", "--exclude-standard"))
}

// Resolved returns the paths whose conflict has been marked as resolved.
func (r *Repo) Resolved(ctx context.Context) ([]string, error) {
	records, err := r.listFiles(ctx, host.Call{Args: []string{"--resolve-undo"}})
	for i, record := range records {
		_, records[i], _ = strings.Cut(record, "\t")
	}
	return records, err
}

// listFiles runs ls-files with the call's arguments, and returns the paths in order.
func (r *Repo) listFiles(ctx context.Context, call host.Call) ([]string, error) {
	if err := r.indexReadable(); err != nil {
		return nil, err
	}
	call.Args = append([]string{"ls-files", "-z", "--full-name"}, call.Args...)
	var paths []string
	err := r.stream(ctx, call, 0, func(path []byte) error {
		paths = append(paths, string(path))
		return nil
	})
	if failure, ok := errors.AsType[*host.ToolError](err); ok && strings.Contains(failure.Stderr, "did not match any") {
		err = ErrNoMatch
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil // A conflict is listed once for each side.
}

// Cleaning is the options of a "git clean".
type Cleaning struct {
	Paths        Pathspec
	Folders      bool     // -d
	AlsoIgnored  bool     // -x
	OnlyIgnored  bool     // -X
	Repositories bool     // -ff
	Excludes     []string // -e
}

// WouldClean returns the absolute paths of the files and whole folders that
// "git clean" would remove, from its own dry run.
func (r *Repo) WouldClean(ctx context.Context, c Cleaning) ([]string, error) {
	if err := r.indexReadable(); err != nil {
		return nil, err
	}
	args := []string{"clean", "--dry-run"}
	for flag, on := range map[string]bool{"-d": c.Folders, "-x": c.AlsoIgnored, "-X": c.OnlyIgnored, "-ff": c.Repositories} {
		if on {
			args = append(args, flag)
		}
	}
	for _, pattern := range c.Excludes {
		args = append(args, "--exclude="+pattern)
	}
	out, err := r.run(ctx, c.Paths.call(args...))
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, line := range records(out, "\n") {
		if strings.HasPrefix(line, "Would skip repository ") || strings.HasPrefix(line, "Would refuse to remove current") {
			continue
		}
		name, ok := strings.CutPrefix(line, "Would remove ")
		if ok && strings.HasPrefix(name, `"`) {
			name, err = strconv.Unquote(name)
		}
		if !ok || err != nil {
			return nil, fmt.Errorf("git clean printed %q", line)
		}
		paths = append(paths, filepath.Join(c.Paths.Dir, name))
	}
	return paths, nil
}
