package guard_test

import (
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/undo"
)

func TestMain(m *testing.M) {
	sandbox.SeedFor(60)
	os.Exit(m.Run())
}

// names are the files of a random repository. Every version of each has content of its own.
var names = []string{"a", "b", "src/c", "src/d", "src/lib/e", "doc/f"}

// randomRepository has three commits on main, perhaps a remote, a topic branch, a tag and
// a stash, and files in every state. Everything in it stays inside the sandbox.
func randomRepository(t *rapid.T) *sandbox.Sandbox {
	box, version := sandbox.New(t), 0
	write := func(name string) { version++; box.Write(name, fmt.Sprintln(name, "version", version)) }
	oneIn := func(n int, label string) bool { return rapid.IntRange(1, n).Draw(t, label) == n }
	commit := func() {
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 1, 4, rapid.ID).Draw(t, "committed") {
			write(name)
		}
		box.Git("add", "-A")
		box.Git("commit", "-m", fmt.Sprint("Commit ", version))
	}
	box.Git("init", "-b", "main")
	box.Write(".gitignore", "*.log\n")
	commit()
	commit()
	box.Git("checkout", "-b", "topic")
	if oneIn(2, "topic has a commit") {
		commit()
	}
	box.Git("checkout", "main")
	commit()
	if oneIn(2, "remote") {
		box.Git("init", "--bare", "../origin.git")
		box.Git("remote", "add", "origin", "../origin.git")
		box.Git("push", "-u", "origin", "main")
	}
	if oneIn(2, "tag") {
		box.Git("tag", "v1", rapid.SampledFrom([]string{"main", "topic"}).Draw(t, "tagged"))
	}
	if oneIn(3, "stash") {
		box.Write(".gitignore", "*.log\n# stashed\n")
		box.Git("stash")
	}
	for _, name := range append(slices.Clip(names), "new", "src/x.log") {
		switch rapid.IntRange(0, 11).Draw(t, "state of "+name) {
		case 8, 9:
			write(name)
		case 10:
			write(name)
			box.Git("add", "-f", name)
			if oneIn(2, "edited again") {
				write(name)
			}
		case 11:
			_ = os.Remove(box.Path(name)) // It may never have been there.
		}
	}
	if oneIn(6, "ignores edited") {
		box.Write(".gitignore", "*.log\nnew\n")
	}
	return box
}

// randomLine joins two to four commands, whose paths are all relative.
func randomLine(t *rapid.T) string {
	templates := []string{
		"rm FILE", "rm -rf PATH", "rm -rf PATH", "rm -f src/*", "find PATH -type f -delete", "mv PATH PATH", "mv FILE FILE", "cp FILE PATH", "cp -r PATH PATH",
		"echo text > FILE", ": > FILE", "echo text >> FILE", "truncate -s 0 FILE", "sed -i s/version/edit/ FILE", "mkdir -p PATH", "ln -sf FILE FILE",
		"git reset --hard", "git reset --hard REV", "git checkout -- PATH", "git checkout REV -- PATH", "git checkout -f BRANCH", "git checkout BRANCH",
		"git switch -c other REV", "git restore PATH", "git restore -SW PATH", "git rm -rf PATH", "git clean -fd", "git clean -f", "git clean -fdx",
		"git branch -D BRANCH", "git branch -d BRANCH", "git branch -f BRANCH REV", "git branch kept REV", "git branch -M BRANCH", "git tag -d v1", "git tag -f v1 REV",
		"git stash drop", "git stash clear", "git stash", "git add -A", "git commit -qam more", "git push -f origin main", "git push origin +topic:main", "git fetch",
	}
	choices := map[string][]string{
		"FILE": append(slices.Clip(names), "new", "src/x.log"), "PATH": {"a", "src", "src/lib", "src/c", "doc", "new", ".gitignore"},
		"REV": {"HEAD~1", "HEAD~2", "topic", "main", "origin/main"}, "BRANCH": {"topic", "main"},
	}
	commands := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
		words := strings.Fields(templates[rapid.Uint16().Draw(t, "command")%uint16(len(templates))])
		for i, word := range words {
			if choices[word] != nil {
				words[i] = rapid.SampledFrom(choices[word]).Draw(t, word)
			}
		}
		return strings.Join(words, " ")
	}), 2, 4).Draw(t, "commands")
	return strings.Join(commands, rapid.SampledFrom([]string{"; ", " && "}).Draw(t, "separator"))
}

// holdings is all the work in a repository, by object id.
type holdings struct {
	working, staged                       map[string]string
	committed, commits, stashes, onRemote []string
}

func holdingsOf(t *rapid.T, box *sandbox.Sandbox) holdings {
	h := holdings{working: map[string]string{}, staged: map[string]string{}}
	err := filepath.WalkDir(box.Host.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return filepath.SkipDir
		}
		if text, err := os.ReadFile(path); err == nil && entry.Type().IsRegular() {
			text := strings.ReplaceAll(string(text), "text\n", "") // An append keeps what the file held.
			h.working[strings.TrimPrefix(path, box.Host.Dir+"/")] = fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text)))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(box.Git("ls-files", "--stage")) {
		fields := strings.Fields(line)
		h.staged[fields[3]] = fields[1]
	}
	h.committed = strings.Fields(box.Git("rev-list", "--objects", "--no-object-names", "--all"))
	h.stashes = strings.Fields(box.Git("stash", "list", "--format=%H"))
	h.commits = strings.Fields(box.Git("rev-list", "--all", "--grep=^Commit"))
	if _, err := os.Stat(box.Path("../origin.git")); err == nil {
		h.onRemote = strings.Fields(box.Git("-C", "../origin.git", "rev-list", "--all"))
	}
	return h
}

// lostSince returns the files with a version that no commit held and that has gone, and the commits and stashes that have gone.
func (h holdings) lostSince(before holdings) (files, history []string) {
	has := func(versions map[string]string, id string) bool {
		for _, other := range versions {
			if other == id {
				return true
			}
		}
		return false
	}
	gone := func(id string) bool {
		return !slices.Contains(before.committed, id) && !slices.Contains(h.committed, id) && !has(h.working, id)
	}
	for name, id := range before.working {
		if gone(id) { // The index is no place to keep the only copy, so it does not save a working file.
			files = append(files, name)
		}
	}
	for name, id := range before.staged {
		if gone(id) && !has(h.staged, id) {
			files = append(files, name)
		}
	}
	missing := func(old, now []string) []string {
		return slices.DeleteFunc(slices.Clone(old), func(id string) bool { return slices.Contains(now, id) })
	}
	history = slices.Concat(missing(before.commits, h.commits), missing(before.stashes, h.stashes), missing(before.onRemote, h.onRemote))
	return slices.Compact(slices.Sorted(slices.Values(files))), slices.Compact(slices.Sorted(slices.Values(history)))
}

// saveAround saves for a line as the hooks do, runs it, and returns a function that undoes it.
func saveAround(t *rapid.T, box *sandbox.Sandbox, line string, run func()) (restore func()) {
	must := func(err error) {
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	ctx, g := context.Background(), guard.Guard{Host: box.Host, Config: config.LoadPersonal(box.Host)}
	g.Config.Settings.Undo.Limits.MinFree = 0
	var a guard.Assessment
	var err error
	sandbox.Timeless(t, func() { a, err = g.Check(ctx, guard.Request{Line: line, Hook: true}) })
	must(err)
	_, err = a.Admit(ctx, undo.Call{Key: "key"}, nil)
	must(err)
	run()
	_, err = g.Store().End(ctx, "key")
	must(err)
	return func() {
		plan, _, err := g.Store().Choose(ctx, undo.Request{})
		if errors.Is(err, undo.ErrNothing) {
			return
		}
		if must(err); len(plan.Conflicts()) > 0 {
			t.Fatalf("%s: conflicts: %+v", line, plan.Conflicts())
		}
		_, err = plan.Apply(ctx)
		must(err)
	}
}

// TestLedgerAgainstRealCommands runs random lines in random repositories. What the
// line as a whole is said to lose must be exactly what it does lose, and undo must bring that back.
func TestLedgerAgainstRealCommands(t *testing.T) {
	t.Parallel()
	var lines, counted, recoverable int
	rapid.Check(t, func(t *rapid.T) {
		box, line := randomRepository(t), randomLine(t)
		box.Write(config.SettingsPath(box.Host), "enabled_groups: [fs-strict, git-strict]\n")
		a := losstest.Assess(t, box, line)
		top, before := report.Of(a).Measurement, holdingsOf(t, box)
		var stopped bool
		restore := saveAround(t, box, line, func() { stopped = box.Command("bash", "-c", line).Run() != nil && strings.Contains(line, "&&") })
		files, history := holdingsOf(t, box).lostSince(before)
		restore()
		undone := holdingsOf(t, box)
		undone.onRemote = slices.Concat(undone.onRemote, undone.commits)               // What a push overwrote comes back as a local branch.
		if strings.Contains(line, "git add") || strings.Contains(line, "git commit") { // To stage a newer version discards nothing, so it saves nothing.
			undone.committed = slices.AppendSeq(undone.committed, maps.Values(before.staged))
		}
		if files, history := undone.lostSince(before); len(files)+len(history) > 0 {
			t.Fatalf("%s\nstill lost after undo: %q %q", line, files, history)
		}

		if lines++; top.Loss == report.Recoverable {
			recoverable++
		}
		if top.Loss != report.Recoverable && (top.Impact == nil || top.Impact.Unrecoverable == nil) {
			return
		}
		counted++
		lost := a.Ledger.Lost()
		var saidFiles, saidHistory []string
		for item := range lost.Files.Items.All() {
			saidFiles = append(saidFiles, strings.TrimPrefix(item.Path(), box.Host.Dir+"/"))
		}
		for _, commit := range slices.Concat(lost.Commits, lost.Stashes, lost.Overwritten) {
			saidHistory = append(saidHistory, string(commit.ID))
		}
		said, really := slices.Compact(slices.Sorted(slices.Values(append(saidFiles, saidHistory...)))), slices.Sorted(slices.Values(append(files, history...)))
		// A chain that stops at a failure loses less.
		missed := slices.ContainsFunc(really, func(item string) bool { return !slices.Contains(said, item) })
		if missed || !stopped && len(said) != len(really) || (top.Loss == report.Recoverable || *top.Impact.Unrecoverable == 0) && len(really) > 0 {
			t.Fatalf("%s\nsaid %q: %q\nreally lost: %q", line, top.Loss, said, really)
		}
	})
	t.Logf("of %d lines, %d were counted and %d called recoverable", lines, counted, recoverable)
	if !t.Failed() && (counted*5 < lines || recoverable*20 < lines) {
		t.Error("too few lines got an answer, and giving none is never wrong")
	}
}

func TestALinkOntoItsOwnSourceMayLoseNothing(t *testing.T) {
	box := sandbox.New(t)
	box.Files("a", "b", "c/d")
	box.Link("to-a", "a")
	for line, mayFail := range map[string]bool{"ln -sf a a": true, "ln -sf to-a a": true, "ln -sf b a": false} {
		if ledger := losstest.Assess(t, box, line+"; rm -r c").Ledger; ledger.Reasons().Has(loss.MayBeLess) != mayFail || ledger.Lost().Files.Count != 2 {
			t.Errorf("%s: got %+v, with the doubts %v", line, ledger.Lost().Files, ledger.Reasons())
		}
	}
}
