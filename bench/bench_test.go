// Package bench compares the built program with its peers. Each figure is a
// ratio between programs that take turns in one run, so it holds on a busy machine.
//
// It needs Linux, with upstream-shellfirm, dust and GNU time on PATH, and has no tests.
package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"shellfirm/internal/front/report"
	"shellfirm/internal/sandbox"
)

// contender is a program with its arguments.
type contender struct {
	name string
	argv []string
	// input is its standard input, and status the exit code that it must give.
	input  string
	status int
	// prepare runs before each turn, and is not timed.
	prepare func()
}

// build returns a program that is built as for a release, and then copied as a package manager would.
// The linker's own output may start up to a quarter slower than a copy of it, as long as it stays in the page cache.
func build(b *testing.B, pkg string) string {
	b.Helper()
	built, installed := b.TempDir(), b.TempDir()
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", built, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	if err := os.CopyFS(installed, os.DirFS(built)); err != nil {
		b.Fatal(err)
	}
	return filepath.Join(installed, filepath.Base(pkg))
}

// run gives a contender one turn, and returns how long that took.
func (c contender) run(b *testing.B, box *sandbox.Sandbox) time.Duration {
	b.Helper()
	cmd := box.Command(c.argv[0], c.argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // A challenge must find no terminal to ask on.
	if c.input != "" {
		cmd.Stdin = strings.NewReader(c.input)
	}
	if c.prepare != nil {
		c.prepare()
	}
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != c.status {
		b.Fatalf("%s must exit with %d: %v", c.name, c.status, err)
	}
	return time.Since(start)
}

// race runs the contenders in turn, and reports each one's median time and
// how many times longer than the first it takes.
func race(b *testing.B, box *sandbox.Sandbox, contenders ...contender) {
	b.Helper()
	times := make([][]time.Duration, len(contenders))
	for b.Loop() {
		for i, c := range contenders {
			times[i] = append(times[i], c.run(b, box))
		}
	}
	median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[len(times[i])/2].Seconds() }
	b.ReportMetric(0, "ns/op")
	for i, c := range contenders {
		b.ReportMetric(1000*median(i), c.name+"-ms")
		if i > 0 {
			b.ReportMetric(median(i)/median(0), c.name+"/"+contenders[0].name)
		}
	}
}

// peakMemory asks GNU time, since a child of this process would inherit its peak.
func peakMemory(b *testing.B, box *sandbox.Sandbox, c contender) (megabytes float64, stdout []byte) {
	b.Helper()
	report := filepath.Join(b.TempDir(), "peak")
	stdout, err := box.Command("time", slices.Concat([]string{"-f", "%M", "-o", report}, c.argv)...).Output()
	if err != nil {
		b.Fatalf("time %s: %v", c.name, err)
	}
	text, _ := os.ReadFile(report)
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	if err != nil {
		b.Fatal(err)
	}
	return kibibytes * 1024 / 1e6, stdout
}

func BenchmarkSafeLine(b *testing.B) {
	box := sandbox.New(b)
	box.Git("init")
	ours := contender{name: "ours", argv: []string{build(b, "../cmd/shellfirm"), "pre-command", "-c", "git status"}}
	race(b, box, ours,
		contender{name: "empty", argv: []string{build(b, "./testdata/empty")}},
		contender{name: "linked", argv: []string{build(b, "./testdata/linked")}},
		contender{name: "upstream", argv: []string{"upstream-shellfirm", "pre-command", "-c", "git status"}})
	megabytes, _ := peakMemory(b, box, ours)
	b.ReportMetric(megabytes, "ours-MB")
}

// plant adds the files numbered from first up to last to "tree".
func plant(box *sandbox.Sandbox, first, last, perFolder int) {
	for i := first; i < last; i++ {
		content := ""
		if i%1000 == 0 { // Most are empty, to spare the disk.
			content = "x"
		}
		box.Write(fmt.Sprintf("tree/%d/%d/file-%d", i/perFolder/100, i/perFolder, i), content)
	}
}

// exactMemory measures a check of the tree, which must get its count and size right.
func exactMemory(b *testing.B, box *sandbox.Sandbox, ours contender, files int) (megabytes float64, finished bool) {
	b.Helper()
	megabytes, stdout := peakMemory(b, box, ours)
	var report report.Report
	if err := json.Unmarshal(stdout, &report); err != nil || report.Impact == nil {
		b.Fatalf("no measurement (%v): %s", err, stdout)
	}
	impact := report.Impact
	if !impact.AtLeast && (impact.Count != files || *impact.Bytes != int64(files/1000)) {
		b.Fatalf("wrong about %d files: %s", files, report.Detail)
	}
	return megabytes, !impact.AtLeast
}

const (
	treeFiles = 200_000
	removal   = "rm -rf ./tree"
)

func checkRemoval(name, binary string) contender {
	return contender{name: name, argv: []string{binary, "check", "--command", removal, "--format", "json"}}
}

// BenchmarkLargeTree tries two shapes. A node_modules has about ten files to a folder.
func BenchmarkLargeTree(b *testing.B) {
	ours := checkRemoval("ours", build(b, "../cmd/shellfirm"))
	bare := contender{name: "bare", argv: []string{build(b, "./testdata/bare")}}
	for _, perFolder := range []int{10, 100} {
		b.Run(fmt.Sprint(perFolder, "-a-folder"), func(b *testing.B) {
			box := sandbox.New(b)
			plant(box, 0, treeFiles, perFolder)
			race(b, box, ours, bare, contender{name: "dust", argv: []string{"dust", "tree"}}, checkRemoval("upstream", "upstream-shellfirm"))
			megabytes, finished := exactMemory(b, box, ours, treeFiles)
			if !finished {
				b.Fatal("the count was only a lower bound")
			}
			b.ReportMetric(megabytes, "ours-MB")
		})
	}
}

// BenchmarkTenfoldTree reports the memory for ten times the files as a multiple of that for the large tree.
func BenchmarkTenfoldTree(b *testing.B) {
	box := sandbox.New(b)
	ours := checkRemoval("ours", build(b, "../cmd/shellfirm"))
	plant(box, 0, treeFiles, 100)
	small, _ := exactMemory(b, box, ours, treeFiles)
	plant(box, treeFiles, 10*treeFiles, 100)
	var large float64
	var finished bool
	for b.Loop() {
		large, finished = exactMemory(b, box, ours, 10*treeFiles)
	}
	b.ReportMetric(large/small, "x-memory/10x-files")
	b.ReportMetric(large, "ours-MB")
	b.Logf("counted to the end within the deadline: %v", finished)
}
