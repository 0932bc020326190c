package userfile

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"shellfirm/internal/sandbox"
)

func TestReplaceWritesThroughLinks(t *testing.T) {
	box := sandbox.New(t)
	box.Write("dotfiles/old", "before")
	box.Link("existing", "dotfiles/old")
	box.Link("dangling", "dotfiles/deep/new")
	if err := os.Chmod(box.Path("dotfiles/old"), 0o640); err != nil {
		t.Fatal(err)
	}
	for link, mode := range map[string]fs.FileMode{"existing": 0o640, "dangling": 0o600} {
		path := box.Path(link)
		if err := Replace(path, []byte("after"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Readlink(path); err != nil {
			t.Errorf("%s is no longer a link: %v", link, err)
		}
		if text, err := Read(path); string(text) != "after" {
			t.Errorf("%s holds %q, %v", link, text, err)
		}
		if info, err := os.Stat(path); err != nil || info.Mode() != mode {
			t.Errorf("%s: got %v, %v; want mode %v", link, info, err, mode)
		}
	}
}

// As with any other program, root may write a read-only file and nobody else may.
func TestReplaceHeedsPermissions(t *testing.T) {
	box := sandbox.New(t)
	box.Write("managed", "before")
	if err := os.Chmod(box.Path("managed"), 0o444); err != nil {
		t.Fatal(err)
	}
	want := fs.ErrPermission
	if os.Getuid() == 0 {
		want = nil
	}
	if err := Replace(box.Path("managed"), nil, 0o600); !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
	if err := Replace(box.Path("."), nil, 0o600); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v for a folder, want a permission error", err)
	}
}

func TestReplaceKeepsHardLinks(t *testing.T) {
	box := sandbox.New(t)
	box.Write("one", "before")
	if err := os.Link(box.Path("one"), box.Path("other")); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"a longer text", "short"} {
		if err := Replace(box.Path("one"), []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
		if text, err := Read(box.Path("other")); string(text) != want {
			t.Errorf("the other name holds %q, %v; want %q", text, err, want)
		}
	}
}

func TestRootLeavesFilesToTheirUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	const user, group = 1234, 5678
	box := sandbox.New(t)
	box.Write("home/old", "before")
	if err := errors.Join(
		os.Chown(box.Path("home"), user, group), os.Chown(box.Path("home/old"), user, group),
		Replace(box.Path("home/old"), nil, 0o600), Replace(box.Path("home/a/b/new"), nil, 0o600),
	); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"old", "a", "a/b", "a/b/new"} {
		if info, err := os.Stat(box.Path("home/" + name)); err != nil || stat(info).Uid != user || stat(info).Gid != group {
			t.Errorf("%s has another owner: %+v, %v", name, info, err)
		}
	}
}
