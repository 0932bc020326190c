package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shellfirm/internal/sandbox"
)

// reader follows a page of the manual, in a home folder that holds only the sample project.
// What it does with a block depends on the fence:
//
//	console     types each "$ " line, answers as the page does, and compares the screen. "…" stands for any text.
//	sh          types each line, which must succeed unless its comment says "exits N".
//	yaml FILE   writes the file, and types what it has under "run".
//	text LINE   compares what an agent is told for a line.
//	go FILE     compiles the file as part of the checkout.
type reader struct {
	*terminal
	// program is the installed one, for a page that does not install its own.
	program string
	box     *sandbox.Sandbox
	// drawn is how much of the raw output earlier commands have used up.
	drawn int
	// ids holds pairs: an id that the page shows, and the one that the program gave in its place.
	ids []string
	// shown holds the screen of each command of the transcripts.
	shown [][]row
}

// promptMark is printed before each prompt. It sets the window's title, and so is not drawn.
const promptMark = "\x1b]0;status "

// open starts a shell in a new home. It has the hook, unless the program is still to be installed.
func (r *reader) open(t *testing.T, installed bool) {
	t.Helper()
	r.close()
	r.box, r.drawn = sampleProject(t), 0
	r.box.Setenv("TERM", "xterm")
	r.box.Setenv("SHELL", "bash")
	r.box.Setenv("PATH", plainPath(t))
	r.box.StandIn("trash", "exit 1") // Advice names the first such program that is installed.
	startup := `PS1='$ ' PROMPT_COMMAND='printf "\033]0;status %s\007" $?'` + "\n"
	if installed {
		startup += `PATH=$PATH:` + filepath.Dir(r.program) + "\n" + `eval "$(shellfirm init bash)"` + "\n"
	}
	r.box.Write("../.bashrc", startup)
	r.terminal = startTerminal(t, r.box.Command("bash"))
	r.finish()
}

// plainPath leads to bash, git and the system's programs, but not to the shellfirm of the other tests.
func plainPath(t *testing.T) (path string) {
	t.Helper()
	for _, program := range []string{"bash", "git"} {
		file, err := exec.LookPath(program)
		if err != nil {
			t.Fatal(err)
		}
		path += filepath.Dir(file) + ":"
	}
	return path + "/usr/bin:/bin"
}

// close ends the shell, so that nothing writes to its home while that is removed.
func (r *reader) close() {
	if r.terminal != nil {
		r.send("exit\r")
		r.wait()
	}
}

var runKey = regexp.MustCompile(`\brun: (.*)`)

func (r *reader) follow(t *testing.T, p page) {
	t.Helper()
	for _, b := range p.blocks {
		if installs := strings.Contains(b.text, "go install"); installs || r.terminal == nil {
			r.open(t, !installs)
		}
		switch {
		case b.language == "console":
			r.replay(b.text)
		case b.language == "sh":
			for line := range strings.Lines(b.text) {
				r.do(strings.TrimSpace(line))
			}
		case b.language == "yaml" && b.subject != "":
			r.box.Write(strings.Replace(b.subject, "~", r.box.Host.Home(), 1), b.text)
			for _, step := range runKey.FindAllStringSubmatch(b.text, -1) {
				r.do(step[1])
			}
		case b.language == "text" && b.subject != "":
			r.compare(b.text, r.refusal(b.subject))
		case b.language == "go" && b.subject != "":
			compiles(r.t, b.subject, b.text)
		case b.language != "text":
			r.t.Errorf("nothing tests this %s block:\n%s", b.language, b.text)
		}
	}
	r.close()
}

var exitComment = regexp.MustCompile(`#.*\bexits (\d+)`)

// do carries out a line of an sh block.
func (r *reader) do(line string) {
	want := "0"
	if comment := exitComment.FindStringSubmatch(line); comment != nil {
		want = comment[1]
	}
	if line == "" || inCheckout(r.t, line, r.box.Host.Home()) {
		return
	}
	r.enter(line)
	if status, screen := r.finish(); status != want {
		r.t.Errorf("%q exits %s, want %s:\n%s", line, status, want, plainText(screen))
	}
}

// replay types a transcript.
func (r *reader) replay(transcript string) {
	for _, exchange := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		line, _, _ := strings.Cut(exchange, "\n")
		r.enter(line)
		for shown := range strings.Lines(exchange) {
			r.answer(strings.TrimSpace(shown))
		}
		_, screen := r.finish()
		// Bash wipes a line while it is challenged, and then draws it again. The pages keep it on top, as zsh and fish do.
		if at := slices.IndexFunc(screen, func(r row) bool { return r.String() == "$ "+line }); at > 0 {
			screen = slices.Concat(screen[at:at+1], screen[1:at], screen[at+1:])
		}
		r.shown = append(r.shown, screen)
		r.compare("$ "+exchange, plainText(screen))
	}
}

// answer does what a line of a transcript shows, if that is a question.
func (r *reader) answer(shown string) {
	switch {
	case strings.Contains(shown, "Solve the challenge"):
		r.solve()
	case strings.HasSuffix(shown, "› y"):
		r.expect("[y/N]")
		r.send("y\r")
	}
}

var (
	ownCommand = regexp.MustCompile(`^(~/go/bin/)?shellfirm |^exec "\$SHELL"`)
	// withinProject admits no word that could lead out of the sample project, and no second command.
	withinProject = regexp.MustCompile(`^(rm|git|cat|ls)( +[\w*-][\w*-]*([./][\w*-]+)*)*( +#.*)?$`)
)

func (r *reader) enter(line string) {
	if !ownCommand.MatchString(line) && !withinProject.MatchString(line) {
		r.t.Fatalf("it may not be safe to type %q", line)
	}
	r.send(strings.NewReplacer(r.ids...).Replace(line) + "\r")
}

// finish waits for the next prompt, and returns the exit status and the screen of the command before it.
func (r *reader) finish() (status string, screen []row) {
	status = r.match(`(?s)` + regexp.QuoteMeta(promptMark) + `(\d+)\a.*?\$ `)[1]
	r.mutex.Lock()
	defer r.mutex.Unlock()
	end := strings.LastIndex(string(r.screen), promptMark)
	screen, r.drawn = draw(r.screen[r.drawn:end]), end
	return status, screen
}

// refusal returns what Claude Code is told when it asks to run a line.
func (r *reader) refusal(line string) string {
	r.box.Write("../payload", fmt.Sprintf(
		`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, r.box.Host.Dir, line))
	r.do("shellfirm hook claude-code <~/payload >~/answer")
	text, err := os.ReadFile(r.box.Path("../answer"))
	r.must(err)
	var answer struct {
		HookSpecificOutput struct{ PermissionDecisionReason string }
	}
	r.must(json.Unmarshal(text, &answer))
	return answer.HookSpecificOutput.PermissionDecisionReason
}

var (
	// anID is that of an undo entry or a commit, or the code of a refusal.
	anID = regexp.MustCompile(`\b[0-9a-f]{7,8}\b|allow [0-9a-z]{6}\b`)
	// varying is all else that differs from run to run.
	varying = regexp.MustCompile(`\d \+ \d = \? Esc to cancel › ?\d*|\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?`)
)

func (r *reader) compare(want, got string) {
	got = strings.ReplaceAll(got, r.box.Host.Home(), "/home/me")
	steady := func(text string) string {
		return varying.ReplaceAllString(anID.ReplaceAllString(strings.TrimSpace(text), "ID"), "VARIES")
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(steady(want)), "…", "(?s:.*)")
	if !regexp.MustCompile("^" + pattern + "$").MatchString(steady(got)) {
		r.t.Errorf("the page has:\n%s\nand the program shows:\n%s", want, got)
	}
	given := anID.FindAllString(got, -1)
	for i, id := range anID.FindAllString(want, len(given)) {
		if !slices.Contains(r.ids, id) {
			r.ids = append(r.ids, id, given[i])
		}
	}
}
