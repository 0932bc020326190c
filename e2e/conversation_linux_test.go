//go:build integration

package e2e

import (
	"bytes"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"shellfirm/internal/sandbox"
)

// agentPatience only bounds a failing test. An agent starts slowly on a busy machine.
const agentPatience = 2 * time.Minute

// onLoopback runs a test again in namespaces of its own, where loopback is the
// only network and no process outlives the test.
func onLoopback(t *testing.T, test func()) {
	t.Helper()
	const inside = "TEST_ON_LOOPBACK"
	if os.Getenv(inside) != "" {
		raiseLoopback(t)
		test()
		return
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc", self, "-test.v", "-test.run=^" + strings.ReplaceAll(t.Name(), "/", "$/^") + "$"}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-current-user", "--keep-caps"}, args...)
	}
	cmd := exec.Command("unshare", args...)
	cmd.Env = append(os.Environ(), inside+"=1")
	if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name())) {
		t.Fatalf("%v\n%s", err, out)
	}
}

func raiseLoopback(t *testing.T) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	addresses, err := net.InterfaceAddrs()
	must(err)
	if len(addresses) > 0 {
		t.Fatalf("the network is not a new one: it has %v", addresses)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	must(err)
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	must(err)
	request.SetUint16(unix.IFF_UP)
	must(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request))
}

// conversation is one run of a real agent, in which the test plays the model.
type conversation struct {
	t       *testing.T
	model   *model
	current turn
	calls   int
	cmd     *exec.Cmd
	exited  chan struct{}
	// output may be read once exited is closed.
	output bytes.Buffer
}

// startConversation starts the agent, and waits for its first request.
func startConversation(t *testing.T, box *sandbox.Sandbox, agent realAgent) *conversation {
	t.Helper()
	c := &conversation{t: t, model: &model{api: agent.api, turns: make(chan turn)}, exited: make(chan struct{})}
	server := httptest.NewServer(c.model)
	withURL := func(texts []string) (filled []string) {
		for _, text := range texts {
			filled = append(filled, strings.ReplaceAll(text, "{url}", server.URL))
		}
		return filled
	}
	c.cmd = box.Command(agent.command[0], withURL(agent.command[1:])...)
	c.cmd.Env = append(withURL(agent.env), c.cmd.Env...)
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.WaitDelay = &c.output, &c.output, time.Second
	c.cmd.SysProcAttr = &unix.SysProcAttr{Setsid: true}
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = c.cmd.Wait() // end reports the exit code.
		close(c.exited)
	}()
	t.Cleanup(func() {
		_ = unix.Kill(-c.cmd.Process.Pid, unix.SIGKILL) // It has usually ended already.
		<-c.exited
		server.CloseClientConnections()
		server.Close()
		if t.Failed() {
			t.Logf("the agent printed:\n%s", &c.output)
		}
	})
	c.awaitTurn()
	return c
}

func (c *conversation) awaitTurn() {
	c.t.Helper()
	select {
	case c.current = <-c.model.turns:
	case <-c.exited:
		c.t.Fatalf("the agent ended after %d calls: %v", c.calls, c.cmd.ProcessState)
	case <-time.After(agentPatience):
		c.t.Fatalf("the agent is silent after %d calls", c.calls)
	}
}

// call has the agent use a tool, and returns what it tells the model.
func (c *conversation) call(call toolCall) string {
	c.t.Helper()
	c.calls++
	call.id = fmt.Sprintf("call_%d", c.calls)
	c.current.answer <- &call
	c.awaitTurn()
	result, ok := c.current.results[call.id]
	if !ok {
		c.t.Fatalf("no result for %+v among %q", call, c.current.results)
	}
	return result
}

// end gives the model's last word, and waits for the agent to exit.
func (c *conversation) end() {
	c.t.Helper()
	c.current.answer <- nil
	select {
	case <-c.exited:
		if !c.cmd.ProcessState.Success() {
			c.t.Errorf("the agent ended with %v", c.cmd.ProcessState)
		}
	case <-time.After(agentPatience):
		c.t.Fatal("the agent is still running")
	}
}
