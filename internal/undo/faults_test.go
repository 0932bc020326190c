package undo_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"shellfirm/internal/guard"
	"shellfirm/internal/undo"
)

func TestDamagedEntryLeavesTheOthersUsable(t *testing.T) {
	const contents = "for f in $(ls | grep -v entry.json); do "
	for _, damage := range []string{
		"rm entry.json", ": >entry.json", "head -1 entry.json >t; mv t entry.json",
		`sed -i.bak 's/"version":1/"version":2/' entry.json`, `sed -i.bak 's|/app/b"|/app/../b"|' entry.json`, `sed -i.bak 's/"repositories":\[/&null,/' entry.json`,
		contents + "rm $f; done", contents + ": >$f; done", contents + "printf XXXXXXXXXXXXXXXX | dd of=$f conv=notrunc; done",
	} {
		t.Run(damage, func(t *testing.T) {
			p := newProject(t, repository)
			p.run("rm notes")
			id := p.run("git reset --hard HEAD~1").ID
			p.sh(prune + "; cd ~/.local/state/shellfirm/*/entries/*-" + id + "-*; " + damage)
			plan, damaged, err := p.store().Choose(t.Context(), request())
			if p.must(err); damaged == nil {
				_, err = plan.Apply(t.Context())
			}
			if err = errors.Join(append(damaged, err)...); !errors.As(err, new(*undo.DamageError)) {
				t.Errorf("got %v", err)
			}
			p.undo()
			p.prints("cat notes b; git fsck --no-dangling --no-reflogs", "notes b")
			p.must(p.store().Forget(t.Context(), id))
		})
	}
}

func TestFiftyHooksAtOnce(t *testing.T) {
	const hooks = 50
	p := newAgentProject(t, "git init -q; for n in $(seq 0 49); do echo file $n >$n; done")
	before := p.state()
	assessments := make([]guard.Assessment, hooks)
	for n := range assessments {
		assessments[n] = p.check(fmt.Sprint("rm ", n, []string{"; " + script, "", "", "", ""}[n%5]))
	}
	var running sync.WaitGroup
	for n, a := range assessments {
		running.Go(func() {
			_, err := p.admit(a)
			err = errors.Join(err, os.Remove(p.Path(fmt.Sprint(n))))
			if _, failure := p.store().End(t.Context(), a.Line); err != nil || failure != nil {
				t.Error(err, failure)
			}
		})
	}
	running.Wait()
	for range 2 * hooks {
		if plan, _, err := p.store().Choose(t.Context(), request()); err == nil {
			_, err = plan.Apply(t.Context())
			p.must(err)
		}
	}
	p.hasAll(before)
}

func TestAnotherFilesystem(t *testing.T) {
	p := newProject(t, files+"head -c 2000000 /dev/urandom >large")
	other, err := os.MkdirTemp("/dev/shm", "shellfirm-test-")
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { p.must(os.RemoveAll(other)) })
	p.Setenv("XDG_STATE_HOME", other)
	before := p.state()
	for _, line := range []string{"rm -r large d", "mv a d " + other} {
		p.run(line)
		p.undo()
		p.hasAll(before)
	}
}

// The entry in testdata was written in format 1. Every later release must restore it, so it is never regenerated.
func TestStoredEntryOpens(t *testing.T) {
	p := newProject(t, "git init -qb main")
	p.Host.Now = func() time.Time { return time.Unix(1_700_000_100, 0) }
	store := undo.Dir(p.Host) + "/undo-v1"
	p.must(os.CopyFS(store, os.DirFS("testdata/undo-v1")))
	records, _ := filepath.Glob(store + "/entries/*/entry.json")
	text, err := os.ReadFile(records[0])
	p.must(err)
	p.Write(records[0], strings.ReplaceAll(string(text), "/home/user/app", p.Host.Dir))
	p.undo()
	p.prints(`cat d/new*; readlink d/link; find d -type d -perm 750; find d -type f -perm 640 -mtime +365 -exec echo old \;; git log --format=%s topic; git show :staged`,
		"notes nowhere d old Topic staged")
}
