package files_test

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"shellfirm/internal/blast"
	"shellfirm/internal/blast/files"
	"shellfirm/internal/fileop"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/shell"
)

// fill makes files in "tree", spread over folders two levels deep.
func fill(box *sandbox.Sandbox, count, perFolder int, content func(int) string) {
	for i := range count {
		folder := i / perFolder
		box.Write(fmt.Sprintf("tree/%d/%d/file-%d.txt", folder/50, folder, i), content(i))
	}
}

// removeTree measures "rm -r tree" as the guard would.
func removeTree(b *testing.B, box *sandbox.Sandbox, want int) blast.Radius {
	b.Helper()
	command := &shell.Command{Words: shell.Literals("rm", "-r", "tree"), Dir: box.Host.Dir}
	ops := []fileop.Op{{Act: fileop.RemoveTree, Target: command.Words[2], Path: box.Path("tree"), Command: command}}
	probe, _ := files.Probe("delete")
	job := blast.Job{Probe: probe, Host: box.Host, Targets: []blast.Target{{Command: command, Ops: ops}}, Removals: ops}
	radius := blast.Measure(b.Context(), []blast.Job{job})[0]
	if radius == nil || radius.Impact.AtLeast || radius.Impact.Count != want {
		b.Fatalf("got %+v, want %d files", radius, want)
	}
	return *radius
}

// BenchmarkRemoveTree counts 200,000 files. It also reports how many times
// longer du and dust take over the same tree, if they are on PATH.
func BenchmarkRemoveTree(b *testing.B) {
	const count = 200_000
	for name, perFolder := range map[string]int{"nested": 40, "flat": count} {
		b.Run(name, func(b *testing.B) {
			box := sandbox.New(b)
			fill(box, count, perFolder, func(int) string { return "" })
			b.ReportAllocs()
			for b.Loop() {
				removeTree(b, box, count)
			}
			for _, peer := range []string{"du", "dust"} {
				if _, err := exec.LookPath(peer); err != nil {
					continue
				}
				began := time.Now()
				for range b.N {
					if err := box.Command(peer, "-s", "tree").Run(); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(time.Since(began))/float64(b.Elapsed()), peer+"/ours")
			}
		})
	}
}

// BenchmarkLosses proves, within the deadline, that a commit holds all but one
// of 100,000 files.
func BenchmarkLosses(b *testing.B) {
	const count = 100_000
	box := sandbox.New(b)
	fill(box, count, 40, func(i int) string { return fmt.Sprint(i % 100) })
	box.Git("init", "-q")
	box.Git("add", ".")
	box.Git("commit", "-qm", "Everything")
	box.Write("tree/0/0/file-0.txt", "edited")
	for b.Loop() {
		if lost := removeTree(b, box, count).Impact.Unrecoverable; lost == nil || *lost != 1 {
			b.Fatal("the one edited file was not found in time")
		}
	}
}
