package e2e

import (
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// patience only bounds a failing test: a passing one goes on as soon as it can.
const patience = 30 * time.Second

// terminal is a pseudo-terminal, seen from the side of the person at it.
type terminal struct {
	t *testing.T
	// keyboard is our end, and device is the program's.
	keyboard, device *os.File
	cmd              *exec.Cmd
	exited           chan struct{}

	// grown is signalled when there is more on the screen.
	grown  chan struct{}
	mutex  sync.Mutex
	screen []byte
	// seen is how much of the screen earlier expectations have used up.
	seen int
}

// startTerminal runs a program on a new terminal, until the test ends at most.
func startTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	t.Helper()
	tm := newTerminal(t)
	tm.start(cmd)
	return tm
}

// newTerminal returns a terminal that a test can prepare before it calls start.
func newTerminal(t *testing.T) *terminal {
	t.Helper()
	keyboard, device, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	tm := &terminal{t: t, device: device, grown: make(chan struct{}, 1)}
	tm.must(pty.Setsize(keyboard, &pty.Winsize{Rows: 50, Cols: 200}))
	tm.keyboard = tm.interruptible(keyboard)
	t.Cleanup(func() {
		tm.keyboard.Close()
		device.Close()
	})
	go tm.watch()
	return tm
}

// interruptible trades a file for one that closes even while it is being read.
func (tm *terminal) interruptible(file *os.File) *os.File {
	defer file.Close()
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fd, err := syscall.Dup(int(file.Fd()))
	tm.must(err)
	syscall.CloseOnExec(fd)
	tm.must(syscall.SetNonblock(fd, true))
	return os.NewFile(uintptr(fd), file.Name())
}

func (tm *terminal) watch() {
	chunk := make([]byte, 4096)
	for {
		n, err := tm.keyboard.Read(chunk)
		if err != nil {
			return
		}
		tm.mutex.Lock()
		tm.screen = append(tm.screen, chunk[:n]...)
		tm.mutex.Unlock()
		select {
		case tm.grown <- struct{}{}:
		default:
		}
	}
}

// start makes this the controlling terminal of a program and each of its
// standard streams, as far as those are not set.
func (tm *terminal) start(cmd *exec.Cmd) {
	tm.t.Helper()
	if cmd.Stdin == nil {
		cmd.Stdin = tm.device
	}
	if cmd.Stdout == nil {
		cmd.Stdout = tm.device
	}
	if cmd.Stderr == nil {
		cmd.Stderr = tm.device
	}
	catchIgnoredSignals()
	if cmd.SysProcAttr == nil {
		cmd.ExtraFiles = []*os.File{tm.device}
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 3}
	}
	tm.must(cmd.Start())
	exited := make(chan struct{})
	tm.cmd, tm.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // wait reports the exit code.
		close(exited)
	}()
	tm.t.Cleanup(func() {
		_ = cmd.Process.Kill() // It has usually ended already.
		<-exited
	})
}

// catchIgnoredSignals keeps programs from inheriting the deafness that "&" and
// nohup give a test run: a signal that we catch has its usual effect on them.
func catchIgnoredSignals() {
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGHUP} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}

// settle waits until the program sleeps, which after a prompt means that it
// waits for a key. A shell may miss a signal that comes before that.
func (tm *terminal) settle() {
	tm.t.Helper()
	for start := time.Now(); !tm.asleep(); time.Sleep(time.Millisecond) {
		if time.Since(start) > patience {
			tm.t.Fatalf("the program is still busy; the screen:\n%s", tm.output())
		}
	}
}

func (tm *terminal) asleep() bool {
	tm.t.Helper()
	pid := strconv.Itoa(tm.cmd.Process.Pid)
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
		return strings.Contains(string(stat), ") S ")
	}
	state, err := exec.Command("ps", "-o", "state=", "-p", pid).Output()
	tm.must(err)
	return strings.Contains(string(state), "S")
}

// send types keys. Enter is "\r".
func (tm *terminal) send(keys string) {
	tm.t.Helper()
	_, err := tm.keyboard.WriteString(keys)
	tm.must(err)
}

// expect waits for text to appear after what was last expected, and returns
// what came between the two.
func (tm *terminal) expect(text string) string {
	tm.t.Helper()
	return tm.match(`(?s)^(.*?)` + regexp.QuoteMeta(text))[1]
}

// match is expect for a regular expression, and returns its groups.
func (tm *terminal) match(pattern string) []string {
	tm.t.Helper()
	wanted, timeout := regexp.MustCompile(pattern), time.After(patience)
	for {
		unseen := tm.output()[tm.seen:]
		if at := wanted.FindStringIndex(unseen); at != nil {
			tm.seen += at[1]
			return wanted.FindStringSubmatch(unseen)
		}
		select {
		case <-tm.grown:
		case <-timeout:
			tm.t.Fatalf("no %q in %q\nthe whole screen:\n%s", pattern, unseen, tm.output())
		}
	}
}

// sum waits for a Math challenge and returns its answer.
func (tm *terminal) sum() string {
	tm.t.Helper()
	terms := tm.match(`\? Solve the challenge:: (\d) \+ (\d) = \? Esc to cancel ›`)
	return strconv.Itoa(int(terms[1][0]-'0') + int(terms[2][0]-'0'))
}

// solve waits for a Math challenge and passes it.
func (tm *terminal) solve() {
	tm.t.Helper()
	tm.send(tm.sum() + "\r")
}

// wait returns the program's exit code, or -1 if a signal killed it.
func (tm *terminal) wait() int {
	tm.t.Helper()
	select {
	case <-tm.exited:
	case <-time.After(patience):
		tm.t.Fatalf("the program is still running; the screen:\n%s", tm.output())
	}
	return tm.cmd.ProcessState.ExitCode()
}

// rest returns all that a program which has ended wrote after what was last expected.
func (tm *terminal) rest() string {
	tm.t.Helper()
	const end = "<end of output>"
	_, err := tm.device.WriteString(end)
	tm.must(err)
	return tm.expect(end)
}

// output returns all that has appeared so far, without carriage returns.
func (tm *terminal) output() string {
	tm.mutex.Lock()
	defer tm.mutex.Unlock()
	return strings.ReplaceAll(string(tm.screen), "\r", "")
}

// modes returns the terminal's settings, for comparing.
func (tm *terminal) modes() term.State {
	tm.t.Helper()
	state, err := term.GetState(int(tm.device.Fd()))
	tm.must(err)
	return *state
}

// hangUp closes the terminal, as closing its window does.
func (tm *terminal) hangUp() {
	tm.t.Helper()
	tm.must(tm.keyboard.Close())
}

func (tm *terminal) must(err error) {
	tm.t.Helper()
	if err != nil {
		tm.t.Fatal(err)
	}
}
