package repo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"shellfirm/internal/sandbox"
)

// names is where files may be. "swap" is a file in some states and a folder in others.
var names = []string{
	"a.txt", "two words.txt", "line\nbreak", "-dash", "café", "src/b.go", "src/c.txt", "src/deep/d.go",
	"swap", "swap/inner", "new/e.txt", "x.log", "src/y.log", "build/out.o", "build/.env",
}

// commit returns a fast-import command for a commit with only the given files.
func commit(ref, message, parent, files string) string {
	text := fmt.Sprintf("commit %s\ncommitter T <t@example.com> 1600000000 +0000\ndata %d\n%s\n", ref, len(message), message)
	if parent != "" {
		text += "from " + parent + "\n"
	}
	return text + "deleteall\n" + files
}

func inline(mode, name, content string) string {
	return fmt.Sprintf("M %s inline %q\ndata %d\n%s\n", mode, name, len(content), content)
}

// drawTree returns the files of a commit. Many are the same in every commit.
func drawTree(t *rapid.T, label string) string {
	files := inline("100644", ".gitignore", "*.log\nbuild/\n") + inline("100644", "src/keep", "keep")
	for _, name := range names[:10] {
		switch rapid.IntRange(0, 7).Draw(t, label+" "+name) {
		case 0, 1, 2:
			files += inline("100644", name, name)
		case 3:
			files += inline("100644", name, name+label)
		case 4:
			files += inline("100755", name, name)
		case 5:
			files += inline("120000", name, "src")
		}
	}
	return files
}

// drawRepository returns a repository with two commits on main, which may not
// all be pushed, a branch named other, and any kind of uncommitted work.
func drawRepository(t *rapid.T) *sandbox.Sandbox {
	s := sandbox.New(t)
	s.Git("init", "-q", "-b", "main", "--template=")
	fastImport(t, s, commit("refs/tags/base", "base", "", drawTree(t, "base"))+
		commit("refs/heads/main", "main", "refs/tags/base", drawTree(t, "main"))+
		commit("refs/heads/other", "other", "refs/tags/base", drawTree(t, "other"))+
		"reset refs/remotes/origin/main\nfrom "+pick(t, "pushed", "refs/tags/base", "refs/heads/main")+"\n")
	s.Git("reset", "-q", "--hard")
	switch rapid.IntRange(0, 9).Draw(t, "head") {
	case 8:
		attempt(s, "merge", "--no-commit", "other")
	case 9:
		s.Git("checkout", "--detach")
		s.Git("commit", "--allow-empty", "-m", "detached")
	}
	for step := range rapid.IntRange(0, 8).Draw(t, "steps") {
		change(t, s, fmt.Sprint("edit ", step))
	}
	return s
}

func pick(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// change does something to one file. A step that makes no sense does nothing.
func change(t *rapid.T, s *sandbox.Sandbox, content string) {
	name := pick(t, "file", names...)
	steps := pick(t, "change", "write", "write add", "write add write", "write add undo", "delete", "delete add",
		"write intend", "link", "chmod", "move", "forget", "assume write", "skip write", "assume", "skip", "nest")
	for step := range strings.FieldsSeq(steps) {
		content += "+"
		switch step {
		case "write":
			makeRoom(s, name)
			s.Write(name, content)
		case "link":
			makeRoom(s, name)
			s.Link(name, pick(t, "target", "src", content))
		case "delete":
			makeRoom(s, name)
		case "chmod":
			if info, err := os.Lstat(s.Path(name)); err == nil && info.Mode().IsRegular() {
				_ = os.Chmod(s.Path(name), info.Mode()^0o111)
			}
		case "move":
			attempt(s, "mv", "--", name, pick(t, "to", names...))
		case "nest":
			makeRoom(s, "new/nested/file")
			s.Write("new/nested/file", content)
			s.Git("init", "-q", "--template=", "new/nested")
		default:
			attempt(s, slices.Concat(gitSteps[step], []string{"--", name})...)
		}
	}
}

var gitSteps = map[string][]string{
	"add":    {"add", "-f"},
	"intend": {"add", "-N"},
	"undo":   {"restore", "--source=HEAD"},
	"forget": {"rm", "-f", "--cached"},
	"assume": {"update-index", "--assume-unchanged"},
	"skip":   {"update-index", "--skip-worktree"},
}

// makeRoom removes what is at a name, and any file or link in place of its folders.
func makeRoom(s *sandbox.Sandbox, name string) {
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(s.Path(dir)); err == nil && !info.IsDir() {
			_ = os.Remove(s.Path(dir))
		}
	}
	_ = os.RemoveAll(s.Path(name))
}

// drawCommand fills in one of the forms. PATHS becomes one or two pathspecs,
// FILE a name, REV a revision, and a word that ends in "?" may be left out.
func drawCommand(t *rapid.T, forms ...string) []string {
	var args []string
	for word := range strings.FieldsSeq(pick(t, "form", forms...)) {
		word, optional := strings.CutSuffix(word, "?")
		switch {
		case optional && !rapid.Bool().Draw(t, word):
		case word == "PATHS":
			pathspecs := append([]string{".", "src", "*.txt", ":/", ":!src", "src/", ":(glob)**/*.go", ":(icase)SRC", "new", "build"}, names...)
			args = append(args, rapid.SliceOfN(rapid.SampledFrom(pathspecs), 1, 2).Draw(t, "paths")...)
		case word == "FILE":
			args = append(args, pick(t, "operand", names...))
		case word == "REV":
			args = append(args, pick(t, "revision", "HEAD", "HEAD~1", "other", "origin/main", "base"))
		default:
			args = append(args, word)
		}
	}
	return args
}
