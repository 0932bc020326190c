package bench

import (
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
	// exitSaved is how pre-command tells a hook that it has saved something.
	exitSaved = 10
)

// BenchmarkUndo times saves and checkpoints in a large repository. No checked line is run.
func BenchmarkUndo(b *testing.B) {
	binary, box := build(b, "../cmd/shellfirm"), sandbox.New(b)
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

	for _, entries := range []int{0, 10_000} {
		fill(b, box, store, removal, entries)
		b.Run(fmt.Sprint("save/", entries, "-entries"), func(b *testing.B) {
			race(b, box, line("safe", "git status", 0), removal, line("redirect", "echo new > notes.txt", exitSaved), post)
		})
		b.Run(fmt.Sprint("checkpoint/", entries, "-entries"), func(b *testing.B) {
			race(b, box, contender{name: "status", argv: []string{"git", "status"}}, before, after)
		})
	}
}

// fill saves one real entry, and adds copies of it under other ids.
func fill(b *testing.B, box *sandbox.Sandbox, store string, saver contender, copies int) {
	b.Helper()
	cmd := box.Command(saver.argv[0], saver.argv[1:]...)
	cmd.Stdin = strings.NewReader(saver.input)
	err := cmd.Run()
	saved, _ := filepath.Glob(store + "/entries/*")
	if len(saved) == 0 {
		b.Fatalf("nothing was saved: %v", err)
	}
	name := strings.Split(filepath.Base(saved[0]), "-")
	for i := range copies {
		if err := os.CopyFS(fmt.Sprintf("%s/entries/%s-%08x-%s", store, name[0], i, name[2]), os.DirFS(saved[0])); err != nil {
			b.Fatal(err)
		}
	}
}
