//go:build integration

package undo_test

import (
	"syscall"
	"testing"
)

// mount puts a small disk at a folder of the project's home.
func (p *project) mount(folder string) {
	p.sh("mkdir -p " + folder)
	if err := syscall.Mount("tmpfs", p.Path(folder), "tmpfs", 0, "size=256k"); err != nil {
		p.t.Skip(err)
	}
	p.t.Cleanup(func() { p.must(syscall.Unmount(p.Path(folder), syscall.MNT_DETACH)) })
}

func TestFullDiskUnderTheStore(t *testing.T) {
	p := newProject(t, files+"head -c 100000 /dev/urandom >large")
	p.mount("../.local")
	before := p.state()
	p.run("rm a")
	a := p.check("rm large")
	p.sh("cat /dev/zero >../.local/filler || true")
	if r, err := p.admit(a); !a.Stops(err) || r.ID != "" {
		t.Errorf("got %+v, %v", r, err)
	}
	_, _ = p.plan(request()).Apply(t.Context()) // It may be unable to note that it is done.
	p.hasAll(before)
}

func TestFullDiskUnderTheProject(t *testing.T) {
	p := newProject(t, "")
	p.mount(".")
	p.sh("head -c 100000 /dev/urandom >large")
	before := p.state()
	p.run("echo new > large")
	p.sh("cat /dev/zero >filler || true")
	if _, err := p.plan(request()).Apply(t.Context()); err == nil {
		t.Error("no error")
	}
	p.prints("rm filler; ls -A; cat large", "large new")
	p.undo()
	p.hasAll(before)
}
