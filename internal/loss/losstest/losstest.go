// Package losstest lets a probe's test check a whole line. Only tests import it.
package losstest

import (
	"context"

	"shellfirm/internal/config"
	"shellfirm/internal/guard"
	"shellfirm/internal/sandbox"
)

// Assess checks a line under the sandbox's settings, with no deadline that a
// busy machine could miss. It runs nothing.
func Assess(t sandbox.T, box *sandbox.Sandbox, line string) guard.Assessment {
	t.Helper()
	cfg, err := config.Load(box.Host)
	if err != nil {
		t.Fatalf("%v", err)
	}
	var assessment guard.Assessment
	sandbox.Timeless(t, func() {
		assessment, err = guard.Guard{Host: box.Host, Config: cfg}.Check(context.Background(), guard.Request{Line: line})
	})
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return assessment
}
