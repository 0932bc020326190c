package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/sandbox"
)

// sampleProject is the repository that the manual's examples are typed in.
func sampleProject(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	box := sandbox.New(t)
	lines := func(from, to int) string {
		var text strings.Builder
		for n := from; n < to; n++ {
			fmt.Fprintf(&text, "export const item%d = %d;\n", n, n)
		}
		return text.String()
	}
	box.Write("package.json", "{}\n")
	box.Write(".gitignore", "node_modules\ndist\n*.log\n")
	box.Write(".shellfirm.yaml", "version: 1\n")
	box.Write("Makefile", "fresh:\n\tsh scripts/wipe.sh\n")
	box.Write("scripts/wipe.sh", "rm -rf uploads\n")
	box.Write("scripts/release.sh", "#!/bin/sh\ngit push --force origin main\nrm -rf \"$STAGE\"/*\n")
	box.Write("src/cart.js", lines(0, 40))
	box.Write("src/main.js", lines(0, 25))
	box.Git("init", "--initial-branch=coupons")
	box.Git("add", ".")
	box.Git("commit", "-m", "Add the cart")

	for name, file := range map[string]struct {
		text string
		age  time.Duration
	}{
		"src/cart.js":    {lines(3, 52), 2 * time.Hour},
		"src/coupon.js":  {lines(0, 30), 3 * 24 * time.Hour},
		"notes.txt":      {"Ask about the VAT on coupons.\n", time.Hour},
		"out/report.csv": {"day,orders\n", time.Hour},
		"uploads/a.png":  {"picture", 24 * time.Hour},
	} {
		box.Write(name, file.text)
		changed := time.Now().Add(-file.age - time.Minute)
		if err := os.Chtimes(box.Path(name), changed, changed); err != nil {
			t.Fatal(err)
		}
	}
	box.Files("node_modules/left/index.js", "dist/app.js", "debug.log", "test.log")
	return box
}
