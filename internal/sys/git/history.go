package git

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"shellfirm/internal/sys/host"
)

// The places where refs live.
const (
	Heads    = "refs/heads/"
	Tags     = "refs/tags/"
	Remotes  = "refs/remotes/"
	StashRef = "refs/stash"
	Head     = "HEAD"
)

// Attached returns what HEAD holds while a branch is checked out.
func Attached(branch string) ID { return ID(Heads + branch) }

// Refs maps full names to what they point at.
type Refs map[string]ID

// FullName returns the ref that a short name stands for, or "".
func (refs Refs) FullName(name string) string {
	for _, prefix := range []string{"", "refs/", Tags, Heads, Remotes} {
		if refs[prefix+name] != "" {
			return prefix + name
		}
	}
	return ""
}

// Commit is a commit or a stash entry.
type Commit struct {
	ID      ID     `json:"id"`
	Subject string `json:"subject"`
	Author  string `json:"author,omitempty"`
}

// String returns the commit as a one-line log shows it.
func (c Commit) String() string { return fmt.Sprintf("%.7s %s", c.ID, c.Subject) }

// Resolve returns the object that a revision names, or "" if there is none.
func (r *Repo) Resolve(ctx context.Context, revision string) (ID, error) {
	// ":path" would load the index, and a line break would ask a second question.
	inIndex := strings.HasPrefix(revision, ":") && (revision == ":/" || !strings.HasPrefix(revision, ":/"))
	if inIndex || strings.ContainsAny(revision, "\r\n") {
		return "", nil
	}
	out, err := r.run(ctx, host.Call{
		Args:  []string{"cat-file", "--batch-check=%(objectname)"},
		Stdin: strings.NewReader(revision + "\n"),
	})
	if strings.Contains(out, " ") { // "NAME missing" or "NAME ambiguous"
		return "", err
	}
	return ID(strings.TrimSpace(out)), err
}

// Refs returns every ref but the symbolic ones, which hold nothing of their own.
func (r *Repo) Refs(ctx context.Context) (Refs, error) {
	out, err := r.git(ctx, "for-each-ref", "--format=%(objectname) %(refname) %(symref)")
	refs := Refs{}
	for _, line := range records(out, "\n") {
		if fields := strings.Fields(line); len(fields) == 2 {
			refs[fields[1]] = ID(fields[0])
		}
	}
	return refs, err
}

// Commits returns the commits that tips hold and others do not, newest first.
// Empty IDs are passed over.
func (r *Repo) Commits(ctx context.Context, tips, others []ID) ([]Commit, error) {
	return r.listCommits(ctx, io.MultiReader(idLines("", tips), idLines("^", others)), "--stdin")
}

// Unpushed returns the commits that no remote-tracking ref holds, stashes aside.
func (r *Repo) Unpushed(ctx context.Context) ([]Commit, error) {
	return r.listCommits(ctx, nil, "--exclude="+StashRef, "--all", "--not", "--remotes")
}

// NeverContained reports whether tip holds a commit that neither replacement nor any earlier state of a ref holds.
func (r *Repo) NeverContained(ctx context.Context, ref string, tip, replacement ID) bool {
	if tip == "" || tip == replacement {
		return false
	}
	states := []ID{replacement}
	entries, _ := r.listCommits(ctx, nil, "--walk-reflogs", ref) // A ref may have no reflog.
	for _, entry := range entries {
		states = append(states, entry.ID)
	}
	foreign, err := r.Commits(ctx, []ID{tip}, states)
	return len(foreign) > 0 || err != nil
}

// Stashes returns the stash entries, stash@{0} first.
func (r *Repo) Stashes(ctx context.Context) ([]Commit, error) {
	if newest, err := r.Resolve(ctx, StashRef); newest == "" {
		return nil, err
	}
	return r.listCommits(ctx, nil, "--walk-reflogs", StashRef)
}

func (r *Repo) listCommits(ctx context.Context, stdin io.Reader, selection ...string) ([]Commit, error) {
	args := append(append([]string{"rev-list", "--format=%H %an%x00%s", "--encoding=UTF-8"}, selection...), "--")
	out, err := r.run(ctx, host.Call{Args: args, Stdin: stdin})
	var commits []Commit
	for _, line := range records(out, "\n") {
		if id, rest, _ := strings.Cut(line, " "); id != "commit" { // Each commit has a heading too.
			author, subject, _ := strings.Cut(rest, "\x00")
			commits = append(commits, Commit{ID(id), subject, author})
		}
	}
	return commits, err
}

// Pointers returns the refs, and HEAD: [Attached] to a branch, or else its commit.
func (r *Repositories) Pointers(ctx context.Context, repo *Repo) (Refs, error) {
	refs, err := repo.Refs(ctx)
	if branch := r.Branch(ctx, repo.Location); branch != "" {
		refs[Head] = Attached(branch)
	} else if err == nil {
		refs[Head], err = repo.Resolve(ctx, Head)
	}
	return refs, err
}

// HeadRef returns the name of the ref that moves with HEAD, among [Repositories.Pointers].
func (refs Refs) HeadRef() string {
	if branch := string(refs[Head]); strings.HasPrefix(branch, Heads) {
		return branch
	}
	return Head
}

// Contains reports whether a commit is tip or one of its ancestors.
func (r *Repo) Contains(ctx context.Context, tip, commit ID) bool {
	others, err := r.listCommits(ctx, strings.NewReader(string(commit)+"\n^"+string(tip)+"\n"), "--max-count=1", "--stdin")
	return err == nil && len(others) == 0
}

// CommitTime returns when a commit was made, or the zero time.
func (r *Repo) CommitTime(ctx context.Context, commit ID) time.Time {
	out, _ := r.run(ctx, host.Call{Args: []string{"rev-list", "--max-count=1", "--timestamp", "--stdin"}, Stdin: strings.NewReader(string(commit) + "\n")})
	digits, _, _ := strings.Cut(out, " ")
	if seconds, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return time.Unix(seconds, 0)
	}
	return time.Time{}
}
