package guard_test

import (
	"context"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

// stops says whom the hooks stop.
type stops struct{ person, agent bool }

var nobody, person, both = stops{}, stops{person: true}, stops{true, true}

// hooksStop asks both hooks about a line, and makes sure that a preview says the same.
func hooksStop(t *testing.T, b box, line string) (got stops) {
	t.Helper()
	cfg, err := config.Load(b.Host)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Settings.Undo.Limits.MinFree = 0
	check := func(request guard.Request) (a guard.Assessment) {
		request.Line = line
		sandbox.Timeless(t, func() {
			a, err = guard.Guard{Host: b.Host, Config: cfg, Installed: func(host.Host) []policy.Protected { return nil }}.Check(context.Background(), request)
		})
		if err != nil {
			t.Fatal(err)
		}
		return a
	}
	got.person = check(guard.Request{Hook: true}).Verdict.Stops(policy.Person)
	got.agent = check(guard.Request{Hook: true, Caller: policy.Agent}).Verdict.Stops(policy.Agent)
	if hooks := check(guard.Request{Preview: true}).Hooks; got != (stops{hooks.Person.Stops(policy.Person), hooks.Agent.Stops(policy.Agent)}) {
		t.Errorf("%s: the hooks stop %+v, but the preview is %+v", line, got, hooks)
	}
	return got
}

func busyProject(t *testing.T) box {
	t.Helper()
	b := pushedWork(t)
	ignoring(".env\n*.log\ncoverage/\ndist/\ndata/\n", "a.log", "coverage/lcov.info", "dist/app.js", "data/labels.csv", "tools/__pycache__/a.pyc", "sketch/idea.txt")(b)
	commit(b, "Builder", "package.json")
	b.Git("push")
	b.Git("clone", "-b", "main", "../origin.git", "../copy")
	b.Write("b.txt", "edited")
	b.Files("tools/a.egg-info/PKG-INFO")
	b.Write(b.Host.Home()+"/.cache/pip/wheel", "downloaded")
	b.Write(b.Host.Home()+"/.cache/mine/notes", "written")
	b.Setenv("TMPDIR", b.Path("../../temporary"))
	b.Files("../../temporary/job/out.txt")
	return b
}

func TestTheHooksDecideByWhatIsLost(t *testing.T) {
	t.Parallel()
	b := busyProject(t)
	for line, want := range map[string]stops{
		"rm -rf absent ../absent":                          nobody,
		"git checkout -- src":                              nobody,
		"find . -name '*.orig' -delete":                    nobody,
		"rm -f *.log src/*.go":                             nobody,
		"rm draft.txt":                                     nobody,
		"echo x > draft.txt":                               nobody,
		"git stash && git reset --hard":                    nobody,
		"git stash -u && git clean -fd":                    nobody,
		"git commit -am x && git reset --hard":             nobody,
		"git add -A && git commit -m x && git checkout .":  nobody,
		"git reset HEAD src && git checkout src":           nobody,
		"git apply fix.patch; make test; git checkout src": nobody,
		"rm -rf tools/a.egg-info ~/.cache/pip":             person,
		"rm -rf ~/.cache":                                  both,
		"git commit -am x; git reset --hard":               both,
		"git commit -am x || git reset --hard":             both,
		"git commit -am x; true && git reset --hard":       both,
		"git commit -m x && git reset --hard":              both,
		"git commit -am x && git reset --hard HEAD~1":      both,
		"git commit -am x && git clean -fd":                both,
		"git add -A && git reset --hard":                   both,
		"git reset && git checkout b.txt":                  both,
		"git reset HEAD~1 && git checkout src":             both,
		"git apply --index fix.patch; git checkout src":    both,
		"rm -rf src coverage tools":                        person,
		"npm run build && rm -rf dist":                     person,
		`rm -rf "$TMPDIR/job"`:                             person,
		"rm -rf ../copy":                                   person,
		"rm -rf src; rm draft.txt":                         person,
		"rm -rf data":                                      both,
		"rm -f *.txt":                                      both,
		"rm .env":                                          both,
		"git reset --hard":                                 both,
		"rm -rf .git":                                      both,
		"git push -f":                                      both,
		"chmod -R 777 src":                                 both,
		`rm -rf "$UNKNOWN"/dist`:                           both,
		"ssh host.invalid rm -rf absent":                   both,
		"rm -rf absent; docker system prune -a":            both,
		"git stash && git clean -fd":                       both,
		"git stash || git reset --hard":                    both,
		"git stash -k && git reset --hard":                 both,
		"git stash && git reset --hard && git stash drop":  both,
		"git stash pop && rm -rf src":                      both,
		"mv draft.txt dist; rm -rf dist":                   both,
		"ln -s sketch absent; rm -rf absent/":              both,
		"mount /dev/sdb1 dist && rm -rf dist":              both,
		`mv draft.txt "$TMPDIR/job"; rm -rf "$TMPDIR/job"`: both,
		"mv draft.txt src/a.go; git checkout src":          both,
		"find src -type f -exec mv {} all \\;":             both,
	} {
		if got := hooksStop(t, b, line); got != want {
			t.Errorf("%s: the hooks stop %+v, want %+v", line, got, want)
		}
	}
}

func TestSettingsChangeWhatTheHooksPass(t *testing.T) {
	t.Parallel()
	b := busyProject(t)
	for _, c := range []struct {
		settings, team, line string
		want                 stops
	}{
		{"allow_recoverable: true", "", "rm -rf coverage", nobody},
		{"allow_recoverable: true", "", "rm -rf data", both},
		{"allow_recoverable: false", "", "rm -rf absent", person},
		{"agent: {allow_recoverable: false}", "", "rm -rf absent", stops{agent: true}},
		{"scratch_paths: [sketch]", "", "rm -f sketch/*", nobody},
		{"scratch_paths: ['~/', .]", "", "rm -f sketch/*", both},
		{"enabled_groups: [fs-strict]", "", "rm a.log", person},
		{"undo: {enabled: false}", "", "echo x > draft.txt", person},
		{"undo: {max_save: 2 B}", "", "rm draft.txt", both},
		{"undo: {max_save: 2 B}", "", "sed -i s/a/b/ draft.txt", nobody},
		{"deny_patterns_ids: ['fs:recursively_delete']", "", "rm -rf absent", both},
		{"", "overrides: [{id: 'fs:recursively_delete', challenge: Yes}]", "rm -rf absent", both},
	} {
		b.Write(config.SettingsPath(b.Host), c.settings)
		b.Write(".shellfirm.yaml", "version: 1\n"+c.team)
		if got := hooksStop(t, b, c.line); got != c.want {
			t.Errorf("%s%s: %s: the hooks stop %+v, want %+v", c.settings, c.team, c.line, got, c.want)
		}
	}
}
