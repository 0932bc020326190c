package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/paths"
)

func committed(t *testing.T, initFlags ...string) *sandbox.Sandbox {
	t.Helper()
	s := sandbox.New(t)
	s.Git(append([]string{"init", "-b", "main"}, initFlags...)...)
	s.Files("src/a", "b")
	s.Git("add", "-A")
	s.Git("commit", "-m", "Start")
	return s
}

func repositories(s *sandbox.Sandbox) *Repositories {
	return NewRepositories(s.Host, new(paths.Resolver))
}

func snapshot(t *testing.T, s *sandbox.Sandbox) *Snapshot {
	t.Helper()
	at, found := repositories(s).Find(s.Host.Dir)
	snap, err := repositories(s).Snapshot(t.Context(), at, "")
	if !found || err != nil {
		t.Fatalf("found: %t, error: %v", found, err)
	}
	return snap
}

func TestFind(t *testing.T) {
	s := committed(t)
	s.Git("worktree", "add", "-b", "fix/one", "../tree")
	s.Git("worktree", "add", "--detach", "../loose")
	s.Git("clone", "--bare", ".", "../bare")
	s.Link("../link", "app/src")
	s.Write("src/broken/.git", "gitdir: nowhere\n")
	s.Write("../crlf/.git", "gitdir: ../app/.git\r\n")
	home := s.Host.Home()
	main := Location{home + "/app", home + "/app/.git", home + "/app/.git"}
	for _, c := range []struct {
		dir    string
		want   Location
		branch string
	}{
		{"app/src", main, "main"},
		{"link", main, "main"},
		{"app/src/broken", main, "main"},
		{"crlf", Location{home + "/crlf", main.GitDir, main.GitDir}, "main"},
		{"app/.git/refs", Location{"", main.GitDir, main.GitDir}, "main"},
		{"tree/src", Location{home + "/tree", main.GitDir + "/worktrees/tree", main.GitDir}, "fix/one"},
		{"loose", Location{home + "/loose", main.GitDir + "/worktrees/loose", main.GitDir}, ""},
		{"bare", Location{"", home + "/bare", home + "/bare"}, "main"},
	} {
		got, _ := repositories(s).Find(home + "/" + c.dir)
		if branch := repositories(s).Branch(t.Context(), got); got != c.want || branch != c.branch {
			t.Errorf("%s: got %+v on %q, want %+v on %q", c.dir, got, branch, c.want, c.branch)
		}
	}
	if at, found := repositories(s).Find(home); found {
		t.Errorf("found %+v outside any repository", at)
	}
}

func TestHasRef(t *testing.T) {
	s := committed(t)
	s.Git("branch", "packed/one")
	s.Git("pack-refs", "--all")
	s.Git("branch", "loose/one")
	at, _ := repositories(s).Find(s.Host.Dir)
	for name, want := range map[string]bool{"packed/one": true, "loose/one": true, "packed": false, "loose": false} {
		if got := repositories(s).HasRef(t.Context(), at, Heads+name); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestHolds(t *testing.T) {
	type box = *sandbox.Sandbox
	commit := func(s box, attributes, content string) {
		s.Write(".gitattributes", attributes)
		s.Write("b", content)
		past := time.Now().Add(-time.Hour)
		if err := os.Chtimes(s.Path("b"), past, past); err != nil {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond) // Makes the index newer than the file, so that it is trusted.
		s.Git("add", "-A")
		s.Git("commit", "-m", "More")
	}
	for _, c := range []struct {
		name    string
		prepare func(box)
		want    bool
	}{
		{"untouched", func(s box) { commit(s, "", "one\n") }, true},
		{"rewritten alike", func(s box) { s.Files("b") }, true},
		{"longer than a chunk", func(s box) {
			long := strings.Repeat("line\n", len(chunk{}))
			commit(s, "", long)
			s.Write("b", long)
		}, true},
		{"CRLF", func(s box) { commit(s, "b text", "one\r\n"); s.Write("b", "one\r\n") }, true},
		{"CRLF added later", func(s box) { s.Write("b", "b\r\n") }, false},
		{"intent to add", func(s box) { s.Git("rm", "--cached", "b"); s.Write("b", "new"); s.Git("add", "-N", "b") }, false},
		{"edited with size and time kept", func(s box) {
			commit(s, "", "one\n")
			info, _ := os.Stat(s.Path("b"))
			s.Write("b", "two\n")
			if err := os.Chtimes(s.Path("b"), info.ModTime(), info.ModTime()); err != nil {
				t.Fatal(err)
			}
		}, false},
		{"part is filtered out", func(s box) {
			s.Git("config", "filter.strip.clean", "head -n 1")
			commit(s, "b filter=strip", "code\nresults\n")
		}, false},
	} {
		for _, format := range []string{"sha1", "sha256"} {
			t.Run(c.name+"/"+format, func(t *testing.T) {
				s := committed(t, "--object-format="+format)
				c.prepare(s)
				if got, _, err := snapshot(t, s).IsCommitted("b", nil); got != c.want || err != nil {
					t.Errorf("got %t, %v", got, err)
				}
			})
		}
	}
}

func TestSnapshotCallsGitAFixedNumberOfTimes(t *testing.T) {
	s := committed(t)
	realGit, err := s.Host.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	s.StandIn("git", `echo call >>"$HOME/calls"; exec '`+realGit+`' "$@"`)
	snap := snapshot(t, s)
	for _, path := range slices.Repeat([]string{"src/a", "b", "missing"}, 10) {
		_, _, holdsErr := snap.IsCommitted(path, nil)
		_, ignoredErr := snap.Ignored(path)
		if err := errors.Join(holdsErr, ignoredErr); err != nil {
			t.Fatal(err)
		}
	}
	calls, _ := os.ReadFile(s.Path("../calls"))
	if got := strings.Count(string(calls), "call"); got != 6 {
		t.Errorf("git ran %d times, want 1 to open and 5 for the snapshot", got)
	}
}

func TestSnapshotOfAPath(t *testing.T) {
	s := committed(t)
	s.Files(":[a]*/deep/x", ":a/x")
	s.Git("add", "-A")
	s.Git("commit", "-m", "More")
	part := snapshot(t, s).snapshot(t.Context(), ":[a]*")
	for path, want := range map[string]bool{":[a]*/deep/x": true, ":a/x": false, "b": false} {
		if got, _, err := part.IsCommitted(path, nil); got != want || err != nil {
			t.Errorf("%s: got %t, %v", path, got, err)
		}
	}
}

func TestSnapshotOfAPathKnowsWhatIsIgnored(t *testing.T) {
	s := committed(t)
	s.Write(".gitignore", "dist\n*.log\n")
	s.Files("dist/sub/deep/x", "src/run.log", "src/draft", "new/run.log", "new/draft")
	for file, want := range map[string]bool{"dist/sub/deep/x": true, "src/run.log": true, "new/run.log": true, "src/draft": false, "new/draft": false} {
		for within := file; within != "."; within = filepath.Dir(within) {
			if got, err := snapshot(t, s).snapshot(t.Context(), within).Ignored(file); got != want || err != nil {
				t.Errorf("%s within %s: got %t, %v", file, within, got, err)
			}
		}
	}
}

func TestAChangedFileCostsOnlyTheIndex(t *testing.T) {
	s := committed(t)
	s.Write("b", "edited")
	snap := snapshot(t, s)
	if _, err := snap.Index(); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(s.Path(".git")); err != nil { // Any further question would fail.
		t.Fatal(err)
	}
	if held, content, err := snap.IsCommitted("b", nil); held || content != HashText([]byte("edited"), "") || err != nil {
		t.Errorf("got %t, %q, %v", held, content, err)
	}
}

func TestWordsAreNeverOptions(t *testing.T) {
	s := committed(t)
	s.Files("junk")
	snap := snapshot(t, s)
	for _, word := range []string{"--all", "--output=x", "HEAD\nHEAD", ":b"} {
		if id, err := snap.Resolve(t.Context(), word); id != "" || err != nil {
			t.Errorf("%q resolves to %q, %v", word, id, err)
		}
	}
	paths := Pathspec{Dir: s.Host.Dir, Patterns: []string{"--no-dry-run", "--force", "."}}
	got, err := snap.WouldClean(t.Context(), Cleaning{Paths: paths, Excludes: []string{"--no-dry-run"}, Repositories: true})
	if _, statErr := os.Stat(s.Path("junk")); statErr != nil || err != nil || !slices.Equal(got, []string{s.Path("junk")}) {
		t.Errorf("got %q, %v, %v", got, err, statErr)
	}
}

func TestOpenRefusesAMovedWorkingTree(t *testing.T) {
	s := committed(t)
	s.Git("config", "core.worktree", s.Path("src"))
	at, _ := repositories(s).Find(s.Host.Dir)
	if _, err := repositories(s).Open(t.Context(), at); err == nil {
		t.Error("no error")
	}
}

func TestSparseIndexIsNotExpanded(t *testing.T) {
	s := committed(t)
	s.Git("sparse-checkout", "set", "--cone", "--sparse-index", "other")
	if _, err := snapshot(t, s).Index(); !errors.Is(err, errSparseIndex) {
		t.Errorf("got %v", err)
	}
}
