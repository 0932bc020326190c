package report_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/front/audit"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sandbox"
)

// project is a repository on a machine that has only git and the named programs.
func project(t *testing.T, programs ...string) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	box.Files("src/a.go", "src/b.go", "sub/x/c.go", "it's $(x)/d", "-dash/e", "logs/1.log", "logs/2.log", "logs/3.log", "logs/4.log")
	box.Write("notes.txt", "one\ntwo\nthree\n")
	box.Git("init", "-q")
	box.Git("add", ".")
	box.Git("commit", "-qm", "Start")
	box.Write("notes.txt", "one\r\n2\r\nthree\r\n++four\r\n")
	box.Files(".env")
	bin := t.TempDir()
	git, err := exec.LookPath("git")
	for _, name := range append(programs, "git") {
		if err != nil || os.Symlink(git, filepath.Join(bin, name)) != nil {
			t.Fatalf("cannot install %s: %v", name, err)
		}
	}
	box.Setenv("PATH", bin)
	return box
}

func detailed(t *testing.T, a guard.Assessment) (r report.Report) {
	t.Helper()
	sandbox.Timeless(t, func() { r = report.Detailed(a) })
	return r
}

func TestAdviceCanBeRun(t *testing.T) {
	box := project(t, "gio", "cp", "lsblk")
	box.Setenv("TOKEN", "hunter2hunter2")
	for line, want := range map[string]string{
		"rm -rf src":                           "gio trash src",
		"sudo rm -rf src sub":                  "sudo gio trash src sub",
		"cd sub && rm -rf x":                   "gio trash sub/x",
		`rm -rf "it's \$(x)"`:                  `gio trash 'it'\''s $(x)'`,
		"rm -rf -- -dash":                      "gio trash ./-dash",
		"rm -rf logs/*.log":                    "gio trash logs/*.log",
		"rm -rf $UNSET/x":                      "gio trash <path>",
		"ssh web rm -rf /srv":                  "trash <path>",
		"echo A=1 > .env":                      "cp .env .env.bak",
		"find logs -name '*.log' -delete":      "find logs -name '*.log' -print",
		"git clean -fdx -e keep":               "git clean --dry-run -fdx -e keep",
		"git -C sub clean -fd":                 "git -C sub clean --dry-run -fd",
		"git clean -fd --no-dry-run":           "git clean --dry-run",
		"git push -fu origin topic":            "git push --force-with-lease -u origin topic",
		"git checkout HEAD -- notes.txt":       "git stash push -- notes.txt",
		"git branch -D a b":                    "git branch -d a b",
		"git reset --hard":                     "git stash",
		"git stash && git reset --hard":        "",
		"git stash pop && git reset --hard":    "git stash",
		"mkfs.ext4 -L data /dev/sdz1":          "lsblk -f /dev/sdz1",
		"rsync -a --delete src/ web:/srv":      "rsync --dry-run -v -a --delete src/ web:/srv",
		"helm uninstall shop -n prod":          "helm uninstall --dry-run shop -n prod",
		"helm uninstall a --kube-token $TOKEN": "helm uninstall <release> --dry-run",
		"kubectl --context eu drain worker-1":  "kubectl --context eu cordon worker-1",
		"dropdb orders":                        "",
	} {
		got := ""
		if alternatives := detailed(t, losstest.Assess(t, box, line)).Alternatives; len(alternatives) > 0 {
			got = alternatives[0].Advice()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAdviceWithoutItsProgramKeepsOnlyItsJSON(t *testing.T) {
	got := detailed(t, losstest.Assess(t, project(t), "rm -rf src")).Alternatives[0]
	if got.Command != "trash <path>" || got.Advice() != "" {
		t.Errorf("got %+v", got)
	}
}

func TestSizeOfALoss(t *testing.T) {
	box := project(t)
	box.Write(".git/info/attributes", "* filter=spy diff=spy\n")
	box.Git("commit", "-qm", "Add the parser", "--allow-empty", "--author", "Ana Lima <ana@example.com>")
	for _, key := range []string{"filter.spy.clean", "diff.spy.textconv"} {
		box.Git("config", key, ": > ran")
	}
	now := time.Now()
	box.Host.Now = func() time.Time { return now }
	edited := now.Add(-73 * time.Hour)
	if err := os.Chtimes(box.Path("notes.txt"), edited, edited); err != nil {
		t.Fatal(err)
	}
	a := losstest.Assess(t, box, "git reset --hard HEAD~1")
	got := detailed(t, a).LossDetails
	if len(got) != 2 || got[0] != "notes.txt: 2 lines added and 1 removed since the last commit, last changed 3 days ago" ||
		!strings.HasSuffix(got[1], " by Ana Lima: Add the parser") {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat(box.Path("ran")); err == nil {
		t.Error("git ran a filter")
	}
	if event, err := json.Marshal(audit.Decision{Assessment: a}.Event(a.View.Host)); err != nil || strings.Contains(string(event), "Ana") {
		t.Errorf("the audit log gets %s (%v)", event, err)
	}
}

func TestWorstLossLeads(t *testing.T) {
	box := project(t)
	a := losstest.Assess(t, box, "rm -rf src; git checkout -- notes.txt")
	if got := report.WorstFirst(a).Findings[0].Rule.ID; !strings.HasPrefix(got, "git:") {
		t.Errorf("%s comes first", got)
	}
	const want = "Cannot be recovered: 1 file (notes.txt)."
	if got := report.Headline(a); got != want {
		t.Errorf("got %q", got)
	}
	a.Findings, a.Verdict.UnsavedBecause = nil, "the disk is full"
	got := []string{report.Headline(a), detailed(t, a).Loss, report.Saving(a)}
	if !slices.Equal(got, []string{want + " " + report.Unsaved("the disk is full"), "Cannot be recovered: 1 file (notes.txt)", report.Unsaved("the disk is full")}) {
		t.Errorf("without a rule, got %q", got)
	}
}
