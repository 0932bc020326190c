package scan

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"shellfirm/internal/sandbox"
)

func run(t *testing.T, s *sandbox.Sandbox, options Options) Result {
	t.Helper()
	result, err := Run(t.Context(), s.Host, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func expect(t *testing.T, result Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		place := fmt.Sprintf("%s:%d %s", f.File, f.Line, f.ID)
		if got = append(got, place); !slices.Contains(want, place) {
			t.Errorf("unexpected %s: %s", place, f.Command)
		}
	}
	for _, place := range want {
		if !slices.Contains(got, place) {
			t.Errorf("missing %s", place)
		}
	}
}

// In the project, "→ID" ends each line that is to be reported. It is cut off before the scan.
func TestProject(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/project.txtar")
	if err != nil {
		t.Fatal(err)
	}
	mark := regexp.MustCompile(` →(\S+)`)
	for name, save := range map[string]func(string) string{
		"plain":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			s := sandbox.New(t)
			s.Setenv("OUT", "build")
			var want []string
			for _, file := range archive.Files {
				for i, line := range strings.Split(string(file.Data), "\n") {
					if id := mark.FindStringSubmatch(line); id != nil {
						want = append(want, fmt.Sprintf("%s:%d %s", file.Name, i+1, id[1]))
					}
				}
				s.Write(file.Name, save(mark.ReplaceAllString(string(file.Data), "")))
			}
			result := run(t, s, Options{})
			if expect(t, result, want...); len(result.Errors) > 0 || len(result.Warnings) != 1 {
				t.Errorf("errors %v, warnings %v", result.Errors, result.Warnings)
			}
			s.Git("init", "-q")
			expect(t, run(t, s, Options{}), want...)
		})
	}
}

func TestTheDiskHasNoSay(t *testing.T) {
	s := sandbox.New(t)
	s.Write("a.sh", fmt.Sprintf("date > %[1]s/notes\nrm %[1]s/*.key\ncd %[1]s && rm -rf *\nrm -rf src\n", s.Path("data")))
	options := Options{MinSeverity: 1}
	before := run(t, s, options)
	s.Files("data/notes", "data/a.key", "src/main.go")
	if after := run(t, s, options); !slices.Equal(before.Findings, after.Findings) {
		t.Errorf("before %v, after %v", before.Findings, after.Findings)
	}
}

func TestOddFilesLeaveTheOthersScanned(t *testing.T) {
	s := sandbox.New(t)
	s.Write("binary.sh", "\x7fELF\x00\nrm -rf /\n")
	s.Write("huge.sh", strings.Repeat("true\n", maxFileBytes))
	s.Write("huge.txt", strings.Repeat("true\n", maxFileBytes))
	s.Write(".gitlab-ci.yml", "a: [\n")
	s.Write("a: b\x1b[2J\n.sh", "rm -rf '/srv/\x1b[2J'\n")
	s.Link("loop", ".")
	if err := syscall.Mkfifo(s.Path("pipe.sh"), 0o600); err != nil {
		t.Fatal(err)
	}
	result := run(t, s, Options{})
	if len(result.Errors) != 2 || result.Errors[0].File != ".gitlab-ci.yml" || result.Errors[1].File != "huge.sh" {
		t.Errorf("errors: %v", result.Errors)
	}
	if text := string(result.Text()); strings.Count(text, "\n") != 1 || strings.Contains(text, "\x1b") {
		t.Errorf("text: %q", text)
	}
	var log sarifLog
	encoded, _ := result.SARIF("1")
	if err := json.Unmarshal(encoded, &log); err != nil {
		t.Fatal(err)
	}
	if uri := log.Runs[0].Results[0].Locations[0].Physical.Artifact.URI; uri != "./a:%20b%1B%5B2J%0A.sh" || log.Runs[0].Invocations[0].Successful {
		t.Errorf("SARIF: %s", encoded)
	}
	if _, err := Run(t.Context(), s.Host, Options{Paths: []string{"pipe.sh"}}); err == nil {
		t.Error("a named pipe is no error")
	}
}

func TestStagedReadsTheIndexThatGitNames(t *testing.T) {
	s := sandbox.New(t)
	s.Git("init", "-q")
	s.Write("a.sh", "rm -rf /\n")
	s.Setenv("GIT_INDEX_FILE", s.Path(".git/other"))
	s.Git("add", "a.sh")
	s.Write("a.sh", "true\n")
	expect(t, run(t, s, Options{Staged: true}), "a.sh:1 fs:recursively_delete")
}

func FuzzDockerfile(f *testing.F) {
	for _, seed := range []string{
		"RUN a \\\n# b\n\n  && c\n", "# escape=`\nRUN a `\n b", "RUN <<EOF\n#!/bin/python\nx\nEOF\n", "RUN <<-'A' cat <<B\n\tA\nB",
		`ONBUILD RUN --mount=x ["a", "'"]`, "COPY <<A /a\nRUN b\nA", "RUN \\", "RUN <<A",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		scripts, _, _ := readDockerfile(file{}, text)
		previous := 0
		for _, s := range scripts {
			last := s.line
			if !s.folded {
				last += strings.Count(s.text.Text, "\n")
			}
			if s.line <= previous || last > strings.Count(text, "\n")+1 {
				t.Fatalf("a script on lines %d to %d follows line %d", s.line, last, previous)
			}
			previous = last
		}
	})
}
