package guard_test

import (
	"context"
	"slices"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

// withWork returns a repository with unsaved work inside and beside it.
func withWork(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	b := sandbox.New(t)
	b.Git("init", "-q", "-b", "topic")
	b.Files("main.c")
	b.Git("add", ".")
	b.Git("commit", "-m", "First")
	b.Write("main.c", "changed")
	b.Files("out/a", "out/b", "out/c", "out/d", "out-2/a", "src/a", "../far/a")
	b.Link("out/link", "../../far")
	return b
}

func hooked(t *testing.T, b *sandbox.Sandbox, request guard.Request) (a guard.Assessment) {
	t.Helper()
	cfg, _ := config.Load(b.Host) // Some cases are about a mistake.
	request.Hook = true
	cfg.Settings.Undo.Limits.MinFree = 0
	var err error
	sandbox.Timeless(t, func() { a, err = guard.Guard{Host: b.Host, Config: cfg}.Check(context.Background(), request) })
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestExceptions(t *testing.T) {
	const (
		onPath    = "exceptions: [{check: fs:recursively_delete, path: ~/app/out}]\n"
		inProject = "exceptions: [{check: fs:recursively_delete, project: ~/app}, {check: git:reset, project: ~/app}, {check: fs:delete_find_files, project: ~/app}]\n"
	)
	b := withWork(t)
	b.Link("moved", "../far")
	for _, c := range []struct {
		settings, team string
		passes, stops  []string
	}{
		{settings: onPath, passes: []string{"rm -rf out", "rm -rf out/*", "cd out && rm -r a b", "rm -rf ~/app/src/../out/"},
			stops: []string{
				"rm -rf ~", "rm -rf out src", "rm -rf out; rm -rf src", "rm -rf out-2", "rm -rf out/../src", "rm -rf out/link/", "rm -rf out/link/*",
				`rm -rf out "$X"`, `rm -rf out/"$X"`, "ssh host rm -rf ~/app/out", "mv src out/ && rm -rf out", "rm -rf out; git reset --hard", "ls | xargs rm -rf out",
			}},
		{settings: inProject, passes: []string{"rm -rf out src", "git reset --hard", "find src -name a -delete"},
			stops: []string{"rm -rf ~", "rm -rf ~/app", "rm -rf .git", "rm -rf .git/refs", "rm -rf src ../far", "find .. -name a -delete", "find -L out -name a -delete"}},
		{settings: onPath + "allow_recoverable: false", passes: []string{"rm -rf out"}, stops: []string{"rm -rf absent"}},
		{settings: "exceptions: [{check: fs:recursively_delete, path: /}, {check: fs:recursively_delete, project: ~/}]", stops: []string{"rm -rf ~", "rm -rf src"}},
		{settings: "exceptions: [{check: fs:recursively_delete, path: ~/app/moved}]", stops: []string{"rm -rf moved/", "rm -rf ~/far"}},
		{settings: onPath + "deny_patterns_ids: [fs:recursively_delete]", stops: []string{"rm -rf out"}},
		{settings: onPath + "undo: {max_save: 1}", stops: []string{"rm -rf out"}},
		{settings: onPath + "undo: {enabled: false}", stops: []string{"rm -rf out"}},
		{settings: onPath, team: "overrides: [{id: fs:recursively_delete, challenge: Yes}]", stops: []string{"rm -rf out"}},
		{settings: onPath, team: "checks: [{id: team:out, test: rm -rf out, description: Ours.}]", stops: []string{"rm -rf out"}},
		{settings: onPath, team: "deny: [", stops: []string{"rm -rf out"}},
		{team: onPath, stops: []string{"rm -rf out"}},
	} {
		b.Write(config.SettingsPath(b.Host), c.settings)
		b.Write(config.PolicyName, "version: 1\n"+c.team)
		for _, line := range slices.Concat(c.passes, c.stops) {
			verdict, passes := hooked(t, b, guard.Request{Line: line}).Verdict, slices.Contains(c.passes, line)
			if verdict.Action.Stops() == passes || passes && !verdict.Saves {
				t.Errorf("%s under %q and %q: %+v", line, c.settings, c.team, verdict)
			}
		}
	}
}

func TestOffers(t *testing.T) {
	b := withWork(t)
	for line, want := range map[string]struct {
		paths     []string
		inProject bool
	}{
		"rm -rf out":       {[]string{"out"}, true},
		"rm -rf out/*":     {[]string{"out"}, true},
		"rm -rf src out":   {[]string{"out", "src"}, true},
		"rm -rf out/* src": {nil, true},
		"git reset --hard": {nil, true},
		"rm -rf ../far":    {[]string{"../far"}, false},
		"rm -rf ~":         {},
		`rm -rf "$X"`:      {},
	} {
		offers := hooked(t, b, guard.Request{Line: line}).Offers
		isAt := func(e policy.Exception, name string) bool { return e.Place == b.Path(name) }
		if !slices.EqualFunc(offers.OnPaths, want.paths, isAt) || (len(offers.InProject) > 0) != want.inProject {
			t.Errorf("%s: got %+v, want %+v", line, offers, want)
		}
	}
}

func TestAgentsGetNoExceptionAndNoPause(t *testing.T) {
	b := withWork(t)
	b.Write(config.SettingsPath(b.Host), "exceptions: [{check: fs:recursively_delete, path: ~/app/out}]")
	cfg, _ := config.Load(b.Host)
	g := guard.Guard{Host: b.Host, Config: cfg, Installed: func(host.Host) []policy.Protected { return nil }}
	for line, want := range map[string]bool{
		"rm -rf out": false, "shellfirm pause 15m": false, "shellfirm resume": false, "shellfirm config set undo.enabled false": false,
		"shellfirm config unset deny_patterns_ids": false, "shellfirm config exceptions --remove 1": false,
		"shellfirm config exceptions --add git:reset --project .": false, "shellfirm config exceptions --add git:reset --path -h --path out": false,
		"shellfirm audit summary --agent codex": true,
		"shellfirm config get undo.max_age":     true, "shellfirm config exceptions": true,
		"shellfirm config schema policy": true, "shellfirm policy test": true,
	} {
		a, err := g.Check(t.Context(), guard.Request{Line: line, Caller: policy.Agent, Hook: true, IsPaused: func() bool { return true }})
		if err != nil || a.Verdict.AgentAllowed != want {
			t.Errorf("%s: %+v, %v", line, a.Verdict, err)
		}
	}
}
