package loss

import (
	"bytes"
	"context"
	"io"
	"os"
	"path"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/git"
)

const (
	// sizeDeadline is short, since a person is waiting and the verdict does not depend on the answer.
	sizeDeadline = 500 * time.Millisecond
	// maxComparedSize bounds both versions of a file whose lines are counted.
	maxComparedSize = 1 << 20
)

// FileSize says how much work a lost file holds.
type FileSize struct {
	Path     string
	Modified time.Time
	// Added and Removed count lines since the last commit. Both are 0 if there is no text to compare.
	Added, Removed int
}

// Sizes describes those of a few lost files that can be looked at in time.
func Sizes(ctx context.Context, view disk.View, items []Item) (sizes []FileSize) {
	ctx, cancel := context.WithTimeout(ctx, sizeDeadline)
	defer cancel()
	found := make(chan FileSize, len(items))
	go func() {
		defer close(found)
		for _, item := range items {
			// The working file says nothing of a version that is only staged.
			if info, err := os.Lstat(item.Path()); err == nil && !item.staged {
				size := FileSize{Path: item.Path(), Modified: info.ModTime()}
				if info.Mode().IsRegular() && info.Size() <= maxComparedSize {
					size.countLines(ctx, view.Git)
				}
				found <- size
			}
		}
	}()
	for {
		select {
		case size, more := <-found:
			if !more {
				return sizes
			}
			sizes = append(sizes, size)
		case <-ctx.Done():
			return sizes
		}
	}
}

// countLines compares the two versions here, since "git diff" would run filters and diff drivers.
func (s *FileSize) countLines(ctx context.Context, repositories *git.Repositories) {
	committed, ok := committedVersion(ctx, repositories, s.Path)
	if !ok || !isPlainText(committed) {
		return
	}
	working, err := os.ReadFile(s.Path)
	if err != nil || !isPlainText(working) {
		return
	}
	withLF := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	_, hunks, _ := bytes.Cut(diff.Diff("", withLF(committed), "", withLF(working)), []byte("\n@@"))
	s.Added, s.Removed = bytes.Count(hunks, []byte("\n+")), bytes.Count(hunks, []byte("\n-"))
}

func committedVersion(ctx context.Context, repositories *git.Repositories, file string) (content []byte, ok bool) {
	at, _ := repositories.Find(path.Dir(file))
	repo, err := repositories.Open(ctx, at)
	if err != nil {
		return nil, false
	}
	name := strings.TrimPrefix(file, at.Root+"/")
	blobs, err := repo.InHead(ctx, []string{name})
	if err != nil || blobs[name] == "" {
		return nil, false
	}
	err = repo.ReadBlobs(ctx, []git.ID{blobs[name]}, func(_ int, size int64, blob io.Reader) (err error) {
		if blob == nil || size > maxComparedSize {
			return ErrUnmeasurable
		}
		content, err = io.ReadAll(blob)
		return err
	})
	return content, err == nil
}

// isPlainText is false for a binary file, and for the pointer that Git LFS commits in a file's place.
func isPlainText(content []byte) bool {
	return bytes.IndexByte(content, 0) < 0 && !bytes.HasPrefix(content, []byte("version https://git-lfs."))
}
