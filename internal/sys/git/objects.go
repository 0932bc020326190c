package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strings"

	"shellfirm/internal/sys/host"
)

// recentCommits bounds the search for a file's content in history, which would
// otherwise take minutes in a large project.
const recentCommits = "1000"

// missing returns the objects of checked-out files that the repository lacks,
// because it is damaged. It is quick for any number, but fails at the first one
// that a partial clone would have to fetch, as those outside a sparse checkout are.
func (r *Repo) missing(ctx context.Context, index Index) (map[ID]bool, error) {
	questions, input := io.Pipe()
	defer questions.Close()
	go func() {
		lines := bufio.NewWriter(input) // It keeps its first error for Flush.
		for _, entry := range index {
			if entry.Mode != Submodule && !entry.SkipWorktree {
				_, _ = lines.WriteString(string(entry.ID))
				_ = lines.WriteByte('\n')
			}
		}
		input.CloseWithError(lines.Flush())
	}()
	missing := map[ID]bool{}
	call := host.Call{Args: []string{"cat-file", "--buffer", "--batch-check=%(objectname)"}, Stdin: questions}
	err := r.stream(ctx, call, '\n', func(line []byte) error {
		if id, _, absent := bytes.Cut(line, []byte(" ")); absent { // "ID missing"
			missing[ID(id)] = true
		}
		return nil
	})
	return missing, err
}

// stored returns those of a few blobs that are on this machine, in a commit or not.
func (r *Repo) stored(ctx context.Context, blobs []ID) map[ID]bool {
	var questions strings.Builder
	for _, id := range blobs {
		questions.WriteString(string(id) + "\n")
	}
	stored := map[ID]bool{}
	r.listObjects(ctx, questions.String(), func(id ID) { stored[id] = true }, "--ignore-missing", "--stdin")
	return stored
}

// recentObjects shows visit what the newest commits of all refs hold.
func (r *Repo) recentObjects(ctx context.Context, visit func(ID)) {
	r.listObjects(ctx, "", visit, "--max-count="+recentCommits, "--all")
}

// listObjects shows visit the selected objects that are on this machine, as far
// as git gets. With --missing, a partial clone does not try to fetch the others.
func (r *Repo) listObjects(ctx context.Context, stdin string, visit func(ID), selection ...string) {
	args := append([]string{"rev-list", "--objects", "--no-object-names", "--missing=allow-any"}, selection...)
	_ = r.stream(ctx, host.Call{Args: args, Stdin: strings.NewReader(stdin)}, '\n', func(line []byte) error {
		visit(ID(line))
		return nil
	})
}

// UnpushedObjects returns the objects that only commits which no remote has may hold.
func (r *Repo) UnpushedObjects(ctx context.Context) (map[ID]bool, error) {
	objects := map[ID]bool{}
	args := []string{"rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--all", "--not", "--remotes"}
	return objects, r.stream(ctx, host.Call{Args: args}, '\n', func(line []byte) error {
		objects[ID(line)] = true
		return nil
	})
}
