package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/term"

	"shellfirm/internal/sandbox"
)

const (
	enterPrompt = "? Type Enter to continue Esc to cancel › "
	yesPrompt   = "? Type yes to continue Esc to cancel › "
	measuring   = "Measuring the blast radius..."
)

// prompted is "shellfirm check" on a terminal, in a project with two files in src.
type prompted struct {
	*terminal
	box    *sandbox.Sandbox
	before term.State
}

func newPrompted(t *testing.T, settings string) *prompted {
	t.Helper()
	box := sandbox.New(t)
	box.Setenv("NO_COLOR", "1")
	box.Files("src/a.go", "src/b.go")
	box.Write(filepath.Join(box.Host.Home(), ".config/shellfirm/settings.yaml"), settings)
	return &prompted{terminal: newTerminal(t), box: box}
}

func (p *prompted) check(line string) { p.run(p.box.Command("shellfirm", "check", "--command", line)) }

func (p *prompted) run(cmd *exec.Cmd) {
	p.before = p.modes()
	p.start(cmd)
}

// ends asserts the exit code, the terminal's modes and the audit log.
func (p *prompted) ends(code int, decisions ...string) {
	p.t.Helper()
	if got := p.wait(); got != code {
		p.t.Errorf("exit code %d, want %d; the screen:\n%s", got, code, p.output())
	}
	if after := p.modes(); after != p.before {
		p.t.Errorf("the terminal's modes were %v and are %v", p.before, after)
	}
	p.logged(decisions...)
}

// logged asserts the audit log, as "outcome challenge" for each event.
func (p *prompted) logged(want ...string) {
	p.t.Helper()
	lines, err := p.box.Command("shellfirm", "audit", "show").Output()
	p.must(err)
	var got []string
	for line := range strings.Lines(string(lines)) {
		var event struct {
			Outcome   string `json:"outcome"`
			Challenge string `json:"challenge_type"`
		}
		p.must(json.Unmarshal([]byte(line), &event))
		got = append(got, strings.TrimSpace(event.Outcome+" "+event.Challenge))
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("the audit log has %q, want %q", got, want)
	}
}

func TestMathChallenge(t *testing.T) {
	p := newPrompted(t, "")
	p.check("rm -rf ./src")
	const banner = `============ RISKY COMMAND DETECTED ============
Severity: CRITICAL
You are going to delete everything in the path.
Blast radius: Deletes ~2 files (18 B) in ./src
Cannot be recovered: 2 files (src/a.go, src/b.go)
  src/a.go: last changed just now
  src/b.go: last changed just now
Alternative: trash <path>
(Renames instead of deleting, allowing easy recovery.)
`
	if before := p.expect(banner); before != "" && !strings.HasPrefix(before, measuring) {
		t.Errorf("%q comes before the banner", before)
	}
	sum := p.sum()
	p.send("\r")
	p.expect("That is not the answer.\n")
	if again := p.sum(); again != sum {
		t.Errorf("the sum was %s and is %s", sum, again)
	}
	p.send("x\x1b[D\x7f" + sum + "\n")
	p.ends(0, "Allowed Math")
	if _, err := os.Stat(p.box.Path("src/a.go")); err != nil {
		t.Errorf("the command ran: %v", err)
	}
}

func TestEnterChallenge(t *testing.T) {
	p := newPrompted(t, "challenge: Enter")
	p.check("git push --force origin main")
	p.expect("Severity: HIGH\n")
	p.expect("Alternative: git push --force-with-lease\n")
	p.expect(enterPrompt)
	p.send("\r")
	p.ends(0, "Allowed Enter")
}

func TestYesChallengeInARaisedContext(t *testing.T) {
	p := newPrompted(t, "")
	p.box.Setenv("NODE_ENV", "production")
	p.check("rm -rf ./src")
	p.match(`Challenge raised to Yes by: .*NODE_ENV`)
	p.expect(yesPrompt)
	p.send("y\r")
	p.expect(yesPrompt)
	p.send("yes\r")
	p.ends(0, "Allowed Yes")
}

func TestKeysThatCancel(t *testing.T) {
	for name, key := range map[string]string{"Esc": "\x1b", "Ctrl-C": "\x03", "Ctrl-D": "\x04", "Ctrl-Z then Esc": "\x1a\x1b"} {
		t.Run(name, func(t *testing.T) {
			p := newPrompted(t, "")
			p.check("rm -rf ./src")
			p.send(p.sum() + key)
			p.ends(1, "Denied Math")
		})
	}
}

func TestSignalsAtThePrompt(t *testing.T) {
	for signal, outcome := range map[syscall.Signal]string{
		syscall.SIGINT: "Denied", syscall.SIGTERM: "Cancelled", syscall.SIGHUP: "Cancelled", syscall.SIGQUIT: "Cancelled",
	} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newPrompted(t, "")
			p.check("rm -rf ./src")
			p.sum()
			p.must(p.cmd.Process.Signal(signal))
			p.ends(1, outcome+" Math")
		})
	}
}

func TestTerminalClosedAtThePrompt(t *testing.T) {
	p := newPrompted(t, "")
	p.check("rm -rf ./src")
	p.sum()
	p.hangUp()
	if code := p.wait(); code != 1 {
		t.Errorf("exit code %d", code)
	}
	p.logged("Cancelled Math")
}

func TestTypeAheadDoesNotAnswer(t *testing.T) {
	p := newPrompted(t, "challenge: Enter")
	p.send("\r\r\rls\r\r")
	p.check("rm -rf ./src")
	p.expect(enterPrompt)
	p.send("\x1b[200~\r\r\x1b[201~\x1b")
	p.ends(1, "Denied Enter")
}

func TestPipesNeitherAnswerNorCarryThePrompt(t *testing.T) {
	p := newPrompted(t, "challenge: Yes")
	var stdout, stderr strings.Builder
	cmd := p.box.Command("shellfirm", "check", "-c", "rm -rf ./src")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("yes\n"), &stdout, &stderr
	p.run(cmd)
	if before := p.expect(yesPrompt); before != "" {
		t.Errorf("the terminal got %q", before)
	}
	p.send("\x1b")
	p.ends(1, "Denied Yes")
	if stdout.Len() > 0 || !strings.Contains(stderr.String(), "RISKY COMMAND") || strings.Contains(stderr.String(), "Esc") {
		t.Errorf("stdout is %q and stderr is %q", stdout.String(), stderr.String())
	}
}

func TestTerminalThatArrivesRaw(t *testing.T) {
	p := newPrompted(t, "")
	_, err := term.MakeRaw(int(p.device.Fd()))
	p.must(err)
	p.check("rm -rf ./src")
	p.solve()
	p.ends(0, "Allowed Math")
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !strings.Contains(string(p.screen), "Severity: CRITICAL\r\n") {
		t.Errorf("lines do not return to the margin: %q", p.screen)
	}
}

func TestBackgroundJobIsRefusedAndNotStopped(t *testing.T) {
	p := newPrompted(t, "")
	p.run(p.box.Command("bash", "-mc", `shellfirm check -c "$0" & wait $!`, "rm -rf ./src"))
	p.expect("no terminal to ask on")
	p.ends(1, "Denied Math")
}

func TestDenyListAsksNothing(t *testing.T) {
	p := newPrompted(t, "deny_patterns_ids: [fs:recursively_delete]")
	p.check("rm -rf ./src")
	p.expect("============ COMMAND DENIED ============\n")
	p.ends(1, "Denied")
	if rest := p.rest(); strings.Contains(rest, "Esc") {
		t.Errorf("there is a prompt in %q", rest)
	}
}

func TestColorOnATerminal(t *testing.T) {
	for _, c := range []struct {
		noColor, term string
		colored       bool
	}{{"", "xterm", true}, {"1", "xterm", false}, {"", "dumb", false}} {
		p := newPrompted(t, "")
		p.box.Setenv("NO_COLOR", c.noColor)
		p.box.Setenv("TERM", c.term)
		p.check("rm -rf ./src")
		p.solve()
		p.ends(0, "Allowed Math")
		if strings.Contains(p.output(), "\x1b") != c.colored {
			t.Errorf("%+v: the screen is %q", c, p.output())
		}
	}
}

// slowGit makes measuring wait until the returned function is called.
func (p *prompted) slowGit() (release func()) {
	p.box.Git("init", "-q")
	gate := p.box.Path("../gate")
	p.must(syscall.Mkfifo(gate, 0o600))
	held, err := os.OpenFile(gate, os.O_RDWR, 0)
	p.must(err)
	p.box.StandIn("git", `read -r _ < "$HOME/gate"; exit 1`)
	release = func() {
		os.Remove(gate)
		held.Close()
	}
	p.t.Cleanup(release)
	return release
}

func TestLongWaitShowsANoticeAndErasesIt(t *testing.T) {
	p := newPrompted(t, "")
	release := p.slowGit()
	p.check("git clean -fd")
	p.expect(measuring)
	release()
	back := strings.Repeat("\b", len(measuring))
	if got := p.expect("============ RISKY"); got != back+strings.Repeat(" ", len(measuring))+back {
		t.Errorf("the notice is followed by %q", got)
	}
	p.expect("Esc to cancel")
	p.send("\x1b")
	if code := p.wait(); code != 1 || strings.Contains(p.output(), "Blast radius:") {
		t.Errorf("exit code %d; the screen:\n%s", code, p.output())
	}
}

func TestCtrlCWhileMeasuring(t *testing.T) {
	p := newPrompted(t, "")
	p.slowGit()
	p.check("git clean -fd")
	p.expect(measuring)
	p.send("\x03")
	p.ends(1, "Denied Math")
	if rest := p.rest(); strings.Contains(rest, "RISKY") {
		t.Errorf("the banner follows all the same: %q", rest)
	}
}
