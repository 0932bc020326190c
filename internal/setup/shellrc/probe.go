package shellrc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"shellfirm/internal/setup/probe"
	"shellfirm/internal/sys/host"
)

// Protection is what new shells of one kind turned out to do.
type Protection struct {
	Shell Shell
	// Fault is zero if they all refused the probe. Otherwise Problem words it, and Fix says what to do.
	Fault        Fault
	Problem, Fix string
	// OnlyAtLogin is set if the fault is only that of login shells.
	OnlyAtLogin bool
	// Becomes names the supported shell that a start-up file runs in place of this one. That is no fault.
	Becomes string
}

// Summary words the protection in a few words.
func (p Protection) Summary() string {
	switch {
	case p.Becomes != "":
		return "replaces itself with " + p.Becomes
	case p.Fault == 0:
		return "protected"
	case p.OnlyAtLogin:
		return "protected, except at login"
	case p.Fault == Untested:
		return "unknown"
	case p.Fault == OtherProgram:
		return "uses another shellfirm"
	}
	return "NOT protected"
}

// Probe starts each shell as a new terminal and as a login would, which runs the user's start-up
// files. It types a harmless line, and expects binary to refuse it.
func Probe(ctx context.Context, h host.Host, shells []Shell, binary string) []Protection {
	protections := make([]Protection, len(shells))
	var probes sync.WaitGroup
	for i, shell := range shells {
		probes.Go(func() {
			shell, _ := shell.Located(ctx, h)
			protections[i] = shell.probe(ctx, h, binary)
			protections[i].Shell = shell
		})
	}
	probes.Wait()
	return protections
}

func (s Shell) probe(ctx context.Context, h host.Host, binary string) Protection {
	file, err := s.StartupFile(h)
	if err != nil {
		return Protection{Fault: Untested, Problem: err.Error(), Fix: `correct that, then run "shellfirm init ` + s.Name + `"`}
	}
	terminal := trial{Shell: s, host: h, binary: binary, file: file}
	if p := terminal.run(ctx); p.Fault != 0 || p.Becomes != "" {
		return p
	}
	// This process may have the folder on PATH only because its shell got past the hook's line.
	bare := terminal
	bare.env = []string{"PATH=" + loginPath}
	if p := bare.run(ctx); p.Fault == PathTooLate {
		return p
	}
	login := bare
	login.isLogin = true
	if p := login.run(ctx); p.Fault != 0 {
		p.OnlyAtLogin = true
		return p
	}
	return Protection{}
}

// trial is one way to start a shell.
type trial struct {
	Shell
	host    host.Host
	binary  string
	file    StartupFile
	isLogin bool
	env     []string
}

// facts are what a shell says of itself at the end of its start-up files.
type facts struct {
	started, hasHook bool
	// found is the shellfirm on its PATH.
	found string
	// edits is set if a line editor reads the keys.
	edits bool
	// before is what it printed until then.
	before string
}

const startedMark = "shellfirm:started"

// run types the probe only into a shell that is known to start, and to have the hook.
func (t trial) run(ctx context.Context) Protection {
	f, err := t.ask(ctx, start{})
	switch {
	case errors.Is(err, errHangs):
		return t.hangs(t.trace(ctx))
	case err != nil:
		return Protection{Fault: Untested, Problem: "it cannot be started: " + err.Error(), Fix: "correct that"}
	case !f.started:
		return t.ends(t.trace(ctx))
	case !f.hasHook:
		return t.lacksHook(ctx, f)
	case f.found == "":
		return t.losesPath()
	}
	out, err := t.typeProbe(ctx, f)
	_, answer, refused := strings.Cut(out, probe.Refused)
	answerer, _, _ := strings.Cut(answer, "\n")
	switch ran := strings.Contains(out, probe.Ran); {
	case refused && !ran && (probe.Refused+answerer == probe.Refusal() || t.isOurs(answerer)):
		return Protection{}
	case refused && !ran:
		return t.findsOther(answerer)
	case !t.isOurs(f.found):
		return t.findsOther(f.found)
	case ran:
		return t.letsThrough(out)
	}
	return t.takesNoLine(err)
}

// ask has the shell run a script in place of its first prompt. It has no terminal and no input.
func (t trial) ask(ctx context.Context, how start) (facts, error) {
	// With exec, the shell reads no logout file.
	how.args = append(how.args, "-c", "echo "+startedMark+"; "+t.questions+"; exec true")
	out, err := t.start(ctx, how)
	before, answers, started := strings.Cut(out, startedMark)
	answer := func(name string) string {
		_, rest, _ := strings.Cut(answers, "\nshellfirm:"+name+"=")
		value, _, _ := strings.Cut(rest, "\n")
		return value
	}
	return facts{started, answer("hook") != "", answer("found"), answer("edits") != "", before}, err
}

// trace returns the commands that the start-up files run. It costs another start, so only a fault calls for it.
func (t trial) trace(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, startDeadline/2)
	defer cancel()
	f, _ := t.ask(ctx, t.tracing) // A trace that is cut short shows where the shell was.
	return f.before
}

func (t trial) typeProbe(ctx context.Context, f facts) (string, error) {
	enter := "\n"
	if f.edits {
		enter = "\r"
	}
	how := t.typing
	// The first line comes twice, since a start-up file may read one. The last differs from its own echo.
	lines := []string{t.forgetHistory, probe.Line, "echo shellfirm:''ended"}
	how.keys, how.until = " "+t.forgetHistory+"\n "+strings.Join(lines, enter+" ")+enter, "shellfirm:ended"
	return t.start(ctx, how)
}

func (t trial) start(ctx context.Context, how start) (string, error) {
	flags := []string{"-i"}
	if t.isLogin {
		flags = append(flags, "-l")
	}
	how.args, how.env = slices.Concat(flags, how.args), slices.Concat(t.env, how.env)
	return t.Shell.run(ctx, t.host, how)
}

// isOurs reports whether a program is the one under test, or a copy of it.
func (t trial) isOurs(program string) bool {
	ours, errOurs := os.Stat(t.binary)
	other, errOther := os.Stat(program)
	if errOurs != nil || errOther != nil || ours.Size() != other.Size() {
		return false
	}
	if os.SameFile(ours, other) {
		return true
	}
	first, errOurs := os.ReadFile(t.binary)
	second, errOther := os.ReadFile(program)
	return errOurs == nil && errOther == nil && bytes.Equal(first, second)
}
