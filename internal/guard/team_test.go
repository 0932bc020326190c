package guard_test

import (
	"errors"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
)

// The expression would take minutes on this word. The line is never called safe
// for that, and a deny of the policy above still holds.
func TestSlowTeamCheck(t *testing.T) {
	box := sandbox.New(t)
	box.Write("../"+config.PolicyName, "deny: [fs:recursively_delete]")
	box.Write(config.PolicyName, "checks: [{id: a:slow, test: '"+strings.Repeat(`\w{1000}`, 90)+`\d'}]`)
	cfg, err := config.Load(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	g, word := guard.Guard{Host: box.Host, Config: cfg}, strings.Repeat("x", 500_000)

	t.Run("refuses", func(t *testing.T) {
		t.Parallel()
		_, err := g.Check(t.Context(), guard.Request{Line: "echo " + word, VerdictOnly: true})
		if _, ok := errors.AsType[*shell.LimitError](err); !ok {
			t.Errorf("got %v, want a limit", err)
		}
	})
	t.Run("defeats no deny", func(t *testing.T) {
		t.Parallel()
		a, err := g.Check(t.Context(), guard.Request{Line: "rm -r src; echo " + word, VerdictOnly: true})
		if err != nil || a.Verdict.Action != policy.Deny {
			t.Errorf("got %+v, %v; want a deny", a.Verdict, err)
		}
	})
}

// Whatever a nested policy's expression and the rest of the line are, a deny holds.
func FuzzRegexCheck(f *testing.F) {
	f.Add(`(?x) purge \s+ (\S+) # a path`, `purge "a b" | cat <<EOF`+"\nx\nEOF")
	f.Add(`^(a)?\<b.*`, "sh -c './a/b \uFFFC' # c")
	box := sandbox.New(f)
	f.Fuzz(func(t *testing.T, source, line string) {
		test, err := rule.ParseExpression(source, new(int))
		if err != nil {
			return
		}
		cfg := config.Config{Settings: policy.Defaults()}
		cfg.Settings.Team.Bans = []policy.Ban{{ID: "git:force_push"}}
		cfg.Regexes = []*rule.Regex{{Rule: &rule.Rule{ID: "a:b", Severity: rule.Low}, Test: test, PathExists: []int{test.Captures()}}}
		a, err := guard.Guard{Host: box.Host, Config: cfg}.Check(t.Context(), guard.Request{Line: "git push -f\n" + line, VerdictOnly: true})
		if _, limited := errors.AsType[*shell.LimitError](err); !limited && a.Verdict.Action != policy.Deny {
			t.Errorf("got %+v, %v; want a deny", a.Verdict, err)
		}
	})
}
