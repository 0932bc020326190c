package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/argv"
	"shellfirm/internal/lang/inline"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/rule"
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
	scratch   *effect.Scratch
	written   writtenFiles

	// anyDialect is set when the caller has not said which shell will run the line.
	anyDialect bool

	steps   []Step
	matches []rule.Match
	notes   []string
	// deferred are the steps that can be judged only when the whole line is known.
	deferred []int
}

func (g Guard) read(ctx context.Context, request Request, catalogue *rule.Catalogue, assume assumption) (*reading, error) {
	r := &reading{catalogue: catalogue, scratch: effect.NewScratch(g.Host), written: writtenFiles{}, anyDialect: request.Dialect == ""}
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

	r.supplyInput(cmd)
	step, ops := len(r.steps), effect.Of(cmd)
	r.steps = append(r.steps, Step{Command: cmd, Ops: ops})
	r.scratch.Vacate(cmd, ops)
	if cmd.Unordered && len(ops) > 0 {
		r.deferred = append(r.deferred, step)
	} else {
		r.judge(step)
	}
	output, known := r.scratch.Record(cmd, ops)
	if !known {
		output, known = r.output(cmd)
	}
	r.noteWrites(r.steps[step])
	r.readCarried(step)
	return output, known
}

// readCarried follows all that a step runs besides itself.
func (r *reading) readCarried(step int) {
	cmd := r.steps[step].Command
	r.readWritten(step)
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
}

// judge matches a step, less the operations that only clean up after the line.
func (r *reading) judge(index int) {
	step := &r.steps[index]
	cleansUp := false
	ops := slices.DeleteFunc(slices.Clone(step.Ops), func(op effect.Op) bool {
		held := r.scratch.Holds(op)
		cleansUp = cleansUp || held && op.Act.Removes()
		return held
	})
	if cleansUp {
		step.Excuses = append(step.Excuses, "a temporary path, or one that this line made, holds nothing to lose")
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
		case r.shell.Err() != nil:
			return
		case effect.Limit != nil:
			r.shell.Refuse((*shell.LimitError)(effect.Limit))
		case effect.Unresolved != nil:
			// The program may also take the path from its arguments.
			r.steps[step].mayChange = slices.Concat(r.steps[step].mayChange, effect.Unresolved.Names, shell.Texts(runner.Args()))
			if effect.Unresolved.Moves && runner.Elsewhere == "" {
				r.scratch.MovedAnywhere()
			}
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
