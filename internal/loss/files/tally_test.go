package files_test

import (
	"os"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/sandbox"
)

const recoverable = report.Recoverable

// pushed returns a repository whose one commit is on a remote.
func pushed(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	s := sandbox.New(t)
	s.Setenv("GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z")
	s.Setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
	s.Git("init", "-b", "main")
	s.Write(".gitignore", "node_modules/\ncache/\n*.o\n.env\n")
	s.Files("src/a.go", "src/b.go", "build/script.sh")
	s.Link("src/link", "a.go")
	s.Git("add", "-A")
	s.Git("commit", "-m", "Start")
	s.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	return s
}

// remove measures the removal of some names. By surprise it is done with find, which removes no folder as a whole.
func remove(t *testing.T, s *sandbox.Sandbox, surprise bool, names ...string) report.Measurement {
	t.Helper()
	settings(s, "rebuildable_folders: [web/cache/]\n")
	if surprise {
		return *check(t, s, "find "+strings.Join(names, " ")+" -delete").Radius
	}
	return *check(t, s, "rm -r "+strings.Join(names, " ")).Radius
}

// dropObject damages the repository by removing a loose object.
func dropObject(t *testing.T, s *sandbox.Sandbox, name string) {
	t.Helper()
	id := strings.TrimSpace(s.Git("rev-parse", name))
	if err := os.Remove(s.Path(".git/objects/" + id[:2] + "/" + id[2:])); err != nil {
		t.Error(err)
	}
}

func TestLossLine(t *testing.T) {
	type box = *sandbox.Sandbox
	files := func(names ...string) func(box) { return func(s box) { s.Files(names...) } }
	hidden := func(flag string) func(box) {
		return func(s box) { s.Git("update-index", flag, "src/a.go"); s.Write("src/a.go", "edit") }
	}
	onBranch := func(s box) {
		s.Git("checkout", "-b", "topic")
		s.Write("src/a.go", "edit")
		s.Git("commit", "-am", "Edit")
		s.Git("checkout", "main")
	}
	const lostA = "Cannot be recovered: 1 file (src/a.go)"
	for _, c := range []struct {
		name    string
		prepare func(box)
		remove  string
		want    string
	}{
		{"committed", files(), "src", recoverable},
		{"renamed", func(s box) { s.Git("mv", "src/a.go", "src/c.go") }, "src", recoverable},
		{"modified", func(s box) { s.Write("src/a.go", "edit") }, "src", lostA},
		{"only staged", func(s box) { s.Write("src/a.go", "edit"); s.Git("add", "src") }, "src", lostA},
		{"held by another branch", func(s box) { onBranch(s); s.Write("src/a.go", "edit") }, "src", recoverable},
		{"held by a deleted branch", func(s box) { onBranch(s); s.Git("branch", "-D", "topic"); s.Write("src/a.go", "edit") }, "src", lostA},
		{"held by an older commit", func(s box) { s.Write("src/a.go", "edit"); s.Git("commit", "-am", "Edit"); s.Files("src/a.go") }, "src", recoverable},
		{"held by a stash", func(s box) { s.Write("src/a.go", "edit"); s.Git("stash"); s.Git("stash", "apply") }, "src", recoverable},
		{"object missing", func(s box) { dropObject(t, s, "HEAD:src/a.go") }, "src", lostA},
		{"object missing, renamed", func(s box) { dropObject(t, s, "HEAD:src/a.go"); s.Git("mv", "src/a.go", "src/c.go") }, "src",
			"Cannot be recovered: 1 file (src/c.go)"},
		{"object of another branch missing", func(s box) { onBranch(s); dropObject(t, s, "topic:src/a.go"); s.Write("src/a.go", "edit") }, "src", lostA},
		{"untracked copy", func(s box) { s.Write("src/c.go", "src/a.go\n") }, "src", "Cannot be recovered: 1 file (src/c.go)"},
		{"assume-unchanged", hidden("--assume-unchanged"), "src", lostA},
		{"skip-worktree, unchanged", func(s box) { s.Git("update-index", "--skip-worktree", "src/a.go") }, "src", recoverable},
		{"staged and undone", func(s box) { s.Write("src/a.go", "edit"); s.Git("add", "src"); s.Files("src/a.go") }, "src", recoverable},
		{"skip-worktree", hidden("--skip-worktree"), "src", lostA},
		{"precious first", files("src/1", "src/2", "src/3", "src/z/.env"), "src", "Cannot be recovered: 4 files (src/z/.env, src/1, src/2, …)"},
		{"precious by its folder", files("src/-a", "src/.aws/credentials"), "src", "Cannot be recovered: 2 files (src/.aws/credentials, src/-a)"},
		{"rebuildable", files("node_modules/x/y.js"), "node_modules", recoverable},
		{"rebuildable by settings", files("web/cache/page", "web/a"), "web/cache", recoverable},
		{"ignored elsewhere", files("cache/page"), "cache", "Cannot be recovered: 1 file (cache/page)"},
		{"precious in rebuildable", files("node_modules/x.js", "node_modules/dev.db"), "node_modules", "Cannot be recovered: 1 file (node_modules/dev.db)"},
		{"rebuildable but not ignored", files("build/x.o", "build/new.sh"), "build", "Cannot be recovered: 2 files (build/new.sh, build/x.o)"},
		{"untracked folder, partly ignored", files("target/a/x.o", "target/a/notes", "target/b/y.o"), "target",
			"Cannot be recovered: 3 files (target/a/notes, target/a/x.o, target/b/y.o)"},
		{"pushed git folder", files(), ".git", ""},
		{"git folder", func(s box) {
			s.Git("commit", "--allow-empty", "-m", "Local")
			s.Write("src/a.go", "edit")
			s.Git("stash", "push", "-m", "idea")
		}, ".git", "Cannot be recovered: 1 commit (b48b0ea Local), 1 stash (1ba4277 On main: idea)"},
		{"linked worktree", func(s box) { s.Git("worktree", "add", "tree") }, "tree", recoverable},
		{"submodule", func(s box) { s.Git("-c", "protocol.file.allow=always", "submodule", "add", s.Host.Dir, "lib") }, "lib", recoverable},
		{"clone in rebuildable", func(s box) { s.Git("clone", ".", "node_modules/x"); s.Files("node_modules/x/fix.js") }, "node_modules",
			"Cannot be recovered: 1 file (node_modules/x/fix.js)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := pushed(t)
			c.prepare(s)
			got := remove(t, s, false, c.remove)
			if got.Loss != c.want {
				t.Errorf("got %q, want %q", got.Loss, c.want)
			}
		})
	}
}

func TestRepositoryRemovedToo(t *testing.T) {
	s := pushed(t)
	s.Git("update-ref", "-d", "refs/remotes/origin/main")
	if got := *remove(t, s, false, "src", ".git").Impact.Unrecoverable; got != 3 {
		t.Errorf("announced: %d files lost, want the 3 in src", got)
	}
	if got := *remove(t, s, true, "src", ".git/HEAD").Impact.Unrecoverable; got != 4 {
		t.Errorf("by surprise: %d files lost, want HEAD and the 3 in src", got)
	}
}

func TestBorrowedObjectsRemovedToo(t *testing.T) {
	s := pushed(t)
	s.Git("clone", "--shared", ".", "../copy")
	if got := *remove(t, s, false, "../copy/src", ".git").Impact.Unrecoverable; got != 3 {
		t.Errorf("%d files lost, want 3", got)
	}
}

func TestPartialCloneHoldsOnlyWhatItHasFetched(t *testing.T) {
	s := pushed(t)
	s.Write("src/a.go", "second")
	s.Write("src/b.go", "second too")
	s.Git("commit", "-am", "Second")
	s.Git("config", "uploadpack.allowFilter", "true")
	s.Git("clone", "--filter=blob:none", "file://"+s.Host.Dir, "../partial")
	s.Host.Dir = s.Path("../partial")
	if got := remove(t, s, false, "src").Loss; got != recoverable {
		t.Errorf("clean: got %q", got)
	}
	s.Git("checkout", "HEAD~1", "src/b.go") // Fetches that version.
	s.Files("src/a.go")                     // As in the first commit, but never fetched.
	if got := remove(t, s, false, "src").Loss; got != "Cannot be recovered: 1 file (src/a.go)" {
		t.Errorf("older versions: got %q", got)
	}
}

func TestSparsePartialCloneIsNotAskedForWhatItLeftOut(t *testing.T) {
	s := pushed(t)
	s.Git("config", "uploadpack.allowFilter", "true")
	s.Git("clone", "--filter=blob:none", "--sparse", "file://"+s.Host.Dir, "../partial")
	s.Host.Dir = s.Path("../partial")
	s.Git("sparse-checkout", "set", "src")
	s.Write("src/a.go", "edit")
	if got := remove(t, s, false, "src").Loss; got != "Cannot be recovered: 1 file (src/a.go)" {
		t.Errorf("got %q", got)
	}
}

func TestOutsideRepository(t *testing.T) {
	s := sandbox.New(t)
	s.Files("node_modules/a.js")
	if got := remove(t, s, false, "node_modules").Loss; got != "Cannot be recovered: 1 file (node_modules/a.js)" {
		t.Errorf("got %q", got)
	}
}

func TestNoClaimWithoutGit(t *testing.T) {
	s := pushed(t)
	s.Setenv("PATH", os.DevNull)
	if got := remove(t, s, false, "src"); got.Loss != "" || got.Impact.Unrecoverable != nil {
		t.Errorf("got %+v, want no claim", got)
	}
}

func TestAHangingGitCostsOnlyTheLosses(t *testing.T) {
	s := pushed(t)
	s.StandIn("git", "exec sleep 3600")
	t.Parallel() // It waits for most of the deadline.
	a, err := guard.Guard{Host: s.Host, Config: config.LoadPersonal(s.Host)}.Check(t.Context(), guard.Request{Line: "rm -r src"})
	must(t, err)
	if got := report.Of(a).Measurement; got.Loss != "" || got.Impact != nil && got.Impact.Unrecoverable != nil {
		t.Errorf("got %+v, want no claim", got)
	}
}
