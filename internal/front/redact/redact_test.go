package redact

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Seed()
	m.Run()
}

func newGuard(t *testing.T) guard.Guard {
	t.Helper()
	box := sandbox.New(t)
	box.Files(".env", "notes.txt", "a.log", "src/a.go")
	cfg, err := config.Load(box.Host)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Settings.BlastRadius = false
	return guard.Guard{Host: box.Host, Config: cfg}
}

func TestEverydayCommandsStayReadable(t *testing.T) {
	cases, err := os.ReadFile("testdata/readable.txt")
	if err != nil {
		t.Fatal(err)
	}
	g, marked := newGuard(t), regexp.MustCompile(`(?s)⟦(.*?)⟧`)
	for line := range strings.SplitSeq(string(cases), "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		line = strings.ReplaceAll(line, "↵", "\n")
		a, err := g.Check(t.Context(), guard.Request{Line: marked.ReplaceAllString(line, "$1"), VerdictOnly: true})
		if got, want := Line(a), marked.ReplaceAllString(line, masked); err != nil || got != want {
			t.Errorf("%v\n got %s\nwant %s", err, got, want)
		}
	}
}

func TestUncheckedLineKeepsProgramsAndFlags(t *testing.T) {
	if got := Line(guard.Assessment{Line: "A=b rm -rf src | tool --key=c"}); got != "A=*** rm -rf *** | tool --key=***" {
		t.Errorf("got %s", got)
	}
	if got := Line(guard.Assessment{Line: "rm " + strings.Repeat("$(", shell.MaxLineBytes)}); len(got) > 200 || !strings.HasSuffix(got, "…") {
		t.Errorf("a line past the limit gives %d bytes", len(got))
	}
}

var fragments = []string{
	"rm -rf ", "bash -c ", "psql -c ", "drop table ", "-p", "--a", "-", "A=", "=", "a", "é", "1", "://", "@", "*", "~", ",", "#",
	" ", "\n", "'", `"`, `\`, "`", "$", "$(", "${", "$'", "(", ")", "{", "}", "<", "<<", ">", "&", "|", ";",
}

func TestAnyTextIsSplitWholeAndItsCommentMasked(t *testing.T) {
	g := newGuard(t)
	rapid.Check(t, func(r *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 30).Draw(r, "fragments"), "")
		var joined strings.Builder
		for _, token := range split(line) {
			joined.WriteString(token.raw)
		}
		if joined.String() != line {
			r.Fatalf("%q is split into %q", line, joined.String())
		}
		a, _ := g.Check(t.Context(), guard.Request{Line: "# swordfish\n" + line, VerdictOnly: true})
		if got := Line(a); strings.Contains(got, "swordfish") {
			r.Fatalf("%q is masked as %q", line, got)
		}
	})
}
