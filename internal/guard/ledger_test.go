package guard_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"shellfirm/internal/front/report"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sandbox"
)

// pushedWork returns a repository with src committed, draft.txt untracked and .env
// ignored. Its last commit is held by main and origin/main alone.
func pushedWork(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	box.Git("init", "-b", "main")
	box.Git("init", "--bare", "../origin.git")
	box.Git("remote", "add", "origin", "../origin.git")
	box.Write(".gitignore", ".env\n")
	box.Files("src/a.go", "src/b.go", "b.txt")
	box.Git("add", ".")
	box.Git("commit", "-m", "Start")
	box.Git("commit", "--allow-empty", "-m", "Work")
	box.Git("push", "-u", "origin", "main")
	box.Files("draft.txt", ".env", "old/src/a.go")
	box.Write(".git/info/exclude", "old/\n")
	return box
}

func TestTheTopLevelSpeaksForTheWholeLine(t *testing.T) {
	const draft, work, absent = "Cannot be recovered: 1 file (draft.txt)", "Cannot be recovered: 1 commit (Work)", -1
	box := pushedWork(t)
	for _, c := range []struct {
		line, loss    string
		unrecoverable int
	}{
		{"rm -rf src && git reset --hard", report.Recoverable, 0},
		{"git reset --hard HEAD~1", report.Recoverable, 0},
		{"rm -rf src && git clean -fd", draft, 1},
		{"rm -rf src; rm draft.txt", draft, 1},
		{"rm draft.txt; git clean -fd; : > draft.txt", draft, 1},
		{"rm -rf src; cp b.txt draft.txt", draft, 1},
		{"git checkout . ; cp -r src old", "Cannot be recovered: 1 file (old/src/a.go)", absent},
		{"mv draft.txt src; rm -rf src", draft, absent},
		{"cp draft.txt copy.txt; rm -r draft.txt", draft, absent},
		{"rm -rf src && ./clean", "", absent},
		{`rm -rf src; rm "$FILE"`, "", absent},
		{"rm -rf src; ssh host.invalid rm -r src", "", absent},
		{"rm .gitignore; git clean -fd", draft, absent},
		{"git reset --hard HEAD~1 && git push --force-with-lease", work + ". Overwrites 1 commit on the remote, as of the last fetch", 1},
		{"git reset --hard HEAD~1; git branch -rd origin/main", work, 1},
		{"git tag kept; git reset --hard HEAD~1; git branch -rd origin/main", report.Recoverable, 0},
		{"git switch -c new HEAD~1; git branch -D main; git update-ref -d refs/remotes/origin/main", work, 1},
		{"git reset --hard HEAD~1 && git fetch --prune", "", absent},
		{"git fetch && git push -f", "", absent},
		{"rsync -T /tmp b.txt .env", "Cannot be recovered: 1 file (.env)", absent},
		{"git mv -f b.txt .env", "Cannot be recovered: 1 file (.env)", absent},
	} {
		top, unrecoverable := report.Of(losstest.Assess(t, box, c.line)).Measurement, absent
		if top.Impact != nil && top.Impact.Unrecoverable != nil {
			unrecoverable = *top.Impact.Unrecoverable
		}
		if loss := regexp.MustCompile(`\b[0-9a-f]{7} `).ReplaceAllString(top.Loss, ""); loss != c.loss || unrecoverable != c.unrecoverable {
			t.Errorf("%s: got %q and %d, want %q and %d", c.line, loss, unrecoverable, c.loss, c.unrecoverable)
		}
	}
}

func TestALineOpensARepositoryOnce(t *testing.T) {
	box := pushedWork(t)
	box.Write("src/a.go", "staged")
	box.Git("add", "src")
	box.Write("src/a.go", "edited")
	git, err := box.Host.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	box.StandIn("git", `echo "$*" >>"$HOME/calls"; exec '`+git+`' "$@"`)
	lost := losstest.Assess(t, box, "rm -rf src && git reset --hard && git clean -fd").Ledger.Lost()
	calls, _ := os.ReadFile(box.Path("../calls"))
	if lost.Count() != 2 || strings.Count(string(calls), "\n") > 8 {
		t.Errorf("%d files are lost, want 2 from at most 8 runs of git:\n%s", lost.Count(), calls)
	}
}
