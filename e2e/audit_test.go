package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (p *prompted) auditLog(content string) {
	p.box.Write(filepath.Join(p.box.Host.Home(), ".config/shellfirm/audit.log"), content)
}

const someEvents = `{"timestamp":"2026-01-02T03:04:05Z","command":"TOKEN=abc git reset --hard a\u001b[2J","matched_ids":["git:reset"],` +
	`"challenge_type":"Math","outcome":"Allowed","severity":"High","blast_radius_detail":"Resets 2 modified files"}
{"timestamp":"2026-01-03T00:00:00Z","command":"ls","outcome":"Denied","agent_name":"codex","reason":"bad settings"}
{"timestamp":"2026-01-04T00:00:00Z","command":"rm a","outcome":"Skipped","reason":"saved","cwd":"/srv/a\u001b","undo_id":"5c1e09a2"}
`

func TestAuditShowIsATableOnATerminal(t *testing.T) {
	p := newPrompted(t, "")
	p.auditLog(someEvents)
	p.box.Setenv("TZ", "UTC")
	p.run(p.box.Command("shellfirm", "audit", "show"))
	p.ends(0, "Allowed Math", "Denied", "Skipped")
	const want = `TIME                 OUTCOME    SEVERITY  AGENT        COMMAND
2026-01-02 03:04:05  Allowed    HIGH      -            TOKEN=*** git reset --hard a\x1b[2J
                                                         git:reset
                                                         Resets 2 modified files
2026-01-03 00:00:00  Denied     -         codex        ls
                                                         bad settings
2026-01-04 00:00:00  Skipped    -         -            rm a
                                                         saved (in /srv/a\x1b, undo 5c1e09a2)
`
	if got := p.rest(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}

	raw := startTerminal(t, p.box.Command("shellfirm", "audit", "show", "--json"))
	if code, got := raw.wait(), raw.rest(); code != 0 || got != someEvents {
		t.Errorf("--json exits %d and shows %s", code, got)
	}
}

func TestAuditClearAsksFirst(t *testing.T) {
	p := newPrompted(t, "")
	p.auditLog(someEvents)
	p.run(p.box.Command("shellfirm", "audit", "clear"))
	p.expect("audit.log for good.\n" + yesPrompt)
	p.send("\x1b")
	p.ends(1, "Allowed Math", "Denied", "Skipped")

	p.run(p.box.Command("shellfirm", "audit", "clear"))
	p.expect(yesPrompt)
	p.send("yes\r")
	p.ends(0)
}

func TestConcurrentChecksNeverMixLines(t *testing.T) {
	const shells = 12
	p := newPrompted(t, "deny_patterns_ids: [fs:recursively_delete]")
	// The first writer finds a torn line, and a later one has to rotate the log.
	p.auditLog(strings.Repeat(" ", 9_800_000) + `{"torn`)
	p.box.Setenv(detach, "1")
	var checks []*exec.Cmd
	var lines []string
	for i := range shells {
		lines = append(lines, fmt.Sprintf("rm -rf %s./src", strings.Repeat(strings.Repeat(string(rune('a'+i)), 99)+" ", 500)))
		checks = append(checks, p.box.Command("shellfirm", "check", "-c", lines[i]))
		p.must(checks[i].Start())
	}
	for _, check := range checks {
		if _ = check.Wait(); check.ProcessState.ExitCode() != 1 {
			t.Errorf("exit code %d", check.ProcessState.ExitCode())
		}
	}
	p.logged(slices.Repeat([]string{"Denied"}, shells)...)
	log, err := p.box.Command("shellfirm", "audit", "show").Output()
	p.must(err)
	for i, line := range lines {
		if !strings.Contains(string(log), `"command":"`+line+`"`) {
			t.Errorf("line %d is not whole", i)
		}
	}
	if pieces, _ := filepath.Glob(p.box.Host.Home() + "/.config/shellfirm/audit.log*"); len(pieces) != 2 {
		t.Errorf("the pieces are %q", pieces)
	}
}
