package allow

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"shellfirm/internal/guard"
	"shellfirm/internal/sandbox"
)

type fixture struct {
	*testing.T
	Store
	box   *sandbox.Sandbox
	clock time.Time
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{T: t, box: sandbox.New(t), clock: time.Now()}
	f.box.Host.Now = func() time.Time { return f.clock }
	f.Store = Open(f.box.Host)
	return f
}

func (f *fixture) request(command string) Request {
	r := NewRequest(f.box.Host, guard.Assessment{Line: command})
	r.Agent, r.Rules = "cursor", []string{"fs:a"}
	return r
}

func (f *fixture) add(r Request) Request {
	f.Helper()
	var err error
	if r.Code, err = f.Add(r); err != nil {
		f.Fatal(err)
	}
	return r
}

func (f *fixture) approved(command string) Request {
	f.Helper()
	r := f.add(f.request(command))
	if err := f.Approve(r); err != nil {
		f.Fatal(err)
	}
	return r
}

func (f *fixture) passes(r Request, hook string) bool {
	approval, err := f.Spend(r, hook)
	if err != nil {
		f.Error(err)
	}
	return approval != nil
}

func TestAnApprovalCoversOnlyWhatWasShown(t *testing.T) {
	f := newFixture(t)
	if f.passes(f.add(f.request("deploy $TARGET")), "cursor") {
		t.Error("a request passes before it is approved")
	}
	r := f.approved("deploy $TARGET")
	for name, change := range map[string]func(*Request){
		"text":    func(r *Request) { r.Command += " " },
		"folder":  func(r *Request) { r.RealDir += "/src" },
		"rule":    func(r *Request) { r.Rules = []string{"fs:a", "fs:b"} },
		"unsaved": func(r *Request) { r.UnsavedBecause = "it is too large" },
		"value":   func(r *Request) { f.box.Setenv("TARGET", "live"); *r = f.request(r.Command) },
	} {
		other := r
		if change(&other); f.passes(other, "cursor") {
			t.Errorf("it passes with another %s", name)
		}
	}
	if !f.passes(r, "cursor") {
		t.Error("the approved command does not pass")
	}
}

func TestOneOfManyHooksSpendsAnApproval(t *testing.T) {
	f := newFixture(t)
	r := f.approved("deploy")
	var passed atomic.Int32
	var hooks sync.WaitGroup
	for range 30 {
		hooks.Go(func() {
			if f.passes(r, "cursor") {
				passed.Add(1)
			}
		})
	}
	if hooks.Wait(); passed.Load() != 1 {
		t.Errorf("%d calls passed", passed.Load())
	}
	if err := f.Approve(r); !errors.Is(err, ErrUnknownCode) {
		t.Errorf("approving a spent code: %v", err)
	}
	other := r
	if other.Agent = "claude-code"; f.passes(other, "claude-code") {
		t.Error("another agent passes too")
	}
	if !f.passes(r, "claude-code") || f.passes(r, "claude-code") {
		t.Error("the agent's second hook must pass once")
	}
}

func TestRequestsExpire(t *testing.T) {
	f := newFixture(t)
	approved, waiting := f.approved("one"), f.add(f.request("two"))
	f.clock = f.clock.Add(ApprovalTime)
	if _, err := f.Find(strings.ToUpper(waiting.Code)); err != nil || f.passes(approved, "cursor") {
		t.Errorf("only the approval should have expired: %v", err)
	}
	f.clock = f.clock.Add(WaitingTime)
	if err := f.Tidy(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(f.dir + requestsName); err == nil || !errors.Is(f.Approve(waiting), ErrUnknownCode) {
		t.Error("an expired request is still there")
	}
}

func TestTheStoreIsPrivateAndBounded(t *testing.T) {
	f := newFixture(t)
	f.box.Setenv("TOKEN", "hunter2")
	for i := range maxRequests + 5 {
		f.add(f.request("deploy $TOKEN " + strconv.Itoa(i)))
	}
	all, err := f.List()
	if err != nil || len(all) != maxRequests || all[0].Command != "deploy $TOKEN 5" {
		t.Fatalf("%d requests, %v", len(all), err)
	}
	if again := f.add(f.request(all[0].Command)); again.Code != all[0].Code {
		t.Error("a second refusal has another code")
	}
	if _, err := f.Add(f.request(strings.Repeat("a", maxCommandBytes+1))); err == nil {
		t.Error("an overlong command is kept")
	}
	for file, want := range map[string]os.FileMode{f.dir: 0o700, f.dir + requestsName: 0o600} {
		if info, err := os.Stat(file); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", file, info, err)
		}
	}
	if text, err := os.ReadFile(f.dir + requestsName); err != nil || strings.Contains(string(text), "hunter2") {
		t.Errorf("a value is stored (%v)", err)
	}
}

func TestADamagedFileApprovesNothing(t *testing.T) {
	f := newFixture(t)
	r := f.approved("deploy")
	if err := os.Truncate(f.dir+requestsName, 40); err != nil {
		t.Fatal(err)
	}
	if f.passes(r, "cursor") || !f.passes(f.approved("deploy"), "cursor") {
		t.Error("it must approve nothing, and then work again")
	}
}
