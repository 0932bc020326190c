package undo_test

import (
	"context"
	"errors"
	"log"
	"maps"
	"os"
	"runtime"
	"syscall"
	"testing"

	"shellfirm/internal/guard"
	"shellfirm/internal/policy"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/undo"
)

// victim is the variable that makes the test program save or restore, in place of running tests.
const (
	victim     = "TEST_VICTIM"
	victimLine = "rm -r d; mv a b; echo new > e/c"
)

// Only the main thread is traced, and only init can keep the main goroutine there.
func init() { runtime.LockOSThread() }

func TestMain(m *testing.M) {
	if job := os.Getenv(victim); job == "" {
		os.Exit(m.Run())
	} else if err := work(context.Background(), job); err != nil {
		log.Fatal(err)
	}
}

func work(ctx context.Context, job string) error {
	limits := policy.Defaults().Undo.Limits
	limits.MinFree, limits.Timeout = 0, limits.MaxAge
	g := guardOf(host.Current(), limits)
	if job == "save" {
		a, err := g.Check(ctx, guard.Request{Line: victimLine, Hook: true})
		if err == nil {
			_ = syscall.Tgkill(os.Getpid(), os.Getpid(), syscall.SIGTRAP) // The tracer starts here.
			_, err = a.Admit(ctx, undo.Call{}, nil)
		}
		return err
	}
	plan, _, err := g.Store().Choose(ctx, request())
	if err == nil {
		_ = syscall.Tgkill(os.Getpid(), os.Getpid(), syscall.SIGTRAP)
		_, err = plan.Apply(ctx)
	}
	return err
}

// kill stops a job at each system call, and kills it once it has changed the disk so many times. It reports false if the job ends first.
func (p *project) kill(job string, changes int) bool {
	runtime.LockOSThread() // A tracer is a thread.
	defer runtime.UnlockOSThread()
	cmd := p.Command("/proc/self/exe")
	cmd.Env, cmd.SysProcAttr = append(cmd.Environ(), victim+"="+job), &syscall.SysProcAttr{Ptrace: true}
	if err := cmd.Start(); errors.Is(err, syscall.EPERM) {
		p.t.Skip(err)
	} else {
		p.must(err)
	}
	defer cmd.Wait()         //nolint:errcheck // It was killed, or has been waited for.
	defer cmd.Process.Kill() //nolint:errcheck // It may have ended.
	last := tree(p.Host.Home())
	for traps := 0; ; {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(cmd.Process.Pid, &status, 0, nil)
		if p.must(err); !status.Stopped() {
			if status.ExitStatus() != 0 {
				p.t.Fatalf("the %s ended with %v", job, status)
			}
			return false
		}
		if status.StopSignal() == syscall.SIGTRAP {
			traps++
		}
		if traps < 2 { // The first comes from exec.
			p.must(syscall.PtraceCont(cmd.Process.Pid, 0))
			continue
		}
		if traps%2 == 0 { // A call has returned.
			if now := tree(p.Host.Home()); !maps.Equal(now, last) {
				if last, changes = now, changes-1; changes == 0 {
					return true
				}
			}
		}
		_ = syscall.PtraceSyscall(cmd.Process.Pid, 0) // If the job has ended, the wait says so.
	}
}

func TestKilledAtEveryPoint(t *testing.T) {
	for _, job := range []string{"save", "restore"} {
		t.Run(job, func(t *testing.T) {
			p := newProject(t, "")
			points := 0
			for killed := true; killed && !t.Failed(); points++ {
				p.sh("rm -rf ./* ../.local; echo older >older; " + files)
				before := p.state()
				if p.run("rm older"); job == "save" {
					killed = p.kill(job, points+1)
				}
				if p.run(victimLine); job == "restore" {
					p.end(victimLine)
					killed = p.kill(job, points+1)
				}
				for p.entries(); !host.Exists(p.Path("older")); {
					p.undo()
				}
				if p.hasAll(before); len(p.state()) != len(before) {
					t.Errorf("after change %d, the project holds %q", points+1, p.state())
				}
			}
			if points < 6 {
				t.Errorf("it was killed at only %d points", points)
			}
		})
	}
}
