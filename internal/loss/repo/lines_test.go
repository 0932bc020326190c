package repo_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

// busy returns a repository with uncommitted work, two stashes, a worktree, and
// a main that is 3 commits ahead of origin's and 2 behind.
func busy(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	s := sandbox.New(t)
	s.Git("init", "-b", "main")
	files := inline("100644", ".gitignore", ".env\nbuild/\n")
	for _, name := range []string{"README", "src/a.go", "src/b.go", "docs/gone.md"} {
		files += inline("100644", name, name)
	}
	stream := commit("refs/heads/merged", "Start", "", files)
	for ref, subjects := range map[string]string{
		"refs/heads/main": "One Two Three", "refs/remotes/origin/main": "Theirs More", "refs/heads/topic": "Topic",
		"refs/remotes/origin/old": "Old",
	} {
		parent := "refs/heads/merged"
		for subject := range strings.FieldsSeq(subjects) {
			stream, parent = stream+commit(ref, subject, parent, files), ""
		}
	}
	fastImport(t, s, stream)
	s.Git("remote", "add", "origin", "../origin")
	s.Git("branch", "-u", "origin/main")
	s.Git("checkout", "-f", "merged")
	for _, message := range []string{"older", "newer"} {
		s.Write("README", message)
		s.Git("stash", "push", "-m", message)
	}
	s.Git("tag", "v1")
	s.Git("tag", "-m", "Annotated", "v2")
	s.Git("checkout", "main")
	s.Git("worktree", "add", "--detach", "../tree")
	s.Files("../tree/notes", "src/a.go", "src/draft.go", ".env", "build/out.o")
	s.Write("src/a.go", "edit")
	makeRoom(s, "docs/gone.md")
	return s
}

// describe gives a finding's lines, with commit ids left out.
func describe(finding losstest.Finding) string {
	if finding.Rule == nil {
		return "passes"
	}
	if finding.Radius == nil {
		return finding.Rule.ID
	}
	lines := append([]string{finding.Scope.String(), finding.Radius.Detail}, finding.Radius.Notes...)
	text := strings.TrimSuffix(strings.Join(append(lines, finding.Radius.Loss), " | "), " | ")
	return regexp.MustCompile(`\b[0-9a-f]{7} `).ReplaceAllString(text, "")
}

func TestLines(t *testing.T) {
	t.Parallel()
	const (
		early       = " | Measured before the other commands on the line have run. | "
		lostA       = "Cannot be recovered: 1 file (src/a.go)"
		recoverable = "Recoverable: everything is committed or can be rebuilt"
		unrecorded  = "Git keeps no record of a remote's tags, so what they overwrite is unknown."
		reset       = "PROJECT | Resets 1 modified file | Also creates 1 missing file | " + lostA
		forcePush   = "PROJECT | Force-pushes 3 commits to origin/main | Overwrites 2 commits on the remote, as of the last fetch"
	)
	s := busy(t)
	for _, c := range [][2]string{
		{"git reset --hard", reset},
		{"GIT_PAGER=cat git -c color.ui=never -C src reset --hard", reset},
		{"git --git-dir=.git --work-tree=. reset --hard", reset},
		{"git checkout :/src", "PROJECT | Discards changes in 1 file | " + lostA},
		{"git reset --hard HEAD~2", reset + ", 2 commits (Three, Two)"},
		{"git checkout src/a.go", "RESOURCE | Discards changes in 1 file | " + lostA},
		{"git checkout README", "RESOURCE | Discards changes in 0 files | " + recoverable},
		{"git restore src/a.go; git restore src", "PROJECT | Discards changes in 1 file" + early + lostA},
		{"git checkout -f old", "PROJECT | Discards changes in 1 file | Also creates 1 missing file | " + lostA},
		{"git checkout -- src/*", "PROJECT | Discards changes in 0 files | Git will refuse: a path matches no file that git knows"},
		{"git rm -rf .", "PROJECT | Deletes 4 tracked files | " + lostA},
		{"git rm -r .", "PROJECT | Deletes 0 tracked files | Git will refuse: files with uncommitted changes need -f"},
		{"git clean -fdx", "PROJECT | Removes 3 untracked files | Cannot be recovered: 2 files (.env, src/draft.go)"},
		{"git clean -fdx build", "PROJECT | Removes 1 untracked file | " + recoverable},
		{"git clean -d", "PROJECT | Removes 0 untracked files | Git will refuse: clean needs -f"},
		{"git worktree remove -f ../tree", "PROJECT | Deletes a worktree with 7 files | Cannot be recovered: 1 file (" + s.Path("../tree/notes") + ")"},

		{"git push --force origin main", forcePush},
		{"git push -f", forcePush},
		{"git push origin +topic", "PROJECT | Force-pushes 1 commit to origin/topic | Overwrites 0 commits on the remote, as of the last fetch"},
		{"git push -f --tags", "PROJECT | Force-pushes 2 tags to origin | " + unrecorded},
		{"git push origin +v1 v2", "PROJECT | Force-pushes 1 tag to origin | " + unrecorded},
		{"git push origin +main v1", forcePush},
		{"git push -f origin topic --tags", "PROJECT | Force-pushes 1 commit to origin/topic | Also force-pushes 2 tags to origin | " + unrecorded},
		{"git push origin --delete old", "RESOURCE | Deletes remote branch 'origin/old' | Orphans 1 commit on the remote, as of the last fetch"},
		{"git branch -D topic", "RESOURCE | Deletes branch 'topic' | Cannot be recovered: 1 commit (Topic)"},
		{"git branch -D merged", "RESOURCE | Deletes branch 'merged' | " + recoverable},
		{"git branch -D absent", "RESOURCE | Deletes branch 'absent' | Git will refuse: branch 'absent' missing or checked out"},
		{"git switch topic && git branch -D main", "RESOURCE | Deletes branch 'main'" + early + "Cannot be recovered: 3 commits (Three, Two, One)"},
		{"git reset --hard && git clean -fd", "PROJECT | Removes 1 untracked file" + early + "Cannot be recovered: 1 file (src/draft.go)"},
		{"git branch -D merged topic", "RESOURCE | Deletes 2 branches ('merged', 'topic') | Cannot be recovered: 1 commit (Topic)"},
		{"git stash drop stash@{1}", "RESOURCE | Drops 1 stash | Cannot be recovered: 1 stash (On merged: older)"},
		{"git reflog delete stash@{1}", "RESOURCE | Drops 1 stash | Cannot be recovered: 1 stash (On merged: older)"},
		{"git stash drop; git stash drop", "RESOURCE | Drops 2 stashes" + early + "Cannot be recovered: 2 stashes (On merged: newer, On merged: older)"},
		{"git stash clear", "PROJECT | Drops 2 stashes | Cannot be recovered: 2 stashes (On merged: newer, On merged: older)"},
		{"git filter-branch --msg-filter cat", "PROJECT | Rewrites 4 commits"},
		{"git filter-branch -f merged..HEAD topic", "PROJECT | Rewrites 4 commits"},
		{"git filter-branch -- --branches", "PROJECT | Rewrites 5 commits"},
		{"git add -A", "PROJECT | Stages 3 files"},
		{"git commit -am 'a message'", "PROJECT | Commits 2 files"},

		// Whether these are risky depends on the repository.
		{"git checkout topic", "passes"},
		{"git checkout src", "PROJECT | Discards changes in 1 file | " + lostA},
		{"git checkout -B topic", "git:overwrite_branch"},
		{"git switch -C main origin/main", "git:overwrite_branch"},
		{"git branch -M topic", "git:overwrite_branch"},
		{"git branch -f topic main", "git:overwrite_branch"},
		{"git branch -M main", "passes"},
		{"git checkout -B main", "passes"},
		{"git branch -f fresh topic", "passes"},

		// Any number would be a guess.
		{`git reset --hard "$REV"`, "git:reset"},
		{"git reset --hard no-such-branch", "git:reset"},
		{"git reset --hard --recurse-submodules", "git:reset"},
		{"git --work-tree=src reset --hard", "git:reset"},
		{"git -C src --git-dir=../.git reset --hard", "git:reset"},
		{"git checkout :/Three", "git:checkout_discard_paths"},
		{"HOME=/ git clean -fd", "git:clean_force"},
		{"git -c core.excludesFile=x clean -fd", "git:clean_force"},
		{`cd "$DIR" && git clean -fd`, "git:clean_force"},
		{"git push -f ../origin main", "git:force_push"},
		{"git push -f --tags --all", "git:force_push"},
		{"git push origin :refs/tags/v1", "git:push_delete_branch"},
		{"git stash -k && git reset --hard", "git:reset"},
		{"git commit -m x && git push -f", "git:force_push"},
		{"git stash push; git stash drop", "git:stash_drop"},
		{strings.Repeat("git branch -D topic;", 201), "git:force_delete_branch"},
		{"git stash drop 2", "git:stash_drop"},
	} {
		if got := describe(check(t, s, c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestUnusualSurroundings(t *testing.T) {
	t.Parallel()
	type box = *sandbox.Sandbox
	for _, c := range []struct {
		name       string
		prepare    func(box)
		line, want string
	}{
		{"no git", func(s box) { s.Setenv("PATH", s.Path("src")) }, "git reset --hard", "git:reset"},
		{"no repository", func(s box) { makeRoom(s, ".git") }, "git reset --hard", "git:reset"},
		{"exported GIT_DIR", func(s box) { s.Setenv("GIT_DIR", "/elsewhere") }, "git reset --hard", "git:reset"},
		{"detached", func(s box) { s.Git("checkout", "--detach") }, "git push -f", "git:force_push"},
		{"no commit yet", func(s box) { makeRoom(s, ".git"); s.Git("init"); s.Git("add", "README") }, "git reset --hard",
			"PROJECT | Resets 1 modified file | Cannot be recovered: 1 file (README)"},
		{"submodule", func(s box) {
			s.Git("-c", "protocol.file.allow=always", "submodule", "add", s.Host.Dir, "lib")
			s.Git("commit", "-m", "Add a submodule")
			s.Files("lib/notes")
		}, "git rm -rf .", "PROJECT | Deletes 12 tracked files | Cannot be recovered: 2 files (lib/notes, src/a.go)"},
		{"force not required", func(s box) { s.Git("config", "clean.requireForce", "off") }, "git clean",
			"PROJECT | Removes 1 untracked file | Cannot be recovered: 1 file (src/draft.go)"},
		{"branch in a worktree", func(s box) { s.Git("-C", "../tree", "switch", "topic") }, "git branch -D topic",
			"RESOURCE | Deletes branch 'topic' | Git will refuse: branch 'topic' missing or checked out"},
		{"branch not fetched", func(s box) { s.Git("remote", "set-branches", "origin", "main") }, "git push -f origin topic", "git:force_push"},
		{"branch named like a folder", func(s box) { s.Git("branch", "src") }, "git checkout src", "passes"},
		{"branch named like a file", func(s box) { s.Git("update-ref", "refs/remotes/origin/next.js", "HEAD") }, "git checkout next.js", "passes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := busy(t)
			c.prepare(s)
			if got := describe(check(t, s, c.line)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestHangingGitCostsOnlyTheLine(t *testing.T) {
	s := sandbox.New(t)
	s.Git("init")
	s.StandIn("git", "exec sleep 60")
	t.Parallel() // It waits for the whole deadline.
	g := guard.Guard{Host: s.Host, Config: config.Config{Settings: policy.Defaults()}}
	got, err := g.Check(t.Context(), guard.Request{Line: "git reset --hard"})
	if err != nil || len(got.Findings) != 1 || losstest.Findings(got)[0].Radius != nil {
		t.Errorf("got %+v, %v", got.Findings, err)
	}
}

// BenchmarkLargeRepository measures commands among 100,000 tracked files, 100
// of them modified and 100 more untracked, beside "git status" as the yardstick.
func BenchmarkLargeRepository(b *testing.B) {
	const folders, perFolder = 1000, 100
	s := sandbox.New(b)
	s.Git("init", "-b", "main")
	var files strings.Builder
	for n := range folders * perFolder {
		name := fmt.Sprintf("src/%03d/%02d.txt", n/perFolder, n%perFolder)
		files.WriteString(inline("100644", name, name))
	}
	fastImport(b, s, commit("refs/heads/main", "Start", "", files.String()))
	s.Git("reset", "--hard")
	for n := range perFolder {
		s.Files(fmt.Sprintf("notes/%02d.txt", n))
		s.Write(fmt.Sprintf("src/000/%02d.txt", n), "edit")
	}

	b.Run("git status", func(b *testing.B) {
		for b.Loop() {
			s.Git("--no-optional-locks", "status", "--short")
		}
	})
	for _, line := range []string{"git reset --hard", "git checkout -- .", "git rm -rf .", "git clean -fdx", "rm -rf src"} {
		b.Run(line, func(b *testing.B) {
			for b.Loop() {
				radius := check(b, s, line).Radius
				if radius == nil || radius.Impact.AtLeast || !strings.Contains(radius.Loss, "recovered: 100 files") {
					b.Fatalf("got %+v within %s", radius, loss.Deadline)
				}
			}
		})
	}
}
