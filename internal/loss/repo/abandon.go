package repo

import (
	"bytes"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// maxConflictSize is the largest file that is searched for the marks of a conflict.
const maxConflictSize = 8 << 20

// abort measures giving up a merge, rebase, cherry-pick or revert that has stopped. What git itself
// wrote can be had again by repeating the command, so only what was edited since then counts.
func (c call) abort(ctx context.Context) error {
	c.entry.Unknown |= loss.Opaque // It moves refs and other files too.
	if _, stopped := c.StoppedAt(); !stopped {
		return nil
	}
	index, err := c.Index()
	if err != nil {
		return err
	}
	head, err := c.Head()
	if err != nil {
		return err
	}
	resolved, err := c.Resolved(ctx)
	resetsAll := c.entry.Step.Args.Subcommand() == "rebase" // The others keep edits to files that they did not touch.
	for _, entry := range index {
		involved := entry.Conflicted || entry.Blob != head.Blob(entry.Path)
		if involved && (c.editedSinceStop(entry) || slices.Contains(resolved, entry.Path)) || !involved && resetsAll && c.edited(entry) {
			c.files.touched[c.Root+"/"+entry.Path] = true
		}
	}
	return err
}

// editedSinceStop reports whether someone has changed a file since git stopped for a conflict.
func (c call) editedSinceStop(entry *git.Entry) bool {
	stop, _ := c.StoppedAt()
	file := c.Root + "/" + entry.Path
	info, err := os.Lstat(file)
	switch {
	case err != nil:
		return false
	case info.ModTime().After(stop):
		return true
	case !entry.Conflicted:
		return c.edited(entry)
	}
	// Times are coarse. A side that is there without marks is committed, which the tally finds out.
	text, err := host.ReadSmall(file, maxConflictSize)
	return err != nil || !bytes.Contains(text, []byte("<<<<<<< "))
}

// takeSide measures "git checkout --ours" and "--theirs".
func (c call) takeSide(ctx context.Context) error {
	changes, err := c.tracked(ctx, c.pathspec(c.operands()))
	for _, change := range changes {
		if entry := change.staged; entry.Conflicted && c.editedSinceStop(entry) || !entry.Conflicted && c.edited(entry) {
			c.files.touched[c.Root+"/"+entry.Path] = true
		}
	}
	return err
}

// narrowCheckout measures "git sparse-checkout set". In cone mode, git deletes a tracked folder
// that falls outside with the ignored files in it, unless it holds other work.
func (c call) narrowCheckout(ctx context.Context) error {
	c.entry.Unknown |= loss.Opaque
	if c.args.Has("--no-cone") || !c.args.Has("--cone") && !c.Config.Bool("core.sparsecheckoutcone", true) {
		return nil
	}
	index, err := c.Index()
	if err != nil || c.args.Has("--stdin") {
		return loss.ErrUnmeasurable
	}
	others, err := c.Untracked(ctx, git.Pathspec{}, false)
	if err != nil {
		return err
	}
	ignored, err := c.IgnoredPaths()
	for _, name := range ignored {
		folder := c.outsideCone(name)
		holdsOther := func(other string) bool { return paths.Within(other, folder) }
		if tracked := index.Below(folder); folder != "" && len(tracked) > 0 && !slices.ContainsFunc(tracked, c.edited) && !slices.ContainsFunc(others, holdsOther) {
			c.files.removeAll(c.Root + "/" + strings.TrimSuffix(name, "/"))
		}
	}
	return err
}

// outsideCone returns the outermost folder above a file that the command's operands leave out, or "".
func (c call) outsideCone(name string) (folder string) {
	for dir := path.Dir(strings.TrimSuffix(name, "/")); dir != "."; dir = path.Dir(dir) {
		inCone := func(operand string) bool { return paths.Overlap(path.Clean(c.path(operand)), c.Root+"/"+dir) }
		if !slices.ContainsFunc(c.operands(), inCone) {
			folder = dir
		}
	}
	return folder
}
