// Package trace follows a line down to every command and statement in it, and
// returns the [effect.Plan] of what they do. It runs nothing.
//
// Package shell reads the line, package programs describes each command, and
// the overlay keeps what the earlier ones have changed.
//
// A file that the line runs is read into the same plan (follow.go), so rules,
// measuring and undo need not know about scripts. Compiled programs and installed
// tools are not read, and are known only by their names.
package trace

import (
	"context"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/disk"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/trace/programs"
)

// Line is text for a shell.
type Line struct {
	Text string
	// Dialect is empty when the caller cannot say which shell will run it.
	Dialect shell.Dialect
	// Aliases maps the shell's aliases to their text.
	Aliases map[string]string
	Session shell.Session
	// AssumeEmpty takes every variable and substitution that cannot be known to be empty.
	AssumeEmpty bool

	// alone is set for a script that is read for itself: all of it, and no file that it runs.
	alone bool
}

// tracer follows one line.
type tracer struct {
	ctx     context.Context
	line    Line
	view    disk.View
	shell   *shell.Reader
	overlay *overlay
	steps   []*effect.Step
	// carrier is the step whose payload is being read.
	carrier *effect.Step
	// route holds what is being followed, and functions the steps that call one of the shell's own.
	route     []string
	functions []*effect.Step
	// leftUnread is set once a file was too large or too deep to follow.
	leftUnread bool
}

func newTracer(ctx context.Context, view disk.View, line Line) *tracer {
	t := &tracer{ctx: ctx, line: line, view: view, overlay: newOverlay(view)}
	t.shell = shell.NewReader(ctx, shell.Options{
		Dialect:     line.Dialect,
		Aliases:     line.Aliases,
		Session:     line.Session,
		Dir:         view.Host.Dir,
		LookupEnv:   view.Host.LookupEnv,
		Host:        &t.view.Host,
		Paths:       view.Paths,
		AssumeEmpty: line.AssumeEmpty,
		Visit:       t.visit,
		Source:      t.sourced,
		ReadAll:     line.alone,
		WillExist:   t.overlay.willExist,
	})
	return t
}

// Anywhere is the [shell.Command.Elsewhere] of a command that [Script] finds, unless something carries it further.
const Anywhere = "any machine"

// Script returns all that a script may do on a machine of which nothing is known, so that no
// file and no variable of this one has a say. Every branch and function is read.
func Script(ctx context.Context, script shell.Script, env *shell.Env) (effect.Plan, error) {
	t := newTracer(ctx, disk.NewView(host.Host{}), Line{Dialect: script.Dialect, alone: true})
	script.Shell = &shell.Command{Elsewhere: Anywhere, Env: env}
	script.Args = []shell.Word{shell.Unknown(shell.Gap{Source: "$1"})}
	t.shell.ReadScript(script)
	return effect.Plan{Steps: t.steps, ParseError: t.shell.ParseError()}, t.shell.Err()
}

// Plan returns what a line does. Input past a limit gives a [*shell.LimitError].
func Plan(ctx context.Context, view disk.View, line Line) (effect.Plan, error) {
	t := newTracer(ctx, view, line)
	if err := t.shell.Read(line.Text); err != nil {
		return effect.Plan{}, err
	}
	if language, ok := inline.Guess(line.Text); ok {
		step := &effect.Step{Command: &shell.Command{Dir: view.Host.Dir}, Opaque: true}
		t.steps = append(t.steps, step)
		t.readCode(step, argv.Code{Language: language, Text: shell.Literal(line.Text)})
	}
	for _, step := range t.steps {
		if step.Command.Unordered { // Any other step may have run before it.
			t.overlay.applyTo(step)
		}
	}
	return effect.Plan{
		Steps: t.steps, ParseError: t.shell.ParseError(), Assumed: t.shell.Assumed(), Unexported: t.shell.ReadUnexported(),
		CutShort: t.shell.FollowEnded() || t.leftUnread,
	}, t.shell.Err()
}

// visit takes in one command and all that it carries, and returns what it prints.
func (t *tracer) visit(written *shell.Command) (shell.Word, bool) {
	cmd := programs.WithKuberc(argv.Peel(written), t.view.Host)
	if !t.shell.Admit(cmd) {
		return shell.Word{}, false
	}
	if file := cmd.Stdin.File; file != nil {
		t.withWritten(cmd, *file, func(text shell.Word) { cmd.Stdin.Text = new(andMore(text, nil)) })
	}
	step := programs.Describe(t.ctx, cmd, t.view, t.overlay)
	step.Carrier, step.Guessed = t.carrier, cmd.Supposed || slices.ContainsFunc(cmd.Words, t.isUnsure)
	// An agent in a container may name a directory that is not here. Finding nothing in it proves nothing.
	step.Guessed = step.Guessed || len(step.Files) > 0 && !t.overlay.IsDir(t.view.Host.Dir)
	t.steps = append(t.steps, step)
	succeeds := t.overlay.willSucceed(step)
	t.overlay.add(step)
	output, known := t.output(step)
	known = known || succeeds // Such a step prints nothing.
	t.noteWritten(step)

	t.carrier = step
	t.readWritten(step)
	t.follow(step)
	for _, payload := range argv.Carried(cmd) {
		if payload.Command != nil {
			t.visit(payload.Command)
		} else {
			t.shell.ReadScript(payload.Script)
		}
	}
	for _, code := range argv.Codes(cmd) {
		step.Database = argv.SQLiteFile(cmd)
		t.readCode(step, code)
	}
	t.carrier = step.Carrier
	return output, known
}

// isUnsure reports whether a word may turn out otherwise. Measuring works out a feed or gives no number.
// "**/" is read as bash reads it by default, but globstar, zsh and fish take it to every depth.
func (t *tracer) isUnsure(word shell.Word) bool {
	mayGoDeeper := t.line.Session.Options == nil && (t.line.Dialect == "" || t.line.Dialect == shell.Bash)
	return !word.Known() && word.Feed() == nil || mayGoDeeper && strings.Contains(word.Glob, "**/")
}

// readCode follows a program in another language that a step runs.
func (t *tracer) readCode(step *effect.Step, code argv.Code) {
	for _, found := range code.Origin.Read(code.Language, code.Text.Text) {
		switch {
		case t.shell.Err() != nil:
			return
		case found.Limit != nil:
			t.shell.Refuse((*shell.LimitError)(found.Limit))
		case found.Statement != nil:
			step.Statements = append(step.Statements, effect.Statement{Language: found.Language, Words: found.Statement})
		case found.Unresolved != nil:
			// The program may also take a path from its arguments.
			for _, name := range slices.Concat(found.Unresolved.Names, shell.Texts(step.Command.Args())) {
				step.MayChange = append(step.MayChange, effect.File{Act: effect.Edit, Target: shell.Literal(name), Command: step.Command})
			}
			if found.Unresolved.Moves && step.Command.Elsewhere == "" {
				t.overlay.fill("")
			}
		case found.Command != nil:
			t.visit(argv.Called(step.Command, code, found.Command))
		default:
			script := argv.Script(step.Command, shell.Literal(found.Script))
			script.Shell.Stdin = shell.Input{}
			t.shell.ReadScript(script)
		}
	}
}
