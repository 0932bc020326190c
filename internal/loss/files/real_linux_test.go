package files_test

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/front/report"
	"shellfirm/internal/sandbox"
)

// These tests really run each command, with the GNU programs. Every operand and
// link stays inside the sandbox's home, and no name ends in a blank, so no
// piece of a split path is absolute.
var (
	folders = []string{"", "a/", "a/b/", "c d/", "a/new\nline/", "../out/"}
	names   = []string{"x.log", "y.txt", ".dot", "two words.log", "line\nbreak", "é.LOG"}
)

// state is all that a command can change about a file.
type state struct {
	content string
	mode    fs.FileMode
	owner   uint32
}

// states returns every file and link in the sandbox, outside git's own folders.
func states(t *rapid.T, box *sandbox.Sandbox) map[string]state {
	found := map[string]state{}
	must(t, filepath.WalkDir(box.Host.Home(), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && entry.Name() != ".git" {
			return err
		}
		if entry.IsDir() {
			return filepath.SkipDir
		}
		info, err := entry.Info()
		must(t, err)
		content, err := os.Readlink(file)
		if err != nil {
			data, err := os.ReadFile(file)
			must(t, err)
			content = string(data)
		}
		found[file] = state{content, info.Mode(), info.Sys().(*syscall.Stat_t).Uid}
		return nil
	}))
	return found
}

// predictAndRun returns the prediction, and the former state of what the line changed.
func predictAndRun(t *rapid.T, box *sandbox.Sandbox, line string) (*report.Measurement, map[string]state) {
	t.Logf("line: %q", line)
	changed := states(t, box)
	radius := check(t, box, line).Radius
	if radius == nil || radius.Impact.AtLeast {
		t.Fatalf("no exact number: %+v", radius)
	}
	_ = box.Command("bash", "-c", line).Run() // Many of the lines fail in part, as real ones do.
	for file, now := range states(t, box) {
		if changed[file] == now {
			delete(changed, file)
		}
	}
	return radius, changed
}

func pick(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

func somePaths(t *rapid.T, folders, names []string) []string {
	paths := rapid.Custom(func(t *rapid.T) string { return pick(t, folders...) + pick(t, names...) })
	return rapid.SliceOfNDistinct(paths, 4, 14, rapid.ID).Draw(t, "files")
}

func someOperands(t *rapid.T, choices ...string) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(choices), 1, 3).Draw(t, "operands"), " ")
}

func someTree(t *rapid.T) *sandbox.Sandbox {
	box := sandbox.New(t)
	for _, file := range somePaths(t, folders, names) {
		box.Files(file)
		must(t, os.Chmod(box.Path(file), rapid.SampledFrom([]fs.FileMode{0o644, 0o600, 0o755}).Draw(t, "mode")))
	}
	for _, link := range []string{"link", "a/link"} {
		box.Link(link, box.Path(pick(t, "../out", "a/b", "c d", "x.log", "../out/y.txt", "nowhere")))
	}
	return box
}

func someFind(t *rapid.T) string {
	return "find " + pick(t, ".", "a", "./a/ ../out", "a a/b", "'c d'", "*") + " " +
		pick(t, "", "-maxdepth 1", "-mindepth 2") + " " +
		pick(t, "", "-type f", "-name '*.log'", "-iname '*.log' -o -name b", "! -name '*.txt'", "-type d -name '[bc]*'", "-type l")
}

func someRemoval(t *rapid.T) string {
	operands := someOperands(t, "a", "a/", "./a/b", "a/b/..", "'c d'", "c d", "x.log", "link", "link/", "link/.", "link/*",
		"*", "a/*", ".d*", "*/*.log", "{a,link}", "~/out", "../out/*", ".", "absent", "a/../'c d'")
	remove := pick(t, "rm -f", "rm -rf")
	switch pick(t, "operands", "glob", "delete", "exec", "xargs -0", "xargs", "loop", "links") {
	case "operands":
		return pick(t, "", "cd a; ") + "rm -rf " + strings.ReplaceAll(operands, "../out", "~/out")
	case "glob":
		return "rm -f *.log " + operands
	case "delete":
		return someFind(t) + " -delete"
	case "exec":
		return someFind(t) + " -exec " + remove + " {} +"
	case "xargs -0":
		return someFind(t) + " -print0 | xargs -0 " + remove
	case "xargs":
		return someFind(t) + " | xargs " + remove
	case "loop":
		return someFind(t) + ` | while read -r f; do ` + remove + ` "$f"; done`
	}
	return "find " + pick(t, "-L .", "-H link", "-L link a", "link/") + pick(t, " -name '*.*' -type f -exec rm -f {} +", " -name '*.log' -delete")
}

func TestRemovalsAgreeWithWhatHappens(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		box := someTree(t)
		radius, gone := predictAndRun(t, box, someRemoval(t))
		var bytes int64
		for _, file := range gone {
			bytes += int64(len(file.content))
		}
		if radius.Impact.Count != len(gone) || *radius.Impact.Bytes != bytes || *radius.Impact.Unrecoverable != len(gone) {
			t.Fatalf("said %q and %q, but %d bytes went: %v", radius.Detail, radius.Loss, bytes, gone)
		}
	})
}

func TestFindRefusesToPruneWhileDeleting(t *testing.T) {
	box := project(t)
	const expression = " -path logs/old -prune -o -name '*.log' -delete"
	refused, forced := check(t, box, "find logs"+expression).Radius, check(t, box, "find logs -depth"+expression).Radius
	if refused != nil || forced == nil || forced.Impact.Count != 2 {
		t.Errorf("got %+v, and with -depth %+v", refused, forced)
	}
}

func TestPermissionChangesAgreeWithWhatHappens(t *testing.T) {
	t.Parallel()
	programs := []string{"chmod -R 700", "chmod -R 755", "chmod -R go-r", "chmod -R a+X", "chmod u+x,o= --recursive"}
	rapid.Check(t, func(t *rapid.T) {
		box := someTree(t)
		line := pick(t, programs...) + " " + someOperands(t, "a", "a/b", ".", "link", "link/", "*", "~/out", "x.log")
		switch kind := pick(t, "operands", "find", "owner"); {
		case kind == "find":
			line = someFind(t) + " -exec " + pick(t, programs...) + " {} +"
		case kind == "owner" && os.Geteuid() == 0:
			line = "chown " + pick(t, "-R 7", "-R 0", "-RH 7", "-RL 7", "-hR 7") + " " + pick(t, ".", "*")
		}
		if radius, changed := predictAndRun(t, box, line); radius.Impact.Count != len(changed) || (radius.Loss == report.Recoverable) {
			t.Fatalf("said %q, but these changed: %v", radius.Detail, changed)
		}
	})
}

// someRepository returns a repository, perhaps with another inside it, whose
// files are in every state. No two versions have the same content.
func someRepository(t *rapid.T) *sandbox.Sandbox {
	box := sandbox.New(t)
	box.Write(".gitignore", "node_modules/\n*.LOG\n.env\n")
	box.Files("x.log", "../out/x.log")
	box.Link("link", pick(t, "x.log", "../out/x.log"))
	box.Git("init", "-q")

	files := somePaths(t, []string{"", "a/", "a/b/", "c d/", "a/node_modules/", "build/"}, append(names[1:len(names):len(names)], ".env"))
	fates, tracked := map[string]string{}, []string{".gitignore", "x.log", "link"}
	for _, file := range files {
		box.Files(file)
		fates[file] = pick(t, "clean", "clean", "clean", "untracked", "edited", "staged", "relinked", "--assume-unchanged", "--skip-worktree")
		if fates[file] != "untracked" {
			tracked = append(tracked, file)
		}
	}
	box.Git(append([]string{"add", "-f", "--"}, tracked...)...)
	box.Git("commit", "-qm", "Start")
	for _, file := range files {
		switch fate := fates[file]; fate {
		case "--assume-unchanged", "--skip-worktree":
			box.Git("update-index", fate, "--", file)
			fallthrough
		case "edited":
			box.Write(file, file+"!") // The size stays the same.
		case "staged":
			box.Write(file, file+"!")
			box.Git("add", "-f", "--", file)
		case "relinked":
			must(t, os.Remove(box.Path(file)))
			box.Link(file, "to "+file)
		}
	}
	if rapid.Bool().Draw(t, "nested") {
		box.Files("inner/kept", "inner/loose")
		box.Git("-C", "inner", "init", "-q")
		box.Git("-C", "inner", "add", "kept")
		box.Git("-C", "inner", "commit", "-qm", "Inner")
	}
	return box
}

// survivingContents returns what the commits of the remaining repositories hold.
func survivingContents(box *sandbox.Sandbox) string {
	var all []byte
	for _, gitDir := range []string{".git", "inner/.git"} {
		out, _ := box.Command("git", "--git-dir", gitDir, "rev-list", "--objects", "--all").Output()
		all = append(all, out...)
	}
	return string(all)
}

func TestLossesAgreeWithWhatHappens(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		box := someRepository(t)
		ignored := strings.Split(box.Git("ls-files", "-z", "--others", "--ignored", "--exclude-standard"), "\x00")
		operands := someOperands(t, "a", "a/b", "a/node_modules", "'c d'", "build", "*.log", "link", "~/out", "inner/*", "inner", "a/*")
		line := pick(t, "rm -rf "+operands, "rm -rf "+operands, "rm -rf "+operands, "rm -rf .git "+operands,
			"find . -name '*.*' ! -path '*.git*' -type f -delete", ": > link", "echo new > x.log")
		radius, changed := predictAndRun(t, box, line)

		_, err := os.Stat(box.Path(".git"))
		committed, lost := survivingContents(box), 0
		for file, was := range changed {
			name, _ := filepath.Rel(box.Host.Dir, file)
			rebuildable := slices.Contains(ignored, name) && path.Base(name) != ".env" && strings.Contains(name, "node_modules/")
			if !rebuildable && !strings.Contains(committed, blobID(was.content)) {
				lost++
			}
		}
		historyLost := errors.Is(err, fs.ErrNotExist) || strings.Contains(radius.Loss, "Inner")
		switch said := *radius.Impact.Unrecoverable; {
		case (radius.Loss == report.Recoverable) && (lost > 0 || historyLost):
			t.Fatalf("said recoverable, but %d files are lost", lost)
		case said != lost && (lost > 0 || !historyLost):
			t.Fatalf("said %q, but %d files are lost of %v", radius.Loss, lost, changed)
		}
	})
}

func blobID(content string) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}
