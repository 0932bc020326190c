package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/argv"
	"shellfirm/internal/fileop"
	"shellfirm/internal/inline"
	"shellfirm/internal/rule"
	"shellfirm/internal/shell"
)

// assumption is how a reading treats what it cannot know.
type assumption bool

const (
	asWritten    assumption = false
	unknownEmpty assumption = true
)

// reading follows one line down to every command and statement in it.
type reading struct {
	shell     *shell.Reader
	catalogue *rule.Catalogue
	scratch   *fileop.Scratch
	written   writtenFiles

	steps   []Step
	matches []rule.Match
	notes   []string
	// deferred are the steps that can be judged only when the whole line is known.
	deferred []int
}

func (g Guard) read(ctx context.Context, request Request, catalogue *rule.Catalogue, assume assumption) (*reading, error) {
	r := &reading{catalogue: catalogue, scratch: fileop.NewScratch(g.Host), written: writtenFiles{}}
	r.shell = shell.NewReader(ctx, shell.Options{
		Dialect:     request.Dialect,
		Aliases:     request.Aliases,
		Dir:         g.Host.Dir,
		LookupEnv:   g.Host.LookupEnv,
		AssumeEmpty: bool(assume),
		Visit:       r.visit,
		WillExist:   r.scratch.WillExist,
	})
	if err := r.shell.Read(request.Line); err != nil {
		return nil, err
	}
	if language, ok := inline.Guess(request.Line); ok {
		r.steps = append(r.steps, Step{Command: &shell.Command{Dir: g.Host.Dir}})
		r.readCode(len(r.steps)-1, argv.Code{Language: language, Text: shell.Literal(request.Line)})
	}
	for _, step := range r.deferred {
		r.judge(step)
	}
	if err := r.shell.ParseError(); err != nil {
		r.notes = append(r.notes, fmt.Sprintf("The line does not parse (%v), so it was checked as well as it could be.", err))
	}
	return r, r.shell.Err()
}

// visit takes in one command and all that it carries, and returns what it prints.
func (r *reading) visit(written *shell.Command) (shell.Word, bool) {
	cmd := argv.Peel(written)
	if !r.shell.Admit(cmd) {
		return shell.Word{}, false
	}

	step := len(r.steps)
	r.steps = append(r.steps, Step{Command: cmd, Ops: fileop.Of(cmd)})
	if cmd.Unordered && len(r.steps[step].Ops) > 0 {
		r.deferred = append(r.deferred, step)
	} else {
		r.judge(step)
	}
	tempName, madeTemp := r.scratch.Record(cmd)
	r.written.record(r.steps[step], r.shell)
	r.written.readScript(cmd, r.shell)

	for _, payload := range argv.Carried(cmd) {
		if payload.Command != nil {
			r.visit(payload.Command)
		} else {
			r.shell.ReadScript(payload.Script)
		}
	}
	for _, code := range argv.Codes(cmd) {
		r.readCode(step, code)
	}
	if madeTemp {
		return tempName, true
	}
	return argv.Output(cmd)
}

// judge matches a step, less the operations that only clean up after the line.
func (r *reading) judge(index int) {
	step := &r.steps[index]
	ops := step.Ops
	cleansUp := func(op fileop.Op) bool { return op.Act.Removes() && r.scratch.Holds(op) }
	if slices.ContainsFunc(ops, r.scratch.Holds) {
		ops = slices.DeleteFunc(slices.Clone(ops), r.scratch.Holds)
	}
	if len(ops) < len(step.Ops) && slices.ContainsFunc(step.Ops, cleansUp) {
		step.Excuses = append(step.Excuses, "a temporary path, or a folder that this line made, holds nothing to lose")
	}
	r.record(index, r.catalogue.MatchCommand(step.Command, ops))
}

func (r *reading) record(step int, outcome rule.Outcome) {
	r.matches = append(r.matches, outcome.Matches...)
	r.steps[step].Excuses = append(r.steps[step].Excuses, outcome.Excuses...)
}

// readCode follows a program in another language that a step runs.
func (r *reading) readCode(step int, code argv.Code) {
	runner := r.steps[step].Command
	for _, effect := range inline.Read(code.Language, code.Text.Text) {
		switch {
		case effect.Statement != nil:
			r.steps[step].Statements = append(r.steps[step].Statements, strings.Join(effect.Statement, " "))
			r.record(step, r.catalogue.MatchStatement(runner, effect.Language, effect.Statement))
		case effect.Command != nil:
			r.visit(argv.Called(runner, code, effect.Command))
		default:
			script := argv.Script(runner, shell.Literal(effect.Script))
			script.Shell.Stdin = shell.Input{}
			r.shell.ReadScript(script)
		}
	}
}

func (r *reading) commands() []*shell.Command {
	commands := make([]*shell.Command, len(r.steps))
	for i, step := range r.steps {
		commands[i] = step.Command
	}
	return commands
}
