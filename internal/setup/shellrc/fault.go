package shellrc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strings"
)

// Fault is why a new shell did not refuse the probe.
type Fault int

// The faults.
const (
	// Untested means that the shell never took a line.
	Untested Fault = iota + 1
	NotInstalled
	NotOnPath
	PathTooLate
	OtherProgram
	// NotLoaded means that the shell does not get to the hook's line, or that the line is wrong.
	NotLoaded
	// Bypassed means that the hook is loaded, and lines run past it.
	Bypassed
)

// LacksPath reports whether a [Shell.PathLine] would correct the fault.
func (f Fault) LacksPath() bool { return f == NotOnPath || f == PathTooLate }

func fault(kind Fault, problem, fix string) Protection {
	return Protection{Fault: kind, Problem: problem, Fix: fix}
}

// subject names the shell of a trial in a sentence.
func (t trial) subject() string {
	if t.isLogin {
		return "a login shell (SSH, tmux, macOS terminals)"
	}
	return "a new shell"
}

// lacksHook finds out why a shell got through its start-up files without the hook.
func (t trial) lacksHook(ctx context.Context, f facts) Protection {
	if t.file.LoaderLine() == 0 && !t.isLogin {
		return fault(NotInstalled, "the hook is not installed", `run "shellfirm init `+t.Name+`"`)
	}
	trace := t.trace(ctx)
	shows := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(trace) }
	if t.isLogin && t.loginFile != nil && !shows(`(?m)\s(\.|source) (.*/)?\.bashrc'?$`) {
		profile, _ := readStartupFile(t.loginFile(t.host), profileLoader) // If it cannot be read, it loads nothing.
		if profile.LoaderLine() == 0 {
			return fault(NotLoaded, fmt.Sprintf("%s does not read %s", t.subject(), t.file.Path),
				fmt.Sprintf(`end %s with: [ -z "${BASH_VERSION-}" ] || . ~/.bashrc`, profile.Path))
		}
		t.file = profile
	}
	switch {
	case strings.Contains(t.file.text, "\r\n"):
		return fault(NotLoaded, t.file.Path+" has CRLF line ends, and the shell reads each CR as part of a command", "save it with LF line ends")
	// A line that first tests for the program counts as reached too.
	case !shows(`(?m)\sshellfirm( |$)|[\s/]shellfirm'? init\b`):
		return t.stopsEarly()
	case f.found == "":
		return fault(NotOnPath, fmt.Sprintf("%s does not have %s on its PATH", t.subject(), filepath.Dir(t.binary)), t.pathFix("above "+t.file.place()))
	case !t.isOurs(f.found):
		return t.findsOther(f.found)
	case shows(`__shellfirm_`):
		return fault(NotLoaded, t.file.place()+" prints a hook, but does not load it", "change that line to: "+t.file.loader)
	case shows(`pre-command`):
		return t.findsOther("another shellfirm")
	}
	return fault(PathTooLate, fmt.Sprintf("%s gets %s on its PATH only after the hook's line, %s", t.subject(), filepath.Dir(f.found), t.file.place()),
		t.pathFix("above "+t.file.place()))
}

func (t trial) pathFix(where string) string {
	if !isInstalled(t.binary) {
		return `install this program as "shellfirm", as "go install" does, and run "init" from there`
	}
	return fmt.Sprintf("put this line %s: %s", where, t.PathLine(t.host, t.binary))
}

func (t trial) stopsEarly() Protection {
	problem := fmt.Sprintf("%s does not reach the hook's line, %s", t.subject(), t.file.place())
	if line := t.file.lastLineWith("return|exit|exec", t.file.LoaderLine()); line > 0 {
		return fault(NotLoaded, fmt.Sprintf("%s; line %d can leave the file before it", problem, line), fmt.Sprintf("move the hook's lines above line %d", line))
	}
	return fault(NotLoaded, problem, "move the hook's lines out of any condition or function, and correct any syntax error above them")
}

func (t trial) losesPath() Protection {
	last := t.file.Path
	if t.isLogin && t.loginFile != nil {
		last = t.loginFile(t.host)
	}
	return fault(Bypassed, fmt.Sprintf("%s loads the hook, but does not have %s on its PATH afterwards", t.subject(), filepath.Dir(t.binary)),
		t.pathFix("at the end of "+last))
}

func (t trial) findsOther(other string) Protection {
	fix := "remove the other one"
	if isInstalled(t.binary) {
		fix += fmt.Sprintf(", or put this line above %s: %s", t.file.place(), t.firstOnPathLine(t.host, t.binary))
	}
	return fault(OtherProgram, fmt.Sprintf("%s finds %s first on its PATH, not %s", t.subject(), other, t.binary), fix)
}

// letsThrough explains a probe that ran, given what the shell printed.
func (t trial) letsThrough(out string) Protection {
	if _, rest, warns := strings.Cut(out, "shellfirm: warning: "); warns && strings.Contains(rest, "unchecked") {
		warning, _, _ := strings.Cut(rest, "\n")
		return fault(Bypassed, fmt.Sprintf("the hook warns in %s: %s", t.subject(), warning), "open a new shell, and correct what it reports")
	}
	return fault(Bypassed, fmt.Sprintf("%s loads the hook, but %s afterwards, so lines run unchecked", t.subject(), t.bypass),
		fmt.Sprintf("move the hook's line, %s, below whatever does that", t.file.place()))
}

func (t trial) takesNoLine(err error) Protection {
	problem := t.subject() + " ends at its first prompt"
	if err != nil {
		problem = t.subject() + " takes no line at its prompt: " + err.Error()
	}
	if err != nil && !errors.Is(err, errHangs) {
		return fault(Untested, problem, "correct that")
	}
	return fault(Untested, problem, "look in "+t.file.Path+" for a prompt or a binding of Enter that waits or exits")
}

func (t trial) hangs(trace string) Protection {
	return fault(Untested, fmt.Sprintf("%s hangs: it had not started after %s, and its last command is %q", t.subject(), startDeadline, lastCommand(trace)),
		"remove that command from "+t.file.Path+" or the file that runs it, or run it in the background")
}

func (t trial) ends(trace string) Protection {
	last := lastCommand(trace)
	program, execs := strings.CutPrefix(last, "exec ")
	if other, err := Named(filepath.Base(program)); execs && err == nil && other.Name != t.Name {
		if _, err := t.host.LookPath(other.Name); err == nil {
			return Protection{Becomes: other.Name}
		}
	}
	cause := fmt.Sprintf("its last command is %q", last)
	// fish leaves exec out of its trace.
	if line := t.file.lastLineWith("exec", math.MaxInt); line > 0 && t.Name == "fish" && last != "exit" {
		cause = fmt.Sprintf("line %d has an exec", line)
	}
	return fault(Untested, t.subject()+" exits or replaces itself before its first prompt: "+cause,
		"remove that command from "+t.file.Path+" or the file that runs it")
}

// lastCommand returns the name of the command that ends a trace. Its arguments may be secrets.
func lastCommand(trace string) string {
	// The prefixes are those of zsh, bash and fish.
	commands := regexp.MustCompile(`(?m)^(?:\+.*?:\d+>|\++|-*>) ((?:exec )?[^\s=]+)`).FindAllStringSubmatch(trace, -1)
	if len(commands) == 0 {
		return "unknown"
	}
	return commands[len(commands)-1][1]
}
