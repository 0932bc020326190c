package audit

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/front/challenge"
	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

func TestEachDecisionHasItsCause(t *testing.T) {
	const person, agent, removal = policy.Person, policy.Agent, "rm -rf src"
	for _, c := range []struct {
		want           Cause
		reason         string
		caller         policy.Caller
		settings, line string
		isPaused       bool
		Decision
	}{
		{want: Confirmed, reason: "passed the Math challenge", line: removal},
		{want: Confirmed, reason: "; not saved for undo: ", line: "rm src/a.go", settings: "undo: {max_save: 1 B}"},
		{want: Declined, reason: "declined", line: removal, Decision: Decision{Refusal: challenge.ErrDeclined}},
		{want: Edited, line: removal, Decision: Decision{Refusal: challenge.ErrEdit}},
		{want: Interrupted, reason: "signal", line: removal, Decision: Decision{Refusal: challenge.ErrKilled}},
		{want: Died, line: removal, Decision: Decision{Refusal: fmt.Errorf("%w with status 2", ErrDied)}},
		{want: Approved, reason: "allow abc", line: removal, Decision: Decision{Code: "abc"}},
		{
			want: Banned, reason: "/shellfirm/settings.yaml", line: removal, settings: "deny_patterns_ids: [fs:recursively_delete]",
			Decision: Decision{Refusal: challenge.ErrDenyListed},
		},
		{want: BelowMinSeverity, reason: "Critical", line: "git push -f", settings: "min_severity: Critical"},
		{want: NothingLost, line: "rm -rf absent"},
		{want: Saved, line: "echo new > src/a.go", caller: person},
		{want: NotSaved, reason: "the disk is full", line: "echo new > src/a.go", Decision: Decision{Save: Save{Err: errors.New("the disk is full")}}},
		{want: Excepted, line: removal, settings: "exceptions: [{check: 'fs:recursively_delete', path: ~/app/src}]"},
		{want: Paused, line: removal, isPaused: true},

		{want: TooSevere, reason: "CRITICAL", line: removal, caller: agent},
		{want: NeedsApproval, line: removal, caller: agent, settings: "agent: {require_human_approval: true}"},
		{want: Unsavable, line: "rm src/a.go", caller: agent, settings: "undo: {max_save: 1 B}"},
		{want: OwnGuard, line: "shellfirm pause", caller: agent},
		{want: BrokenSettings, line: removal, caller: agent, settings: "deny_patterns_ids: [fs:recursively_delet]"},
		{want: BelowAgentThreshold, line: "git push -f", caller: agent, settings: "agent: {auto_deny_severity: Critical}"},
	} {
		box := sandbox.New(t)
		box.Files("src/a.go")
		box.Write("../.config/shellfirm/settings.yaml", c.settings)
		cfg, err := config.Load(box.Host)
		must(t, err)
		g := guard.Guard{Host: box.Host, Config: cfg, Installed: func(host.Host) []policy.Protected { return nil }}
		c.Assessment, err = g.Check(t.Context(), guard.Request{Line: c.line, Caller: c.caller, Hook: true, IsPaused: func() bool { return c.isPaused }})
		must(t, err)
		c.Decider = c.caller
		if got := c.Event(box.Host); got.Cause != c.want || got.Outcome == "" || got.Reason == "" || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s under %q is %s for %s (%s), want %s (%s)", c.line, c.settings, got.Outcome, got.Cause, got.Reason, c.want, c.reason)
		}
	}
}
