package git

import (
	"context"
	"fmt"
	"io"
	"strings"

	"shellfirm/internal/sys/host"
)

// reflogMessage marks the refs that a [Restorer] moves.
const reflogMessage = "shellfirm undo"

// Restorer puts objects, refs and index entries back. It is the only thing that
// writes to a repository, and it too runs no hook and no filter.
type Restorer struct{ Repo *Repo }

func (r Restorer) feed(ctx context.Context, input io.Reader, args ...string) error {
	_, err := r.Repo.run(ctx, host.Call{Args: args, Stdin: input})
	return err
}

// AddPack adds the objects of a [Repo.Pack].
func (r Restorer) AddPack(ctx context.Context, pack io.Reader) error {
	return r.feed(ctx, pack, "index-pack", "--stdin")
}

// AddBlob adds one blob.
func (r Restorer) AddBlob(ctx context.Context, content io.Reader) error {
	return r.feed(ctx, content, "hash-object", "-w", "--no-filters", "--stdin")
}

// MoveRef points a ref at an object, unless it no longer holds from. The empty ID stands for a ref that is absent.
func (r Restorer) MoveRef(ctx context.Context, name string, from, to ID) error {
	command := fmt.Sprintf("update %s\x00%s\x00%s\x00", name, to, from)
	if from == "" {
		command = fmt.Sprintf("create %s\x00%s\x00", name, to)
	}
	return r.feed(ctx, strings.NewReader(command), "update-ref", "-m", reflogMessage, "--no-deref", "-z", "--stdin")
}

// MoveHead makes HEAD a commit or [Attached] to a branch, and leaves the files alone.
func (r Restorer) MoveHead(ctx context.Context, to ID) error {
	if strings.HasPrefix(string(to), Heads) {
		return r.feed(ctx, nil, "symbolic-ref", "-m", reflogMessage, Head, string(to))
	}
	return r.feed(ctx, nil, "update-ref", "-m", reflogMessage, "--no-deref", "--", Head, string(to))
}

// PushStash makes a commit the newest stash entry.
func (r Restorer) PushStash(ctx context.Context, stash Commit) error {
	return r.feed(ctx, nil, "update-ref", "--create-reflog", "-m", stash.Subject, "--", StashRef, string(stash.ID))
}

// Stage sets index entries by their paths. The zero Blob removes one.
func (r Restorer) Stage(ctx context.Context, entries map[string]Blob) error {
	none := strings.Repeat("0", len(r.Repo.hash(0, func(io.Writer) bool { return true })))
	var removals, additions strings.Builder // A file may take the place of a folder.
	for path, blob := range entries {
		if blob == (Blob{}) {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", none, path)
		} else {
			fmt.Fprintf(&additions, "%o %s\t%s\x00", blob.Mode, blob.ID, path)
		}
	}
	args, err := r.Repo.withoutFilters("update-index", "-z", "--index-info")
	if err != nil {
		return err
	}
	return r.feed(ctx, strings.NewReader(removals.String()+additions.String()), args...)
}
