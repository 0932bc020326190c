package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.SeedFor(30)
	os.Exit(m.Run())
}

// check returns the first finding that was measured, or else the first.
func check(t sandbox.T, box *sandbox.Sandbox, line string) losstest.Finding {
	t.Helper()
	findings := losstest.Findings(losstest.Assess(t, box, line))
	if len(findings) == 0 {
		t.Fatalf("%s: no finding", line)
	}
	return findings[max(slices.IndexFunc(findings, func(f losstest.Finding) bool { return f.Radius != nil }), 0)]
}

func settings(box *sandbox.Sandbox, text string) { box.Write(config.SettingsPath(box.Host), text) }

func must(t sandbox.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// project returns a folder in which every file has ten bytes.
func project(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	for _, name := range []string{
		"src/main.go", "src/util/a.go", "src/util/b.go", "docs/index.md", "docs/.hidden", "my files/two words.txt",
		"logs/a.log", "logs/old/b.log", "logs/keep.txt", "odd/it's.log", "notes.txt", ".env", "../outside/1", "../outside/2",
	} {
		box.Write(name, "123456789\n")
	}
	box.Link("link", "../outside")
	box.Link("shortcut", "notes.txt")
	box.Link("house", "..")
	must(t, os.Mkdir(box.Path("void"), 0o755))
	return box
}

// cases reads a file of lines "command => answer".
func cases(t *testing.T, name string) [][2]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	var pairs [][2]string
	for line := range strings.Lines(string(text)) {
		if command, answer, ok := strings.Cut(line, " => "); ok {
			pairs = append(pairs, [2]string{strings.TrimSpace(command), strings.TrimSpace(answer)})
		}
	}
	return pairs
}

func checkDetails(t *testing.T, box *sandbox.Sandbox, name string) {
	t.Helper()
	for _, c := range cases(t, name) {
		got := "no number"
		if radius := check(t, box, c[0]).Radius; radius != nil {
			got = radius.Detail
		}
		if got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestDetails(t *testing.T) { checkDetails(t, project(t), "details.txt") }

func TestStrictDetails(t *testing.T) {
	box := project(t)
	settings(box, "enabled_groups: [fs-strict]\nignores_patterns_ids: [\"fs:recursively_delete\"]\n")
	checkDetails(t, box, "strict.txt")
}

func TestScopesNeedNoMeasurement(t *testing.T) {
	box := project(t)
	settings(box, "blast_radius: false\n")
	for _, c := range cases(t, "scopes.txt") {
		if got := check(t, box, c[0]).Scope.String(); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestHardLinksAreFilesButShareTheirBytes(t *testing.T) {
	box := project(t)
	must(t, os.Link(box.Path("src/main.go"), box.Path("src/twin.go")))
	if got, want := check(t, box, "rm -r src").Radius.Detail, "Deletes ~4 files (30 B) in ./src"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPseudoFileSystemMakesALowerBound(t *testing.T) {
	radius := check(t, project(t), "rm -rf src /dev").Radius
	if radius == nil || !radius.Impact.AtLeast || !strings.HasPrefix(radius.Detail, "Deletes at least 3 files") ||
		!strings.HasPrefix(radius.Loss, "Cannot be recovered: at least 3 files") {
		t.Errorf("got %+v", radius)
	}
}

func TestAFailingGitCostsOnlyTheLosses(t *testing.T) {
	box := project(t)
	box.Git("init", "-q")
	box.StandIn("git", "exit 1")
	radius := check(t, box, "rm -rf src").Radius
	if radius == nil || radius.Detail != "Deletes ~3 files (30 B) in ./src" ||
		radius.Loss != "" || (radius.Loss == report.Recoverable) || radius.Impact.Unrecoverable != nil {
		t.Errorf("got %+v", radius)
	}
}

func TestLosses(t *testing.T) {
	box := project(t)
	box.Write(".gitignore", ".env\nnode_modules/\nout/\n")
	box.Git("init", "-q")
	box.Git("add", ".")
	box.Git("commit", "-qm", "Start")
	box.Files("src/draft.go", "node_modules/pad.js", "out/app", "logs/node_modules/id_rsa", "logs/a.txt")
	must(t, os.Link(box.Path("node_modules/pad.js"), box.Path("../twin.js")))
	settings(box, "rebuildable_folders: [out]\n")

	hash := box.Git("rev-parse", "--short=7", "HEAD")[:7]
	for _, c := range cases(t, "losses.txt") {
		got := "no claim"
		radius := check(t, box, c[0]).Radius
		if radius != nil && radius.Loss != "" {
			got = strings.ReplaceAll(radius.Loss, hash, "HASH")
		}
		if got != c[1] || radius != nil && (radius.Loss == report.Recoverable) != strings.HasPrefix(got, "Recoverable") {
			t.Errorf("%s\n got %s (%+v)\nwant %s", c[0], got, radius, c[1])
		}
	}
}

func TestImpact(t *testing.T) {
	box := project(t)
	for line, want := range map[string]report.Impact{
		"rm -r docs .env":  {Count: 3, Bytes: new(int64(30)), Unrecoverable: new(3), Sample: []string{".env", "docs/.hidden", "docs/index.md"}},
		"chmod -R 700 src": {Count: 3, Bytes: new(int64(30)), Unrecoverable: new(0)},
	} {
		got := check(t, box, line).Radius.Impact
		if got.Count != want.Count || got.Unit != "files" || *got.Bytes != *want.Bytes || got.AtLeast ||
			*got.Unrecoverable != *want.Unrecoverable || !slices.Equal(got.Sample, want.Sample) {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestAGlobOfManyFiles(t *testing.T) {
	box := sandbox.New(t)
	for i := range 1500 {
		box.Write(fmt.Sprintf("many/%d.log", i), "1")
	}
	got, want := check(t, box, "rm many/*.log many/1*").Radius.Detail, "Deletes ~1,500 files (1.5 KB) in ./many/*.log and ./many/1*"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAGlobTooLargeToExpandKeepsItsNameAndScope(t *testing.T) {
	box := sandbox.New(t)
	box.Write("../0.log", "1")
	for i := range 20_000 {
		must(t, os.Link(box.Path("../0.log"), box.Path(fmt.Sprintf("../%d.log", i+1))))
	}
	for line, want := range map[string]string{
		"rm ~/*.log": "PROJECT Deletes ~20,001 files (1 B) in ~/*.log",
		"rm -r ~/*":  "MACHINE Deletes ~20,001 files (1 B) in ~/*",
	} {
		if got := check(t, box, line); got.Radius == nil || got.Scope.String()+" "+got.Radius.Detail != want {
			t.Errorf("%s: got %v, %+v", line, got.Scope, got.Radius)
		}
	}
}
