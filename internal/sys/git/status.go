package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"shellfirm/internal/sys/host"
)

// Status is how a working tree differs from its commit. Paths start at its top.
type Status struct {
	Changed []Change
	// Untracked and Ignored end in a slash for a folder that was not entered.
	Untracked, Ignored []string
}

// Change is a tracked path that is staged, edited or in conflict.
type Change struct {
	Path string
	// Staged equals Committed in a conflict, and for a path from "git add -N".
	Committed, Staged Blob
}

// Status lists the work that no commit holds. Git reads the files whose times have changed, but runs no filter on them.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	var status Status
	args, err := r.withoutFilters("status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=all", "--ignored=matching")
	if err != nil {
		return status, err
	}
	err = r.stream(ctx, host.Call{Args: args}, 0, func(record []byte) error {
		switch kind, rest, _ := strings.Cut(string(record), " "); kind {
		case "?":
			status.Untracked = append(status.Untracked, rest)
		case "!":
			status.Ignored = append(status.Ignored, rest)
		case "1": // XY SUB MODE MODE MODE ID ID PATH, for the commit, the index and the file.
			if f := strings.SplitN(rest, " ", 8); len(f) == 8 {
				status.Changed = append(status.Changed, Change{f[7], parseBlob(f[2], f[5]), parseBlob(f[3], f[6])})
			}
		case "u": // XY SUB, four modes, and the IDs of the base, ours and theirs.
			if f := strings.SplitN(rest, " ", 10); len(f) == 10 {
				status.Changed = append(status.Changed, Change{f[9], parseBlob(f[3], f[7]), parseBlob(f[3], f[7])})
			}
		}
		return nil
	})
	return status, err
}

// Unwatched returns the tracked paths whose edits [Repo.Status] does not see, since git is told to overlook them.
func (r *Repo) Unwatched(ctx context.Context) ([]string, error) {
	if err := r.indexReadable(); err != nil || r.Config.Bool("core.sparsecheckout", false) {
		return nil, err
	}
	var paths []string
	err := r.stream(ctx, host.Call{Args: []string{"ls-files", "-z", "-v"}}, 0, func(record []byte) error {
		if tag := record[0]; tag == 'S' || tag >= 'a' {
			paths = append(paths, string(record[len("S "):]))
		}
		return nil
	})
	return paths, err
}

// Difference is a path whose version is not the same in two commits.
type Difference struct {
	Path     string
	From, To Blob
}

// Differences compares two commits.
func (r *Repo) Differences(ctx context.Context, from, to ID) ([]Difference, error) {
	out, err := r.git(ctx, "diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=all", string(from), string(to))
	return parseDifferences(out), err
}

// Staged compares the current commit, if there is one, with an index file. The empty name is the repository's
// own index; "git commit -a" shows its hooks another.
func (r *Repo) Staged(ctx context.Context, indexFile string) ([]Difference, error) {
	args, err := r.withoutFilters("diff", "--cached", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=all")
	if err != nil {
		return nil, err
	}
	call := host.Call{Args: args}
	if indexFile != "" {
		call.Env = []string{"GIT_INDEX_FILE=" + indexFile}
	}
	out, err := r.run(ctx, call)
	return parseDifferences(out), err
}

func parseDifferences(out string) []Difference {
	var differences []Difference
	for pair := range slices.Chunk(records(out, "\x00"), 2) { // ":MODE MODE ID ID LETTER", and the path.
		if f := strings.Fields(strings.TrimPrefix(pair[0], ":")); len(f) == 5 && len(pair) == 2 {
			differences = append(differences, Difference{pair[1], parseBlob(f[0], f[2]), parseBlob(f[1], f[3])})
		}
	}
	return differences
}

func parseBlob(mode, id string) Blob {
	if bits, err := strconv.ParseUint(mode, 8, 32); err == nil && bits != 0 {
		return Blob{Mode(bits), ID(id)}
	}
	return Blob{}
}

// withoutFilters returns the arguments for a command that may read working files.
func (r *Repo) withoutFilters(command ...string) ([]string, error) {
	var args []string
	for key := range r.Config {
		if !strings.HasPrefix(key, "filter.") {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("the setting %s cannot be switched off", key)
		}
		args = append(args, "-c", key+"=") // The empty value is no program, and false for "required".
	}
	return append(args, command...), r.indexReadable()
}
