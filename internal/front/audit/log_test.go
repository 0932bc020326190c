package audit

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"shellfirm/internal/effect"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/policy"
	"shellfirm/internal/rule"
	"shellfirm/internal/sandbox"
	"shellfirm/internal/sys/host"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

const upstreamLine = `{"event_id":"1","timestamp":"2026-01-02T03:04:05Z","command":"git reset --hard","matched_ids":["git:reset"],` +
	`"challenge_type":"Math","outcome":"Cancelled","context_labels":["branch=main"],"severity":"High",` +
	`"blast_radius_scope":"PROJECT","blast_radius_detail":"Resets 2 modified files"}`

func newLog(tb testing.TB) Log {
	tb.Helper()
	return Open(host.Host{Env: []string{"XDG_CONFIG_HOME=" + tb.TempDir()}})
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (l Log) seed(tb testing.TB, content string) {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(l.Path), 0o755))
	must(tb, os.WriteFile(l.Path, []byte(content), 0o644))
}

// denied returns an event whose command is stored as it is given.
func denied(command string) Event {
	return Event{Time: noon, Command: command, Outcome: Denied}
}

func (l Log) commands(t *testing.T, query Query) (commands []string, damaged int) {
	t.Helper()
	damaged, err := l.Events(query, func(event Event) error {
		commands = append(commands, event.Command)
		return nil
	})
	must(t, err)
	return commands, damaged
}

func TestLineHasEveryField(t *testing.T) {
	assessment := guard.Assessment{
		Line:    "TOKEN=abc rm -rf ./src > \"a\u202e\"",
		Context: policy.Context{Labels: []string{"ssh=true"}},
		Verdict: policy.Verdict{Action: policy.Skip, SkipReason: policy.AllRecoverable},
	}
	assessment.Plan.Steps = []*effect.Step{{
		Command: &shell.Command{},
		Files:   []effect.File{{Target: shell.Literal("./src")}, {Target: shell.Literal("a\u202e")}},
	}}
	assessment.Findings = []policy.Finding{{
		Rule: &rule.Rule{ID: "fs:recursively_delete", Severity: rule.Critical},
	}}
	box := sandbox.New(t)
	box.Git("init")
	box.Files("web/a.js")
	box.Link("link", "web")
	h := box.Host
	h.Dir, h.UID, h.Env = box.Path("link"), 0, []string{"USER=ana", "SUDO_USER=ana"}
	h.Now = func() time.Time { return noon.Add(time.Millisecond).In(time.FixedZone("", 3600)) }
	event := Decision{Assessment: assessment, Save: Save{ID: "5c1e09a2"}}.Event(h)
	machine, err := os.Hostname()
	must(t, err)
	event.Measurement = report.Measurement{
		Scope: "PROJECT", Detail: "Pushes to https://me:abc@example.com", Loss: "Recoverable: all",
		Impact: &report.Impact{Count: 2, Unit: "files", Sample: []string{"me:abc@db"}, Unrecoverable: new(0)},
	}
	event.AgentName, event.AgentSessionID = "codex", "s1"
	log := newLog(t)
	must(t, log.Append(event))

	got, err := os.ReadFile(log.Path)
	must(t, err)
	want := `{"event_id":"` + event.ID + `","timestamp":"2026-03-01T12:00:00Z","command":"TOKEN=*** rm -rf ./src > \"a\u202e\"",` +
		`"matched_ids":["fs:recursively_delete"],"challenge_type":null,"outcome":"Skipped","context_labels":["ssh=true"],` +
		`"severity":"Critical","agent_name":"codex","agent_session_id":"s1","blast_radius_scope":"PROJECT",` +
		`"blast_radius_detail":"Pushes to https://***@example.com","blast_radius_loss":"Recoverable: all",` +
		`"impact":{"count":2,"unit":"files","at_least":false,"sample":["me:***@db"],"unrecoverable":0},"reason":"everything is recoverable",` +
		`"cause":"nothing_lost","cwd":"` + box.Path("web") + `","repository":"` + box.Host.Dir + `","user":"root","sudo_user":"ana",` +
		`"host":"` + machine + `","undo_id":"5c1e09a2","redacted":true}` + "\n"
	if string(got) != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if !regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`).MatchString(event.ID) {
		t.Errorf("%s is not a random UUID", event.ID)
	}
}

func TestLogIsPrivate(t *testing.T) {
	fresh, inherited := newLog(t), newLog(t)
	inherited.seed(t, upstreamLine+"\n")
	inherited.RotateBytes = 1
	must(t, fresh.Append(denied("a")))
	must(t, inherited.Append(denied("a")))
	for path, want := range map[string]os.FileMode{
		filepath.Dir(fresh.Path): 0o700, fresh.Path: 0o600, inherited.Path: 0o600, inherited.pathAt(1): 0o600,
	} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %o, want %o", path, info.Mode().Perm(), want)
		}
	}
}

func TestReadTakesFilesAsTheyCome(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		damaged int
	}{
		"upstream":         {upstreamLine + "\n", 0},
		"no final newline": {upstreamLine, 0},
		"edited":           {"\ufeff" + upstreamLine + "\r\n\r\n", 0},
		"torn":             {upstreamLine + "\n" + upstreamLine[:70], 1},
		"power cut":        {upstreamLine + "\n\x00\x00\x00", 0},
		"not events":       {"null\n[1]\n{}\n" + upstreamLine + "\n", 3},
	} {
		log := newLog(t)
		log.seed(t, c.content)
		want := []string{"git reset --hard"}
		for _, next := range []string{"appended", "unread"} {
			if got, damaged := log.commands(t, Query{}); !slices.Equal(got, want) || damaged != c.damaged {
				t.Errorf("%s: read %q and %d damaged, want %q and %d", name, got, damaged, want, c.damaged)
			}
			must(t, log.Append(denied(next)))
			want = append(want, next)
		}
	}
}

func TestSinceCountsAnUnreadableTimeAsDamage(t *testing.T) {
	log := newLog(t)
	log.seed(t, strings.Replace(upstreamLine, "2026-01-02T", "2/1/2026 ", 1))
	if got, damaged := log.commands(t, Query{Since: noon}); len(got) != 0 || damaged != 1 {
		t.Errorf("read %q and %d damaged, want only 1 damaged", got, damaged)
	}
}

func TestCommandIsKeptUpToTheLongestLine(t *testing.T) {
	log, longest := newLog(t), strings.Repeat("\x01", shell.MaxLineBytes-10)+" "
	must(t, log.Append(denied(longest+"https://me:secret@example.com")))
	if got, _ := log.commands(t, Query{}); len(got) != 1 || got[0] != longest+"…" {
		t.Error("the command did not come back as its first megabyte")
	}
}

func TestQueriesReachAcrossFiles(t *testing.T) {
	log := newLog(t)
	log.RotateBytes = 200 // two events
	for i := range 7 {
		event := denied(strconv.Itoa(i))
		event.Time = noon.Add(time.Duration(i) * time.Hour)
		if i%3 == 0 {
			event.Outcome, event.AgentName = Allowed, "codex"
		}
		must(t, log.Append(event))
	}
	if files := log.Files(); len(files) != 4 {
		t.Fatalf("the files are %q", files)
	}
	for query, want := range map[Query]string{
		{}:                               "0123456",
		{Limit: 1}:                       "6",
		{Limit: 4}:                       "3456",
		{Limit: 99}:                      "0123456",
		{Since: noon.Add(5 * time.Hour)}: "56",
		{Outcome: Denied, Limit: 3}:      "245",
		{Agent: "Codex"}:                 "036",
		{Agent: "gemini", Limit: 1}:      "",
	} {
		if got, _ := log.commands(t, query); strings.Join(got, "") != want {
			t.Errorf("%+v picks %q, want %s", query, got, want)
		}
	}
	must(t, log.Clear())
	if left, _ := os.ReadDir(filepath.Dir(log.Path)); len(left) > 0 {
		t.Errorf("Clear left %v", left)
	}
}

// A limit is filled from ever longer ends of the file, which start in the middle of a line.
func TestLimitOnALongFile(t *testing.T) {
	log := newLog(t)
	var text strings.Builder
	var all, allowed []string
	for i := range 3000 {
		command, outcome := fmt.Sprint(i, ` "outcome":"Allowed" `, strings.Repeat("x", i%200)), Denied
		if all = append(all, command); i%500 == 0 {
			allowed, outcome = append(allowed, command), Allowed
		}
		fmt.Fprintf(&text, `{"command": %q, "outcome": %q}`+"\n", command, outcome)
	}
	log.seed(t, text.String())
	for query, want := range map[Query][]string{
		{Limit: 2}: all[2998:], {Limit: 1000}: all[2000:], {Limit: 3001}: all, {Limit: 3, Outcome: Allowed}: allowed[3:],
	} {
		if got, damaged := log.commands(t, query); !slices.Equal(got, want) || damaged > 0 {
			t.Errorf("%+v picks %d events and finds %d damaged, want %d and 0", query, len(got), damaged, len(want))
		}
	}
}

func TestRotationDropsOnlyTheOldest(t *testing.T) {
	log := newLog(t)
	log.RotateBytes = 1
	for _, command := range "abcdefghijkl" {
		must(t, log.Append(denied(string(command))))
	}
	if got, _ := log.commands(t, Query{}); strings.Join(got, "") != "cdefghijkl" {
		t.Errorf("kept %q", got)
	}
}

// The lock belongs to an open file, so goroutines contend as processes do.
func TestConcurrentWritersLoseNothing(t *testing.T) {
	const writers, each = 8, 30
	log := newLog(t)
	log.RotateBytes = 5000
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for i := range each {
				if err := log.Append(denied(fmt.Sprint(writer, i))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()

	commands, damaged := log.commands(t, Query{})
	var next [writers]int
	for _, command := range commands {
		writer := int(command[0] - '0')
		if want := fmt.Sprint(writer, next[writer]); command != want {
			t.Fatalf("read %q, want %q", command, want)
		}
		next[writer]++
	}
	if len(commands) != writers*each || damaged > 0 || len(log.Files()) < 5 {
		t.Errorf("%d events and %d damaged lines in %d files", len(commands), damaged, len(log.Files()))
	}
}

func TestSuspendedWriterBlocksNobody(t *testing.T) {
	t.Parallel()
	log := newLog(t)
	log.seed(t, "")
	holder, err := os.Open(log.Path)
	must(t, err)
	defer holder.Close()
	if !lock(holder) {
		t.Fatal("no lock")
	}
	must(t, log.Append(denied("a")))
	if got, _ := log.commands(t, Query{}); !slices.Equal(got, []string{"a"}) {
		t.Errorf("read %q", got)
	}
}

func TestAppendWithoutAHome(t *testing.T) {
	if err := Open(host.Host{}).Append(denied("a")); err == nil || !strings.Contains(err.Error(), "HOME") {
		t.Errorf("got %v", err)
	}
}

func TestParseSince(t *testing.T) {
	now := noon.In(time.FixedZone("", 2*3600))
	for text, want := range map[string]string{
		"90m": "03-01 10:30", "1h30m": "03-01 10:30", "2d": "02-27 12:00", "1w": "02-22 12:00",
		"2026-02-01": "01-31 22:00", "2026-02-01 09:30": "02-01 07:30", "2026-02-01T09:30:00Z": "02-01 09:30",
	} {
		if since, err := ParseSince(text, now); err != nil || since.UTC().Format("01-02 15:04") != want {
			t.Errorf("ParseSince(%q) = %v, %v; want %s", text, since, err, want)
		}
	}
	for _, text := range []string{"", "7", "-1h", "-1d", "01/02/2026", "2026-13-01"} {
		if since, err := ParseSince(text, now); err == nil {
			t.Errorf("ParseSince(%q) = %v", text, since)
		}
	}
}

// BenchmarkRead shows that memory does not grow with the log.
func BenchmarkRead(b *testing.B) {
	thousand := bytes.Repeat([]byte(upstreamLine+"\n"), 1000)
	for _, lines := range []int{10_000, 1_000_000} {
		b.Run(strconv.Itoa(lines), func(b *testing.B) {
			log := newLog(b)
			log.seed(b, "")
			file, err := os.OpenFile(log.Path, os.O_WRONLY, 0)
			must(b, err)
			defer file.Close()
			for range lines / 1000 {
				_, err := file.Write(thousand)
				must(b, err)
			}
			for b.Loop() {
				_, err := log.Lines(Query{}, func([]byte) error { return nil })
				must(b, err)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}
