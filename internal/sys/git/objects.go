package git

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"strconv"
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
	stored := map[ID]bool{}
	r.listObjects(ctx, idLines("", blobs), func(id ID) { stored[id] = true }, "--ignore-missing", "--stdin")
	return stored
}

// recentObjects shows visit what the newest commits of all refs hold.
func (r *Repo) recentObjects(ctx context.Context, visit func(ID)) {
	r.listObjects(ctx, nil, visit, "--max-count="+recentCommits, "--all")
}

// listObjects shows visit the selected objects that are on this machine, as far
// as git gets. With --missing, a partial clone does not try to fetch the others.
func (r *Repo) listObjects(ctx context.Context, stdin io.Reader, visit func(ID), selection ...string) {
	args := append([]string{"rev-list", "--objects", "--no-object-names", "--missing=allow-any"}, selection...)
	_ = r.stream(ctx, host.Call{Args: args, Stdin: stdin}, '\n', func(line []byte) error {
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

// ReadBlobs shows visit the content of each blob in turn. That of a missing one is nil.
func (r *Repo) ReadBlobs(ctx context.Context, blobs []ID, visit func(at int, size int64, content io.Reader) error) error {
	output, input := io.Pipe()
	defer output.Close()
	go func() {
		_, err := r.run(ctx, host.Call{Args: []string{"cat-file", "--buffer", "--batch=%(objectsize)"}, Stdin: idLines("", blobs), Stdout: input})
		input.CloseWithError(err)
	}()
	reader := bufio.NewReader(output)
	for at := range blobs {
		heading, err := reader.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(heading), 10, 64)
		if err != nil { // "ID missing"
			err = visit(at, 0, nil)
		} else {
			content := &io.LimitedReader{R: reader, N: size}
			if err = visit(at, size, content); err == nil {
				_, err = reader.Discard(int(content.N) + len("\n"))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Pack writes the objects that tips hold and others do not, as one pack.
func (r *Repo) Pack(ctx context.Context, tips, others []ID, out io.Writer) error {
	revisions := io.MultiReader(idLines("", tips), idLines("^", others))
	_, err := r.run(ctx, host.Call{Args: []string{"pack-objects", "--revs", "--stdout", "--quiet", "--window=0"}, Stdin: revisions, Stdout: out})
	return err
}

// idLines returns a line for each ID that is not empty.
func idLines(prefix string, ids []ID) io.Reader {
	var lines bytes.Buffer
	for _, id := range ids {
		if id != "" {
			lines.WriteString(prefix + string(id) + "\n")
		}
	}
	return &lines
}

// InHead returns the objects that the current commit has at some paths.
func (r *Repo) InHead(ctx context.Context, paths []string) (map[string]ID, error) {
	found := map[string]ID{}
	var questions strings.Builder
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return strings.ContainsAny(path, "\r\n") })
	for _, path := range paths {
		questions.WriteString("HEAD:" + path + "\n")
	}
	if len(paths) == 0 {
		return found, nil
	}
	out, err := r.run(ctx, host.Call{Args: []string{"cat-file", "--buffer", "--batch-check=%(objectname)"}, Stdin: strings.NewReader(questions.String())})
	for i, answer := range records(out, "\n") {
		if !strings.Contains(answer, " ") && i < len(paths) { // "NAME missing"
			found[paths[i]] = ID(answer)
		}
	}
	return found, err
}
