package git_test

import (
	"testing"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/git"
)

func TestHasStagedWithEitherHash(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		box := sandbox.New(t)
		box.Git("init", "--object-format="+hash)
		box.Write("staged", "one")
		box.Git("add", "staged")
		box.Write("new", "two")
		at, _ := git.At(box.Host.Dir)
		if !at.HasStaged(box.Path("staged")) || at.HasStaged(box.Path("new")) {
			t.Errorf("with %s, the staged file is not told from the new one", hash)
		}
	}
}
