package undo_test

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

func TestReceiptNamesOnlyWhatExistsNowhereElse(t *testing.T) {
	p := newProject(t, topic+"echo node_modules >>.gitignore; echo {} >package.json; mkdir -p node_modules/m; echo rebuildable >node_modules/m/index.js")
	for _, c := range []struct {
		line           string
		files, commits int
	}{{"rm notes .env src/a", 2, 0}, {"rm src/a", 0, 0}, {"rm -rf node_modules", 0, 0}, {"rm missing", 0, 0}, {"git branch -D topic", 0, 1}} {
		if r := p.save(c.line); len(r.Files) != c.files || r.Commits != c.commits {
			t.Errorf("%s: %+v", c.line, r)
		}
	}
	if copies := p.stored("rebuildable"); copies != nil {
		t.Errorf("saved in %q", copies)
	}
}

func TestStoreIsPrivate(t *testing.T) {
	p := newAgentProject(t, topic)
	p.run("git branch -D topic; rm .env; ./script || true")
	p.undo()
	p.prints(`cd ~/.local/state; find shellfirm -type d ! -perm 700 -o -type f \( ! -perm 600 -o -links +1 \)`, "")
	p.sh("chmod 755 ~/.local/state/shellfirm/*")
	p.run("rm notes")
	p.prints("find ~/.local/state/shellfirm -type d ! -perm 700", "")
}

func TestSwitchedOff(t *testing.T) {
	p := newProject(t, files+"mkdir -p ~/.config/shellfirm; echo 'undo: {enabled: false}' >~/.config/shellfirm/settings.yaml")
	p.Setenv("XDG_CONFIG_HOME", p.Host.Home()+"/.config")
	if p.run("rm a"); host.Exists(undo.Dir(p.Host)) {
		t.Error("there is a store")
	}
}

func TestFailedSaveStopsTheLine(t *testing.T) {
	for name, spoil := range map[string]func(*project){
		"too large":     func(p *project) { p.limits.MaxSave = 3 },
		"too slow":      func(p *project) { p.limits.Timeout = 0 },
		"no free space": func(p *project) { p.limits.MinFree = 1 << 60 },
		"no store":      func(p *project) { p.Write("../.local/state", "a file") },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, files)
			spoil(p)
			for line, stops := range map[string]bool{"rm a": true, "cp a b": true, "sed -i s/f/g/ a": false} {
				a := p.check(line)
				_, err := p.admit(a)
				if stopped := a.Stops(err) || a.Verdict.UnsavedBecause != "" && a.Verdict.Action.Stops(); err == nil || stopped != stops {
					t.Errorf("%s: stopped is %v, with %v", line, stopped, err)
				}
			}
			for e, err := range p.store().Summaries() {
				if p.must(err); e.Incomplete == "" {
					t.Errorf("%s is listed as saved", e.Command)
				}
			}
		})
	}
}

func TestFailedSaveOfAStagedVersionStopsTheLine(t *testing.T) {
	p := newProject(t, repository+"rm b; mkdir ~/.local; : >~/.local/state")
	a := p.check("git reset --hard")
	if _, err := p.admit(a); !a.Stops(err) {
		t.Errorf("it passes, with %v", err)
	}
}

func TestLineThatTakesTheStoreAlong(t *testing.T) {
	p := newProject(t, files)
	p.save("rm a")
	if a := p.check("rm -rf b ~/.local"); !strings.Contains(a.Verdict.UnsavedBecause, "deletes the undo store") {
		t.Errorf("got %+v", a.Verdict)
	}
}

func TestOldestEntriesGoFirst(t *testing.T) {
	p := newProject(t, "for n in 0 1 2 3 4 5; do head -c 100000 /dev/urandom >$n; done")
	p.limits.MaxTotal = 350_000
	for n := range 6 {
		if p.run(fmt.Sprint("rm ", n)); p.store().Size() > p.limits.MaxTotal {
			t.Errorf("the store takes %d bytes", p.store().Size())
		}
	}
	if got := p.entries(); !slices.Equal(got, []string{"rm 5", "rm 4", "rm 3"}) {
		t.Errorf("kept %q", got)
	}
}

func TestEntriesExpire(t *testing.T) {
	p := newProject(t, files)
	for i, line := range []string{"rm a", "rm b", "rm d/c"} {
		p.Host.Now = func() time.Time { return time.Now().AddDate(0, 0, 4*i) }
		p.run(line)
	}
	if got := p.entries(); !slices.Equal(got, []string{"rm d/c", "rm b"}) || p.stored("first") != nil {
		t.Errorf("kept %q, and %q", got, p.stored("first"))
	}
}

func TestForget(t *testing.T) {
	p := newProject(t, files)
	id := p.run("rm a").ID
	p.run("rm b")
	p.must(p.store().Forget(t.Context(), id))
	if err := p.store().Forget(t.Context(), id); !errors.Is(err, fs.ErrNotExist) || p.stored("first") != nil || p.stored("second") == nil {
		t.Errorf("again: %v, with %q left", err, p.stored(""))
	}
	if p.must(p.store().ForgetAll(t.Context())); p.stored("") != nil {
		t.Errorf("%q are left", p.stored(""))
	}
}

func TestShreddingPurgesOlderCopies(t *testing.T) {
	for line, purges := range map[string]bool{
		"shred -u d/key": true, "shred d/key; rm -r d": true, "srm d/key": true, "srm -r d": true, "wipe -f -Q 2 d/key": true, "wipe -rf d": true,
		"scrub -p dod d/key": true, "rm -P d/key": true, "rm -rfP d": true, "find . -name key -exec shred -u {} +": true, "find d -type f | xargs shred": true,
		"shred d": false, "scrub -n d/key": false, "shred --help d/key": false,
	} {
		t.Run(line, func(t *testing.T) {
			p := newAgentProject(t, "git init -q; mkdir d; echo hunter2 >d/key; echo kept >other; git add d")
			if strings.HasPrefix(line, "rm") {
				p.Host.System = host.MacOS
			}
			p.save("./script")
			p.save("rm d/key other")
			p.sh("rm other")
			p.caller = policy.Person
			if p.save(line); (p.stored("hunter2") == nil) != purges {
				t.Errorf("the copies are %q", p.stored("hunter2"))
			}
			p.undo("other")
			p.prints("cat other", "kept")
		})
	}
}
