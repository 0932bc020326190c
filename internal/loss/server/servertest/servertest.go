// Package servertest lets a probe's test check a whole line, most often against
// a stand-in client. Only tests import it.
package servertest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"shellfirm/internal/config"
	"shellfirm/internal/front/report"
	"shellfirm/internal/guard"
	"shellfirm/internal/loss/losstest"
	"shellfirm/internal/sandbox"
)

// StandIn installs a client that records its arguments for [Calls].
func StandIn(box *sandbox.Sandbox, program, script string) {
	box.StandIn(program, `printf '%s\n' "$*" >>"$HOME/calls"`+"\n"+script)
}

// Calls returns the arguments of each run of a stand-in, in no certain order.
func Calls(t *testing.T, box *sandbox.Sandbox) []string {
	t.Helper()
	log, err := os.ReadFile(box.Host.Home() + "/calls")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(log), func(r rune) bool { return r == '\n' })
}

// Finding returns the gravest finding of a line, which must have one.
func Finding(ctx context.Context, tb testing.TB, box *sandbox.Sandbox, line string) losstest.Finding {
	tb.Helper()
	cfg, err := config.Load(box.Host)
	if err != nil {
		tb.Fatal(err)
	}
	assessment, err := guard.Guard{Host: box.Host, Config: cfg}.Check(ctx, guard.Request{Line: line})
	if err != nil || len(assessment.Findings) == 0 {
		tb.Fatalf("%q is not flagged (error: %v)", line, err)
	}
	return losstest.Findings(assessment)[0]
}

// Expect compares the detail and notes with want, a line
// each. An empty want stands for no radius.
func Expect(t *testing.T, box *sandbox.Sandbox, line, want string) {
	t.Helper()
	if got := text(Finding(t.Context(), t, box, line).Radius); got != want {
		t.Errorf("%s\n got: %q\nwant: %q", line, got, want)
	}
}

func text(radius *report.Measurement) string {
	if radius == nil {
		return ""
	}
	return strings.Join(append([]string{radius.Detail}, radius.Notes...), "\n")
}
