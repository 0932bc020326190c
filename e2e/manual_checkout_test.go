package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

// goCommand prepares the Go tool to run in the checkout, with no terminal to ask on.
func goCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = checkout, append(os.Environ(), "CGO_ENABLED=0")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func succeeds(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", cmd.Args, err, out)
	}
}

// install builds the program into a folder, and returns its path.
func install(t *testing.T, folder string) string {
	t.Helper()
	cmd := goCommand("install", "./cmd/shellfirm")
	cmd.Env = append(cmd.Env, "GOBIN="+folder)
	succeeds(t, cmd)
	return filepath.Join(folder, "shellfirm")
}

// inCheckout carries out a line that a page gives for the checkout, and reports whether it is one.
// What CI runs anyway is not run again, and of a test or a benchmark it is enough that it exists.
func inCheckout(t *testing.T, line, home string) bool {
	t.Helper()
	line, _, _ = strings.Cut(line, " #")
	line = strings.TrimSpace(line)
	ci, err := os.ReadFile(filepath.Join(checkout, ".ci/run"))
	if err != nil {
		t.Fatal(err)
	}
	switch words, _ := shell.Fields(line, nil); {
	case line == ".ci/run", strings.HasPrefix(line, "go") && strings.Contains(string(ci), "\n"+line):
	case line == "CGO_ENABLED=0 go install ./cmd/shellfirm":
		install(t, filepath.Join(home, "go/bin"))
	case strings.HasPrefix(line, "go generate "):
		succeeds(t, goCommand(slices.Insert(words[1:], 1, "-n")...)) // Other tests compare what it writes.
	case strings.HasPrefix(line, "go test "):
		selectsATest(t, words)
	case strings.HasPrefix(line, "go run ./cmd/shellfirm check "):
		cmd := goCommand(slices.Insert(words[1:], 1, "-exec", "env -i PATH=/usr/bin:/bin HOME="+home)...)
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "Blast radius: ") {
			t.Errorf("%q measures nothing:\n%s", line, out)
		}
	default:
		return false
	}
	return true
}

var testName = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Fuzz)\w+)\(`)

// selectsATest checks that the last pattern of a "go test" fits something in its package.
func selectsATest(t *testing.T, words []string) {
	t.Helper()
	var folder, pattern string
	for i, word := range words {
		if strings.HasPrefix(word, "./") {
			folder = word
		} else if word == "-run" || word == "-bench" || word == "-fuzz" {
			pattern = words[i+1]
		}
	}
	files, _ := filepath.Glob(filepath.Join(checkout, folder, "*_test.go"))
	for _, file := range files {
		source, _ := os.ReadFile(file)
		for _, name := range testName.FindAllSubmatch(source, -1) {
			if regexp.MustCompile(pattern).Match(name[1]) {
				return
			}
		}
	}
	t.Errorf("%q selects no test", words)
}

// compiles builds a package as if it held one more file.
func compiles(t *testing.T, name, source string) {
	t.Helper()
	file, overlay := filepath.Join(t.TempDir(), "added.go"), filepath.Join(t.TempDir(), "overlay.json")
	replacements, _ := json.Marshal(map[string]map[string]string{"Replace": {name: file}})
	for path, text := range map[string][]byte{file: []byte(source), overlay: replacements} {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	succeeds(t, goCommand("build", "-overlay", overlay, "./"+filepath.Dir(name)))
}
