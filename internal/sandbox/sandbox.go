// Package sandbox gives a test a home folder of its own, with a project folder
// inside it. Only tests import it.
package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"shellfirm/internal/sys/host"
)

// T is the part of [testing.TB] that rapid's T has too.
type T interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// Sandbox is a throwaway home folder. Relative names are inside Host.Dir.
type Sandbox struct {
	Host host.Host
	t    T
}

// New returns a sandbox whose environment holds nothing of the real user's but PATH.
func New(t T) *Sandbox {
	t.Helper()
	s := &Sandbox{t: t}
	root, err := os.MkdirTemp("", "shellfirm-test-")
	s.must(err)
	t.Cleanup(func() { s.must(os.RemoveAll(root)) })
	root, err = filepath.EvalSymlinks(root)
	s.must(err)

	home := filepath.Join(root, "home")
	s.Host = host.Host{
		Dir: filepath.Join(home, "app"),
		Env: []string{
			"HOME=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8",
			"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + root,
			"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
			"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
		},
		UID: os.Geteuid(),
		Now: time.Now,
	}
	s.must(os.MkdirAll(s.Host.Dir, 0o755))
	for _, client := range databaseClients {
		s.StandIn(client, "exit 1")
	}
	return s
}

// databaseClients would reach a server that is not the test's, on its usual port.
var databaseClients = []string{"psql", "mysql", "mariadb", "redis-cli", "valkey-cli"}

// UseRealClient is for a test that starts a database server of its own.
func (s *Sandbox) UseRealClient(program string) {
	s.t.Helper()
	s.must(os.Remove(filepath.Join(s.bin(), program)))
}

func (s *Sandbox) bin() string { return filepath.Join(filepath.Dir(s.Host.Home()), "bin") }

// Path returns the absolute path of name.
func (s *Sandbox) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Host.Dir, name)
}

// Write creates or replaces a file, and the folders above it.
func (s *Sandbox) Write(name, content string) {
	s.t.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	s.must(os.WriteFile(s.Path(name), []byte(content), 0o644))
}

// Files creates files that each hold their own name.
func (s *Sandbox) Files(names ...string) {
	s.t.Helper()
	for _, name := range names {
		s.Write(name, name+"\n")
	}
}

// Link creates a symbolic link.
func (s *Sandbox) Link(name, target string) {
	s.t.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	s.must(os.Symlink(target, s.Path(name)))
}

// StandIn puts a shell script first on PATH in place of a program.
func (s *Sandbox) StandIn(program, script string) {
	s.t.Helper()
	bin := s.bin()
	s.must(os.MkdirAll(bin, 0o755))
	// A child that another test forks while the file is open would make it "text file busy".
	syscall.ForkLock.RLock()
	err := os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\n"+script+"\n"), 0o755)
	syscall.ForkLock.RUnlock()
	s.must(err)
	if path := s.Host.Getenv("PATH"); !strings.HasPrefix(path, bin) {
		s.Setenv("PATH", bin+string(filepath.ListSeparator)+path)
	}
}

// Setenv sets a variable in the sandbox's environment.
func (s *Sandbox) Setenv(name, value string) {
	s.Host.Env = append(s.Host.Env, name+"="+value)
}

// Command prepares a program to run inside the sandbox.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.Host.Dir, s.Host.Env
	return cmd
}

// Git runs git, which must succeed, and returns what it prints.
func (s *Sandbox) Git(args ...string) string {
	s.t.Helper()
	out, err := s.Command("git", args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return string(out)
}

func (s *Sandbox) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("sandbox: %v", err)
	}
}
