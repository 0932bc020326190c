package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/git"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

const (
	maxFileBytes = shell.MaxLineBytes
	// headBytes is enough to tell a binary, and to read a shebang.
	headBytes = 512
)

// file is something that may hold commands.
type file struct {
	// name is for the report, and path is absolute.
	name, path string
	// top is the folder past which a Makefile's includes are not read.
	top  string
	open func() (io.ReadCloser, error)
}

// list returns the files that the options name, in order and each once.
func list(ctx context.Context, view disk.View, options Options) ([]file, error) {
	if view.Host.Dir == "" {
		return nil, errors.New("the working folder has been removed")
	}
	l := lister{ctx: ctx, view: view, dir: view.Paths.Follow(view.Host.Dir).Path}
	excluded, err := parseIgnores(l.dir, options.Exclude)
	if err != nil {
		return nil, fmt.Errorf("--exclude: %w", err)
	}
	l.excluded = excluded
	if options.Staged {
		err = l.addStaged(options.Paths)
	} else {
		err = l.addNamed(options.Paths)
	}
	slices.SortFunc(l.files, func(a, b file) int { return cmp.Compare(a.name, b.name) })
	return slices.CompactFunc(l.files, func(a, b file) bool { return a.name == b.name }), err
}

type lister struct {
	ctx  context.Context
	view disk.View
	// dir is the working folder, without links.
	dir      string
	excluded ignores
	files    []file
}

func (l *lister) absolute(name string) string {
	if !filepath.IsAbs(name) {
		name = l.dir + "/" + name
	}
	return l.view.Paths.Locate(name).Path
}

// add takes in a file that lies in top, unless it or a folder above it is excluded.
func (l *lister) add(path, top string, open func() (io.ReadCloser, error)) {
	for at := range paths.Upward(path) {
		if l.excluded.match(at, at != path) {
			return
		}
	}
	name := path
	if paths.Within(path, l.dir) || paths.Within(l.dir, top) && top != "/" {
		name, _ = filepath.Rel(l.dir, path) // Both are absolute.
	}
	l.files = append(l.files, file{name, path, top, open})
}

func (l *lister) addOnDisk(path, top string) {
	l.add(path, top, func() (io.ReadCloser, error) { return os.Open(path) })
}

func (l *lister) addNamed(names []string) error {
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		path := l.absolute(name)
		switch info, err := os.Stat(path); {
		case err != nil:
			return fmt.Errorf("%s: %w", name, errors.Unwrap(err))
		case info.IsDir():
			if err := l.addFolder(l.view.Paths.Follow(path).Path); err != nil {
				return err
			}
		case info.Mode().IsRegular():
			at, _ := l.view.Git.Find(filepath.Dir(path))
			l.addOnDisk(path, cmp.Or(at.Root, filepath.Dir(path)))
		default:
			return fmt.Errorf("%s: %w", name, host.ErrIrregular)
		}
	}
	return nil
}

// addFolder asks git for a folder's files, since it knows those that are tracked in spite of a pattern.
// Links and submodules are left out: what they hold is not this project's.
func (l *lister) addFolder(dir string) error {
	at, _ := l.view.Git.Find(dir)
	if at.Root == "" {
		return l.walk(dir, dir, nil)
	}
	repo, err := l.view.Git.Open(l.ctx, at)
	if err != nil {
		return err
	}
	all := git.Pathspec{Dir: dir, Optional: true}
	tracked, err := repo.Tracked(l.ctx, all, "")
	if err != nil {
		return err
	}
	untracked, err := repo.Untracked(l.ctx, all, false)
	if err != nil {
		return err
	}
	if len(tracked)+len(untracked) == 0 && dir != at.Root { // The folder is ignored, but it was asked for by name.
		return l.walk(dir, dir, nil)
	}
	for _, name := range slices.Concat(tracked, untracked) {
		path := filepath.Join(at.Root, name)
		if info, err := os.Lstat(path); errors.Is(err, fs.ErrPermission) || err == nil && info.Mode().IsRegular() {
			l.addOnDisk(path, at.Root)
		}
	}
	return nil
}

// walk lists a folder that no repository holds.
func (l *lister) walk(dir, top string, ignored ignores) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	own, _ := parseIgnores(dir, strings.Split(textOf(filepath.Join(dir, ".gitignore")), "\n")) // Git too passes over a bad pattern.
	ignored = slices.Concat(ignored, own)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git", entry.Name() == "node_modules", ignored.match(path, entry.IsDir()), l.excluded.match(path, entry.IsDir()):
		case entry.IsDir():
			if err := l.walk(path, top, ignored); err != nil {
				return err
			}
		case entry.Type().IsRegular():
			l.addOnDisk(path, top)
		}
	}
	return nil
}

func (l *lister) addStaged(names []string) error {
	at, _ := l.view.Git.Find(l.dir)
	if at.Root == "" {
		return errors.New("--staged needs a git repository")
	}
	repo, err := l.view.Git.Open(l.ctx, at)
	if err != nil {
		return err
	}
	index := l.view.Host.Getenv("GIT_INDEX_FILE")
	changes, err := repo.Staged(l.ctx, index)
	if err != nil {
		return err
	}
	var staged []string
	var blobs []git.ID
	for _, change := range changes {
		path := filepath.Join(at.Root, change.Path)
		isNamed := len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return paths.Within(path, l.absolute(name)) })
		if isNamed && (change.To.Mode == git.Regular || change.To.Mode == git.Executable) {
			staged, blobs = append(staged, path), append(blobs, change.To.ID)
		}
	}
	return repo.ReadBlobs(l.ctx, blobs, func(i int, _ int64, content io.Reader) error {
		if content == nil {
			return fmt.Errorf("%s: the staged content is missing from the repository", staged[i])
		}
		reader, text, err := load(staged[i], content)
		if reader != nil {
			l.add(staged[i], at.Root, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil })
		}
		return err
	})
}

// load returns the reader for a file's kind, and then its content up to one byte past the limit.
// Of any other file it reads only the start.
func load(path string, content io.Reader) (reader, []byte, error) {
	head, err := io.ReadAll(io.LimitReader(content, headBytes))
	if err != nil || len(head) == 0 || bytes.IndexByte(head, 0) >= 0 {
		return nil, nil, err
	}
	reader := readerFor(path, normalize(head))
	if reader == nil {
		return nil, nil, nil
	}
	rest, err := io.ReadAll(io.LimitReader(content, maxFileBytes+1-headBytes))
	text, _, _ := bytes.Cut(append(head, rest...), []byte{0}) // An installer may end in an archive.
	return reader, text, err
}

// textOf returns what a small regular file holds, or "".
func textOf(path string) string {
	text, _ := host.ReadSmall(path, maxFileBytes)
	return normalize(text)
}

func normalize(text []byte) string {
	return strings.ToValidUTF8(strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n"), "\ufffd")
}
