//go:build integration

// Package integration proves the blast radius against real servers: it predicts,
// really prunes or deletes, and compares.
//
// Every server is started by the test that uses it, and every client runs in a
// sandbox whose environment names that server alone. The Docker and Podman tests need root.
package integration

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"shellfirm/internal/front/report"
	"shellfirm/internal/loss/server/servertest"
	"shellfirm/internal/sandbox"
)

// startup is how long a server may take to answer on a busy machine.
const startup = 2 * time.Minute

// site is a sandbox with the servers that were started for it.
type site struct {
	*sandbox.Sandbox
	logs []string
}

// start runs a server until the test ends.
func (s *site) start(tb testing.TB, program string, args ...string) {
	tb.Helper()
	log, err := os.CreateTemp(s.Host.Home(), filepath.Base(program)+"-*.log")
	if err != nil {
		tb.Fatal(err)
	}
	defer log.Close()
	s.logs = append(s.logs, log.Name())
	server := s.Command(program, args...)
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(30*time.Second, func() { _ = server.Process.Kill() }).Stop()
		_ = server.Wait() // How a server ends is not under test.
	})
}

// await repeats a line until it succeeds.
func (s *site) await(tb testing.TB, line string) {
	tb.Helper()
	for began := time.Now(); s.Command("bash", "-c", line).Run() != nil; time.Sleep(200 * time.Millisecond) {
		if time.Since(began) > startup {
			for _, name := range s.logs {
				log, _ := os.ReadFile(name)
				tb.Logf("%s:\n%s", name, log)
			}
			tb.Fatalf("%q still fails after %v", line, startup)
		}
	}
}

// run runs a script that must succeed, and returns the lines that it prints.
func (s *site) run(tb testing.TB, script string) []string {
	tb.Helper()
	var stderr bytes.Buffer
	bash := s.Command("bash", "-euc", script)
	bash.Stderr = &stderr
	out, err := bash.Output()
	if err != nil {
		tb.Fatalf("%s\n%v: %s", script, err, &stderr)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

// carryOut runs the line under test. A server may refuse a part of it.
func (s *site) carryOut(tb testing.TB, line string) {
	tb.Helper()
	if out, err := s.Command("bash", "-c", line).CombinedOutput(); err != nil {
		tb.Logf("%v: %s", err, out)
	}
}

// measure returns the radius of the line's gravest finding, or nil if it has none.
func (s *site) measure(tb testing.TB, line string) *report.Measurement {
	tb.Helper()
	return servertest.Finding(tb.Context(), tb, s.Sandbox, line).Radius
}

// predict is measure for a line that must have a radius.
func (s *site) predict(tb testing.TB, line string) report.Measurement {
	tb.Helper()
	radius := s.measure(tb, line)
	if radius == nil {
		tb.Fatalf("%q has no blast radius", line)
	}
	return *radius
}

// missing returns what was there before and is not there after.
func missing(before, after []string) []string {
	seen := map[string]bool{}
	for _, item := range after {
		seen[item] = true
	}
	var gone []string
	for _, item := range before {
		if !seen[item] {
			gone, seen[item] = append(gone, item), true
		}
	}
	return gone
}
