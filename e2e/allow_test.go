package e2e

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"shellfirm/internal/sandbox"
)

// The agent's commands are only ever put to its hook. None is run.
const removal = "rm -rf src"

var codeAtEnd = regexp.MustCompile(`\\nshellfirm allow (\w+)"`)

// askHook returns the answer of Claude Code's hook.
func askHook(t *testing.T, box *sandbox.Sandbox, command string, env ...string) string {
	t.Helper()
	quoted, _ := json.Marshal(command)
	cmd := box.Command("shellfirm", "hook", "claude-code")
	cmd.Env = append(env, cmd.Env...)
	cmd.Stdin = strings.NewReader(`{"session_id":"s-1","tool_name":"Bash","tool_input":{"command":` + string(quoted) + `}}`)
	out, err := cmd.Output()
	if err != nil {
		t.Error(err)
	}
	return string(out)
}

func isRefusal(answer string) bool { return strings.Contains(answer, `"deny"`) }

// refusedWithCode returns the code that the refusal of a command ends with.
func refusedWithCode(t *testing.T, box *sandbox.Sandbox, command string, env ...string) string {
	t.Helper()
	answer := askHook(t, box, command, env...)
	code := codeAtEnd.FindStringSubmatch(answer)
	if code == nil || !isRefusal(answer) {
		t.Fatalf("%s gives %q, want a refusal with a code", command, answer)
	}
	return code[1]
}

// allow starts "shellfirm allow" in another folder than the agent's.
func (p *prompted) allow(args ...string) {
	cmd := p.box.Command("shellfirm", append([]string{"allow"}, args...)...)
	cmd.Dir = p.box.Host.Home()
	p.run(cmd)
}

func (p *prompted) exits(code int) {
	p.t.Helper()
	if got := p.wait(); got != code {
		p.t.Fatalf("exit code %d, want %d; the screen:\n%s", got, code, p.output())
	}
}

func TestAllowPassesOneCallAndSavesFirst(t *testing.T) {
	p := newPrompted(t, "")
	code := refusedWithCode(t, p.box, removal)
	p.box.Files("src/c.go")
	p.allow()
	p.match(code + ` +waiting +30 minutes +claude-code +~/app +rm -rf src\n`)
	p.exits(0)
	p.allow(code)
	p.expect("claude-code asks to run this in ~/app:\n\n    rm -rf src\n")
	p.expect("3 files")
	p.solve()
	p.expect("Allowed once")
	p.exits(0)

	refusedWithCode(t, p.box, removal+" ")
	answers := make([]string, 4)
	var hooks sync.WaitGroup
	for i := range answers {
		hooks.Go(func() { answers[i] = askHook(t, p.box, removal) })
	}
	hooks.Wait()
	if all := strings.Join(answers, ""); strings.Count(all, `"deny"`) != 3 || !strings.Contains(all, "saved 3 files") || strings.Contains(all, code) {
		t.Errorf("want one call saved, and three refused under a new code:\n%s", all)
	}
	log, err := os.ReadFile(p.box.Path("../.config/shellfirm/audit.log"))
	p.must(err)
	for _, reason := range []string{"the answer to", "let through once by"} {
		if !regexp.MustCompile(`"Allowed".*"claude-code".*"reason":"` + reason + ` shellfirm allow ` + code + `"`).Match(log) {
			t.Errorf("no %q in the log:\n%s", reason, log)
		}
	}
}

func TestAllowNeedsThePersonsYes(t *testing.T) {
	p := newPrompted(t, "challenge: Enter\nseverity_escalation: {enabled: false}\n")
	code := refusedWithCode(t, p.box, removal)
	piped := p.box.Command("shellfirm", "allow", code)
	piped.Stdin, piped.SysProcAttr = strings.NewReader("\nyes\n"), &syscall.SysProcAttr{Setsid: true}
	if out, err := piped.CombinedOutput(); err == nil || !strings.Contains(string(out), "no terminal") {
		t.Errorf("without a terminal: %v, %s", err, out)
	}
	refusedWithCode(t, p.box, removal)

	p.allow(code)
	p.expect("Esc to cancel")
	p.send(escape)
	p.exits(1)
	refusedWithCode(t, p.box, removal)

	p.allow(code)
	p.expect("Esc to cancel")
	p.send("\r")
	p.exits(0)
	p.allow("--cancel", code)
	p.exits(0)
	refusedWithCode(t, p.box, removal)
	p.allow(code)
	p.expect("nothing is waiting under that code")
	p.exits(1)
}

func TestWhatNobodyCanAllow(t *testing.T) {
	p := newPrompted(t, "")
	hasNoCode := func(command string) {
		t.Helper()
		if answer := askHook(t, p.box, command); !isRefusal(answer) || codeAtEnd.MatchString(answer) {
			t.Errorf("%s gives %q, want a refusal with no code", command, answer)
		}
	}
	approved, waiting := refusedWithCode(t, p.box, removal), refusedWithCode(t, p.box, "rm -rf ./src")
	hasNoCode("shellfirm allow " + approved)
	hasNoCode(removal + "; shellfirm config reset")
	p.allow(approved)
	p.solve()
	p.exits(0)

	for _, policy := range []string{"version: 1\ndeny: [fs:recursively_delete]\n", "version: 1\ndeny: [fs:recursively_delet]\n", "deny: ["} {
		p.box.Write(".shellfirm.yaml", policy)
		hasNoCode(removal)
		p.allow(waiting)
		p.expect("shellfirm: error: ")
		p.exits(1)
	}
}

func TestAllowWhatCannotBeSaved(t *testing.T) {
	p := newPrompted(t, "undo: {max_save: 1 KB}\n")
	p.box.Write("src/a.go", strings.Repeat("a", 5000))
	p.allow(refusedWithCode(t, p.box, "rm src/a.go"))
	p.expect("cannot be saved")
	p.solve()
	p.exits(0)
	if answer := askHook(t, p.box, "rm src/a.go"); isRefusal(answer) || !strings.Contains(answer, "not saved") {
		t.Errorf("got %q", answer)
	}
}

func TestAllowShowsNoLossForAnotherValue(t *testing.T) {
	p := newPrompted(t, "")
	p.box.Files("lib/a.go")
	code := refusedWithCode(t, p.box, "rm -rf ./$PART", "PART=lib")
	p.box.Setenv("PART", "src")
	p.allow(code)
	if shown := p.expect("The agent's $PART is not the same"); strings.Contains(shown, "src") {
		t.Errorf("it shows the loss of another command:\n%s", shown)
	}
	p.expect("Type yes")
	p.send(escape)
	p.exits(1)
}

func allowStories() []hookCase {
	return []hookCase{{name: "allow once", story: func(s *session) {
		s.box.Files("src/a.go")
		s.send("shellfirm allow " + refusedWithCode(s.t, s.box, removal) + "\r")
		s.expect("1 file")
		s.solve()
		s.expect("Allowed once")
		s.expect("ready 0>")
		if answer := askHook(s.t, s.box, removal); isRefusal(answer) || !strings.Contains(answer, "saved src/a.go") {
			s.t.Errorf("got %q", answer)
		}
		refusedWithCode(s.t, s.box, removal)
	}}}
}
