package guard_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/loss"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
)

type checked struct {
	guard.Assessment
	Findings []losstest.Finding
}

func check(t *testing.T, g guard.Guard, line string) checked {
	t.Helper()
	a, err := g.Check(t.Context(), guard.Request{Line: line})
	if err != nil || len(a.Findings) == 0 {
		t.Fatalf("%s: no finding (%v)", line, err)
	}
	return checked{a, losstest.Findings(a)}
}

func TestUnknownVariableIsMeasuredAsEmpty(t *testing.T) {
	g := project(t)
	for line, assumed := range map[string]string{
		`rm -rf "./$SUB"/logs`:                   "$SUB",
		`echo $OTHER; rm -rf logs/$NAME`:         "$NAME",
		`sub=$(cd gone && pwd); rm -rf logs$sub`: "$(cd gone && pwd)",
		`cd "$APP" && rm -rf logs`:               "$APP",
	} {
		radius := check(t, g, line).Findings[0].Radius
		if radius == nil || radius.Impact.Count != 2 || radius.Loss == report.Recoverable || !slices.Contains(radius.Notes, "Assumes that "+assumed+" is empty.") {
			t.Errorf("%s: got %+v", line, radius)
		}
	}
	for _, line := range []string{`rm -rf "$DIR"`, `rm -rf "${DIR:?}/logs"`, `rm -rf $DIR/absent-7731`} {
		if radius := check(t, g, line).Findings[0].Radius; radius != nil {
			t.Errorf("%s: got %+v, want no number", line, radius)
		}
	}
}

func TestGlobsAreCounted(t *testing.T) {
	const many = 20_001 // One more than are expanded.
	g := project(t)
	for i := range many {
		// Links are much quicker to make than files.
		if err := os.Link(filepath.Join(g.Host.Dir, "notes.txt"), filepath.Join(g.Host.Dir, "logs", strconv.Itoa(i))); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]int{"rm logs/[0-9]*": many, "cd logs; rm -r *": many + 2, "rm logs/1?": 10, "rm -r !(logs|src|data)": 4} {
		f := check(t, g, line).Findings[0]
		if f.Rule.ID == "fs:delete_find_files" || f.Radius == nil || f.Radius.Impact.Count != want && !f.Radius.Impact.AtLeast {
			t.Errorf("%s: %s with %+v, want %d files", line, f.Rule.ID, f.Radius, want)
		}
	}
}

func TestScopeNeedsNoMeasurement(t *testing.T) {
	g := project(t)
	g.Config.Settings.BlastRadius = false
	for line, want := range map[string]loss.Scope{
		"rm -rf /":               loss.Machine,
		`rm -rf "$DIR/"*`:        loss.Machine,
		"cd $DIR && rm -rf *":    loss.Machine,
		"ssh host 'rm -rf ~'":    loss.Machine,
		"rm -rf src":             loss.Project,
		"rm -rf notes.txt":       loss.Resource,
		"kubectl delete ns test": loss.Namespace,
	} {
		a := check(t, g, line)
		if f := a.Findings[0]; f.Scope != want || f.Radius != nil || (a.Verdict.Challenge == policy.Yes) != (want >= loss.Namespace) {
			t.Errorf("%s: scope %v, radius %v, challenge %v; want scope %v", line, f.Scope, f.Radius, a.Verdict.Challenge, want)
		}
	}
}

func TestRemoteCommandsAreNotMeasuredHere(t *testing.T) {
	g := project(t)
	if radius := check(t, g, "ssh host rm -rf src").Findings[0].Radius; radius != nil {
		t.Errorf("got %+v", radius)
	}
	radius := check(t, g, "rm -rf logs; ssh host rm -rf src").Findings[0].Radius
	if radius == nil || radius.Impact.Count != 2 || !radius.Impact.AtLeast || radius.Loss == report.Recoverable {
		t.Errorf("got %+v, want at least the 2 local files", radius)
	}
}

func TestOnlyASettledLineIsLetThroughAsRecoverable(t *testing.T) {
	g := project(t)
	g.Config.Settings.Relief = policy.RecoverableToo
	for line, passes := range map[string]bool{
		"rm -rf logs":                                                 true,
		"rm -rf logs 2>/dev/null && make":                             true,
		"cd src && ls && rm -rf util":                                 true,
		"rm -rf logs; rm -rf docs":                                    true,
		"for d in logs docs; do rm -rf $d; done":                      true,
		"sh -c 'rm -rf logs'":                                         true,
		"find logs -name '*.log' | xargs rm":                          true,
		"rm -rf logs && git pull":                                     true,
		"git reset --hard && git pull":                                true,
		"git branch -D feature":                                       true,
		"git branch -D feature && git tag v2":                         true,
		"git branch -D feature; git tag -d $TAG":                      false,
		"rm -rf logs; rm .env.example":                                true,
		"rm -rf logs; echo x > new.txt":                               true,
		"cp -r logs old && rm -rf logs":                               true,
		"git switch feature && git branch -D main":                    true,
		"rm -rf logs; unlink ../.tool.json":                           false,
		"rm -rf logs; sed -i s/a/b/ data/app.db":                      false,
		"git branch -D feature && git fetch --prune":                  false,
		"git branch -D feature; git remote rm origin":                 false,
		"rm -rf logs data":                                            false,
		"rm -rf logs; rm -rf .git":                                    false,
		"rm -rf logs $MORE":                                           false,
		"rm -rf logs; chmod -R 700 docs":                              false,
		"mv data logs; rm -rf logs":                                   false,
		"make && rm -rf logs":                                         false,
		"./ls; rm -rf logs":                                           false,
		"echo new > logs/c.log; rm -rf logs":                          false,
		"rm -rf logs & mv data logs":                                  false,
		"trap 'rm -rf logs' EXIT; mv data logs":                       false,
		"while true; do rm -rf logs; mv data logs; done":              false,
		"d=logs; while true; do rm -rf $d; d=data; done":              false,
		"while true; do rm -rf logs; cd data; done":                   false,
		"git diff --output=logs/c.log; rm -rf logs":                   false,
		"${RM:-rm} -rf logs":                                          false,
		"for f in logs/*.log; do [ -f $f ] || continue; rm $f; done":  true,
		"d=logs; if [ -n \"$X\" ]; then d=docs; fi; rm -rf $d":        false,
		"find logs -type f | while read f; do rm \"${f%.log}\"; done": false,
		"rm -rf src/**/*.go":                                          false,
		"source env.sh; rm -rf logs":                                  false,
		"eval \"$SETUP\"; rm -rf logs":                                false,
		"rm -rf logs; )":                                              false,
		"docker exec app rm -rf logs":                                 false,
	} {
		a := check(t, g, line)
		if got := a.Verdict.Action == policy.Skip; got != passes {
			t.Errorf("%s: let through = %v", line, got)
		}
		claims := func(f losstest.Finding) bool {
			return f.Radius != nil && strings.HasPrefix(f.Radius.Loss, "Recoverable")
		}
		if !passes && len(a.Findings) == 1 && claims(a.Findings[0]) {
			t.Errorf("%s: still claims %q", line, a.Findings[0].Radius.Loss)
		}
	}
}

func TestACommitIsNotRecoverableThroughARefThatTheLineDrops(t *testing.T) {
	box := sandbox.New(t)
	box.Git("init", "-b", "work")
	box.Git("commit", "--allow-empty", "-m", "first")
	box.Git("commit", "--allow-empty", "-m", "second")
	box.Git("tag", "holder")
	g := guard.Guard{Host: box.Host, Config: config.Config{Settings: policy.Defaults()}}
	for line, want := range map[string]bool{"git reset --hard HEAD~": true, "git reset --hard HEAD~; git tag -d holder": false} {
		if radius := check(t, g, line).Findings[0].Radius; radius == nil || (radius.Loss == report.Recoverable) != want {
			t.Errorf("%s: got %+v", line, radius)
		}
	}
}
