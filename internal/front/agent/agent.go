// Package agent speaks the hook protocols of coding agents: it reads the
// command that one is about to run, and answers in that agent's own form.
//
// A hook fails closed. Input that cannot be read, broken settings, a panic or
// a missed deadline all give a refusal that names the cause. It never answers
// "allow" where that would skip the agent's own permission prompt.
//
// The event after a call is the exception: the command has run, so it is never
// checked, audited or refused, whatever is wrong with its payload.
//
// A hook is not shown the options, aliases or unexported variables of the agent's
// shell, so it assumes that shell's defaults. It reads PowerShell as bash.
package agent

import (
	"cmp"
	"context"
	"errors"
	"io"

	"shellfirm/internal/setup/probe"
	"shellfirm/internal/sys/host"
)

// Claude Code, and the agents that also run the hooks written for it.
const (
	claudeCode = "claude-code"
	cursor     = "cursor"
	copilot    = "copilot"
	grok       = "grok"
)

// gemini runs every command with "bash -c".
const gemini = "gemini"

// Hook is one agent's wire format.
type Hook struct {
	// Name is the argument of "shellfirm hook".
	Name  string
	read  func(payload object) (Call, error)
	write func(io.Writer, Call, answer) error
}

// Hooks returns every agent's hook.
func Hooks() []Hook {
	return []Hook{
		{claudeCode, readClaude, writeClaude},
		// Codex takes "ask" for a failed hook and runs the command.
		{"codex", neverAsking("workdir", "Bash"), writeToolUse},
		// Gemini's "ask" is undocumented, and would soften a refusal by the user's own policy into a question.
		// It also hangs a headless run.
		{gemini, neverAsking("dir_path", "run_shell_command"), writeGemini},
		{cursor, readCursor, writeCursor},
		{copilot, readCopilot, writeCopilot},
		// Our plugin sends the tool "bash" in OpenCode 1 and "shell" in 2. Version 1 has no way to ask.
		{"opencode", neverAsking("workdir", "bash", "shell"), writePlugin},
		{"windsurf", readWindsurf, writeObjection},
		{"cline", readCline, writeCline},
		{"qwen", neverAsking("directory", "run_shell_command"), writeToolUse},
		{"crush", neverAsking("working_dir", "bash"), writeDecision},
		{"kiro", readKiro, writeObjection},
		{"goose", readGoose, writeGoose},
		{"droid", neverAsking("cwd", "Execute"), writeToolUse},
		// Our plugin sends each of Amp's shell tools as "Bash".
		{"amp", neverAsking("dir", "Bash"), writePlugin},
	}
}

// Serve answers the one payload on stdin. Its error is an [Objection], or a
// failure to write; the process must exit with 2 for either.
func (hook Hook) Serve(ctx context.Context, h host.Host, stdin io.Reader, stdout io.Writer, warn func(error)) error {
	checked := hook.check(ctx, h, stdin)
	if checked.Call.After {
		var told notice
		if checked.Err == nil {
			told = afterCall(ctx, h, checked.Call)
		}
		// An error would become exit code 2, which agents report as a failure of the call.
		_ = hook.write(stdout, checked.Call, answer{decision: noOpinion, notice: told})
		return nil
	}
	if errors.Is(checked.Err, errProbe) {
		return hook.write(stdout, checked.Call, answer{decision: deny, reason: probe.Refusal()})
	}
	if errors.Is(checked.Err, errOtherTool) {
		return hook.write(stdout, checked.Call, answer{decision: noOpinion})
	}
	// A refusal has the mistakes in its reason. Gemini would read a warning as the answer.
	if checked.Assessment.Verdict.AgentAllowed && hook.Name != "gemini" {
		for _, mistake := range checked.Assessment.Mistakes {
			warn(mistake)
		}
	}
	// A failure to write the log does not change the verdict, and is not reported.
	_ = checked.Record(ctx, h)
	return hook.write(stdout, checked.Call, checked.answer())
}

// check puts the wait for the payload under the same deadline as the verdict.
func (hook Hook) check(ctx context.Context, h host.Host, stdin io.Reader) Checked {
	ctx, cancel := withDeadline(ctx, verdictDeadline)
	defer cancel()
	input := interruptible(ctx, stdin)
	defer input.Close()
	// The deadline ends the input, not the reading, because what has arrived may show an after event.
	call, err := contain(context.WithoutCancel(ctx), func() (Call, error) { return hook.readCall(input) })
	call.Agent = cmp.Or(call.Agent, hook.Name)
	if err != nil || call.After {
		return Checked{Call: call, Err: err}
	}
	if probe.Is(call.Command) {
		return Checked{Call: call, Err: errProbe}
	}
	call.isHook = true
	there := call.Host(h)
	return Check(ctx, h, call).admit(ctx, there).approve(ctx, there, hook.Name)
}

// interruptible returns a reader of r that fails as soon as ctx ends.
func interruptible(ctx context.Context, r io.Reader) io.ReadCloser {
	out, in := io.Pipe()
	go func() {
		_, err := contain(ctx, func() (int64, error) { return io.Copy(in, r) })
		in.CloseWithError(err)
	}()
	return out
}

func (hook Hook) readCall(stdin io.Reader) (Call, error) {
	payload, err := readPayload(stdin)
	if err != nil {
		return Call{}, err
	}
	call, err := hook.read(payload)
	call.After, call.event = payload.isAfter(), payload.text("hook_event_name")
	return call, err
}
