package bench

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/sandbox"
)

const (
	repositoryFiles = 20_000
	// These are how pre-command tells a hook that it has saved something, or refuses the line.
	exitSaved, exitRefused = 10, 65
)

// BenchmarkHooks times saves, checkpoints and a measurement in a large repository:
// for a new user, and then with a full undo store and audit log. No checked line is run.
func BenchmarkHooks(b *testing.B) {
	binary, empty, box := build(b, "../cmd/shellfirm"), build(b, "./testdata/empty"), sandbox.New(b)
	plant(box, 0, repositoryFiles, 20)
	box.Git("init")
	box.Git("add", ".")
	box.Git("commit", "-m", "Plant")
	box.Write("notes.txt", strings.Repeat("A line of notes.\n", 128))
	box.Write("tree/0/0/file-0", "edited")
	time.Sleep(time.Second) // Git reads every file that is no older than its index.
	box.Git("status")

	line := func(name, text string, status int) contender {
		return contender{name: name, argv: []string{binary, "pre-command", "--stdin", "--call", name}, input: text, status: status}
	}
	removal := line("rm", "rm notes.txt", exitSaved)
	post := contender{name: "post", argv: []string{binary, "post-command", "--call", removal.name}}
	hook := func(name, event string) contender {
		const payload = `{"hook_event_name":%q,"session_id":"s","tool_use_id":"t","cwd":%q,"tool_name":"Bash","tool_input":{"command":"./build.sh"}}`
		return contender{name: name, argv: []string{binary, "hook", "claude-code"}, input: fmt.Sprintf(payload, event, box.Host.Dir)}
	}
	before, after := hook("before", "PreToolUse"), hook("after", "PostToolUse")
	edits := 0
	before.prepare = func() { // Each checkpoint has one file to copy.
		edits++
		box.Write("draft.txt", fmt.Sprintln("edit", edits))
	}
	store := box.Path("../.local/state/shellfirm/undo-v1")
	after.prepare = func() {
		if copies, _ := filepath.Glob(store + "/checkpoints/*/*"); len(copies) == 0 {
			b.Fatal("no checkpoint was made")
		}
	}

	safe, status := line("safe", "git status", 0), contender{name: "status", argv: []string{"git", "status"}}
	reset := line("reset", "git reset --hard", exitRefused)

	for _, history := range []string{"new", "full"} {
		if history == "full" {
			fillStore(b, box, store, removal, 10_000)
			fillLog(b, box.Path("../.config/shellfirm/audit.log"))
		}
		b.Run(history+"/save", func(b *testing.B) {
			race(b, box, safe, removal, line("redirect", "echo new > notes.txt", exitSaved), post)
		})
		b.Run(history+"/git", func(b *testing.B) { race(b, box, status, before, after, reset) })
		b.Run(history+"/safe", func(b *testing.B) { race(b, box, contender{name: "empty", argv: []string{empty}}, safe) })
	}
}

// fillStore saves one real entry, and adds copies of it under other ids.
func fillStore(b *testing.B, box *sandbox.Sandbox, store string, saver contender, copies int) {
	b.Helper()
	saver.run(b, box)
	saved, _ := filepath.Glob(store + "/entries/*")
	if len(saved) == 0 {
		b.Fatal("nothing was saved")
	}
	name := strings.Split(filepath.Base(saved[0]), "-")
	for i := range copies {
		if err := os.CopyFS(fmt.Sprintf("%s/entries/%s-%08x-%s", store, name[0], i, name[2]), os.DirFS(saved[0])); err != nil {
			b.Fatal(err)
		}
	}
}

// fillLog repeats the log's lines until it, and each of its nine older pieces, is about to be rotated.
func fillLog(b *testing.B, log string) {
	b.Helper()
	const nearlyFull = 9_900_000
	lines, err := os.ReadFile(log)
	if err != nil {
		b.Fatal(err)
	}
	piece := bytes.Repeat(lines, nearlyFull/len(lines))
	for _, suffix := range []string{"", ".1", ".2", ".3", ".4", ".5", ".6", ".7", ".8", ".9"} {
		if err := os.WriteFile(log+suffix, piece, 0o600); err != nil {
			b.Fatal(err)
		}
	}
}
