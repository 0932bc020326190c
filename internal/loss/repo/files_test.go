package repo_test

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/front/report"
	"shellfirm/internal/sandbox"
)

type file struct {
	blob string
	mode fs.FileMode
}

// state is a repository as plain git and the file system show it.
type state struct {
	files map[string]file
	// staged maps tracked paths to their blobs, or to "" in a conflict.
	staged map[string]string
	// reachable holds the ids of all committed objects, and commits those of all commits.
	reachable, commits map[string]bool
}

func observe(t *rapid.T, s *sandbox.Sandbox) state {
	ids := func(args ...string) map[string]bool {
		set := map[string]bool{}
		for line := range strings.Lines(s.Git(args...)) {
			set[strings.TrimSpace(line)] = true
		}
		return set
	}
	now := state{
		files: map[string]file{}, staged: map[string]string{},
		reachable: ids("rev-list", "--objects", "--no-object-names", "--all"),
		commits:   ids("rev-list", "--all"),
	}
	for record := range strings.SplitSeq(s.Git("ls-files", "-z", "--stage"), "\x00") {
		if about, name, ok := strings.Cut(record, "\t"); ok {
			now.staged[name] = ""
			if fields := strings.Fields(about); fields[2] == "0" && fields[1] != blob(nil) {
				now.staged[name] = fields[1]
			}
		}
	}
	err := filepath.WalkDir(s.Host.Dir, func(path string, entry fs.DirEntry, err error) error {
		if path == s.Path(".git") {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		content, _ := os.ReadFile(path)
		if target, err := os.Readlink(path); err == nil {
			content = []byte(target)
		}
		info, err := entry.Info()
		now.files[strings.TrimPrefix(path, s.Host.Dir+"/")] = file{blob(content), info.Mode() & (fs.ModeType | 0o100)}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return now
}

func blob(content []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

// outcome is what a command really did.
type outcome struct {
	touched, lost map[string]bool
	orphans       int
	// gone is set if content that existed is now in no commit and cannot be rebuilt.
	gone bool
}

func compare(before, after state) outcome {
	o := outcome{touched: map[string]bool{}, lost: map[string]bool{}}
	for name, was := range before.files {
		if was != after.files[name] {
			o.touched[name] = true
		}
		_, tracked := before.staged[name]
		rebuildable := name == "build/out.o" && !tracked
		if was.blob == after.files[name].blob || rebuildable {
			continue
		}
		o.gone = o.gone || !after.reachable[was.blob]
		if (!tracked || !before.reachable[was.blob]) && !strings.Contains(name, "/.git/") {
			o.lost[name] = true
		}
	}
	for name, was := range before.staged {
		if was != "" && was != after.staged[name] && !before.reachable[was] {
			o.touched[name], o.lost[name] = true, true
			o.gone = o.gone || !after.reachable[was]
		}
	}
	for id := range before.commits {
		if !after.commits[id] {
			o.orphans++
		}
	}
	return o
}

// TestFilesAgainstGit checks a command, really runs it, and compares.
func TestFilesAgainstGit(t *testing.T) {
	t.Parallel()
	for name, forms := range map[string][]string{
		"rm": {"-rf -- src swap? a.txt? café?", "-rf -- src/deep new build FILE FILE"},
		"git reset": {
			"reset --hard REV?", "checkout -f REV?", "checkout -f -B main REV", "checkout -f -b fresh REV?",
			"switch --discard-changes other", "switch -f --detach REV", "switch -f -C other REV",
		},
		"git paths": {
			"checkout REV? -- PATHS", "checkout REV? PATHS", "checkout --no-overlay REV -- PATHS", "-C src checkout REV? -- .",
			"restore -- PATHS", "restore --overlay? -s REV -- PATHS", "restore -SW -- PATHS", "restore -SW -s REV .",
			"rm -r? -f --ignore-unmatch? -- PATHS", "rm -r -f? .",
		},
		"git clean": {
			"clean -f -d? -x? -- PATHS?", "clean -fX -d? -- PATHS?", "clean -ffd -x?", "clean -fd -x? -e *.txt", "-C src clean -f -d? -x? ..?",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var covered coverage
			rapid.Check(t, func(t *rapid.T) {
				s := drawRepository(t)
				program, args := strings.Fields(name)[0], drawCommand(t, forms...)
				said := measure(t, s, program, args)
				if !covered.count(said) {
					return
				}
				before := observe(t, s)
				output, _ := s.Command(program, args...).CombinedOutput() // It may fail, and that must be foreseen too.
				did := compare(before, observe(t, s))

				t.Logf("%s %q: %s\nsaid %+v\ndid %+v", program, args, output, said, did)
				switch lost := cmp.Or(len(did.lost), did.orphans); {
				case (said.Loss == report.Recoverable) && (did.gone || did.orphans > 0):
					t.Fatal("a false claim that nothing is lost")
				case said.Impact.Count != len(did.touched):
					t.Fatal("wrong count")
				case said.Impact.Unrecoverable == nil || *said.Impact.Unrecoverable != lost:
					t.Fatal("wrong losses")
				case did.orphans > 0 && !strings.Contains(said.Loss, fmt.Sprint(did.orphans, " commit")):
					t.Fatal("the orphaned commits are not named")
				}
			})
			covered.require(t)
		})
	}
}

func TestStagingAgainstGit(t *testing.T) {
	t.Parallel()
	var covered coverage
	rapid.Check(t, func(t *rapid.T) {
		s := drawRepository(t)
		args := drawCommand(t, "add -A", "add -f? .", "-C src add .", "-C src add --all", "add -u .", "commit -am message")
		said := measure(t, s, "git", args)
		if _, err := os.Stat(s.Path("new/nested")); err == nil || !covered.count(said) {
			return // Git cannot stage a repository that has no commit.
		}
		listing := []string{"ls-files", "--stage"}
		if args[0] == "commit" {
			listing = []string{"ls-tree", "-r", "HEAD"}
		}
		before := s.Git(listing...)
		output := attempt(s, args...)
		after := s.Git(listing...)

		changed := map[string]bool{}
		for line := range strings.Lines(before + after) {
			if _, name, _ := strings.Cut(line, "\t"); strings.Contains(before, line) != strings.Contains(after, line) {
				changed[name] = true
			}
		}
		if said.Impact.Count != len(changed) {
			t.Fatalf("git %q: %s\nsaid %q, changed %v", args, output, said.Detail, changed)
		}
	})
	covered.require(t)
}
