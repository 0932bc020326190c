package repo_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/sandbox"
)

// trapped returns a repository in which every setting that can name a program
// names one that leaves a file in ../fired.
func trapped(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	s := sandbox.New(t)
	s.Files("../fired/.keep")
	trap := func(name, file string) string {
		s.Write(file, fmt.Sprintf("#!/bin/sh\n: >'%s'\nexit 1\n", s.Path("../fired/"+name)))
		if err := os.Chmod(s.Path(file), 0o755); err != nil {
			t.Fatal(err)
		}
		return s.Path(file)
	}
	program := func(name string) string { return trap(name, "../traps/"+name) }

	s.Git("init", "-b", "main")
	s.Git("init", "-b", "main", "lib")
	for _, dir := range []string{"lib", "."} {
		s.Write(dir+"/.gitattributes", "*.txt filter=clean diff=convert\n*.bin filter=process\n")
		s.Files(dir+"/a.txt", dir+"/b.bin", dir+"/c.txt")
		s.Git("-C", dir, "add", "-A")
		s.Git("-C", dir, "commit", "-m", "Start")
	}
	s.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	s.Write("c.txt", "stashed")
	s.Git("stash")
	signed := strings.Replace(s.Git("cat-file", "commit", "HEAD"), "\n\n",
		"\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n", 1)
	s.Write("../signed", signed)
	s.Git("update-ref", "HEAD", strings.TrimSpace(s.Git("hash-object", "-w", "-t", "commit", "../signed")))
	s.Git("branch", "topic")

	// Files of the same size, but newer, are the ones that git has to read.
	s.Write("c.txt", "./C.TXT\n")
	for _, name := range []string{"a.txt", "b.bin", "lib/a.txt"} {
		if err := os.Chtimes(s.Path(name), time.Time{}, time.Now().Add(time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	trap("git", "git")
	trap("hook", ".git/hooks/post-index-change")
	s.Git("-C", "lib", "config", "filter.clean.clean", program("submodule-filter"))
	s.Write(".git/included", fmt.Sprintf("[filter \"clean\"]\nclean = %s\nsmudge = %s\n", program("clean"), program("smudge")))
	for _, setting := range [][2]string{
		{"include.path", "included"}, {"filter.process.process", program("process")},
		{"diff.convert.textconv", program("textconv")}, {"diff.external", program("external-diff")},
		{"log.showSignature", "true"}, {"gpg.program", program("gpg")},
		{"core.pager", program("pager")}, {"pager.ls-files", "true"}, {"alias.ls-files", "!" + program("alias")},
		{"remote.origin.url", "../nowhere"}, {"remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"},
		{"remote.origin.promisor", "true"}, {"remote.origin.uploadpack", program("lazy-fetch")},
		{"core.fsmonitor", program("fsmonitor")},
	} {
		s.Git("config", setting[0], setting[1])
	}
	return s
}

// fingerprint describes every file and folder in the home folder.
func fingerprint(t *testing.T, s *sandbox.Sandbox) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.WalkDir(s.Host.Home(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".config" {
			return cmp.Or(err, fs.SkipDir)
		}
		info, err := entry.Info()
		all[path] = fmt.Sprint(info.Size(), info.Mode(), info.ModTime())
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

const absentCommit = "1234567890123456789012345678901234567890"

func TestCheckingRunsAndWritesNothing(t *testing.T) {
	s := trapped(t)
	check(t, s, "true") // Writes the settings.
	before := fingerprint(t, s)
	for line, measured := range map[string]bool{
		"git reset --hard": true, "git reset --hard origin/main": true, "git checkout -f": true,
		"git checkout HEAD -- .": true, "git restore .": true, "git clean -ffdx": true, "git rm -f a.txt b.bin": true,
		"git add -A": true, "git commit -am x": true, "git push -f origin main": true, "git push origin :main": true,
		"git branch -D topic": true, "git stash clear": true, "git filter-branch --tree-filter ./git": true,
		"rm -rf ./*": true, "rm -rf lib": true, "rm -rf .git": true,
		"./git reset --hard": true, "PATH=.:$PATH git reset --hard": true, `export PATH="$PWD"; git clean -fd`: true,
		"git reset --hard $(./git)": false, "git checkout -- `./git`": false, "git reset --hard " + absentCommit: false,
		"git -c core.fsmonitor=./git reset --hard": false, "GIT_EXEC_PATH=. git reset --hard": false,
		"git push -f --receive-pack=./git origin main": false, "git push -f ext::./git main": false,
	} {
		if got := check(t, s, line); got.Rule == nil || (got.Radius != nil) != measured {
			t.Errorf("%s: got %+v, want a finding with measured = %t", line, got, measured)
		}
		if after := fingerprint(t, s); !maps.Equal(before, after) {
			maps.DeleteFunc(after, func(path, state string) bool { return before[path] == state })
			t.Fatalf("checking %s changed %v", line, after)
		}
	}
}

// TestTrapsFireUnderPlainGit shows that the test above can fail.
func TestTrapsFireUnderPlainGit(t *testing.T) {
	s := trapped(t)
	s.Setenv("GIT_NO_LAZY_FETCH", "0")
	for _, c := range []struct{ command, trap string }{
		{"ls-files", "fsmonitor"},
		{"diff --no-ext-diff --no-textconv a.txt", "clean"},
		{"diff --no-ext-diff --no-textconv b.bin", "process"},
		{"diff --no-ext-diff --stat lib", "submodule-filter"},
		{"diff --no-ext-diff c.txt", "textconv"},
		{"diff c.txt", "external-diff"},
		{"log -1", "gpg"},
		{"cat-file -e " + absentCommit, "lazy-fetch"},
		{"checkout -- c.txt", "smudge"},
		{"add git", "hook"},
	} {
		output := attempt(s, strings.Fields(c.command)...)
		if _, err := os.Stat(s.Path("../fired/" + c.trap)); err != nil {
			t.Errorf("git %s did not run the %s trap: %s", c.command, c.trap, output)
		}
	}
}
