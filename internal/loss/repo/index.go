package repo

import (
	"slices"

	"shellfirm/internal/effect"
	"shellfirm/internal/lang/shell"
	"shellfirm/internal/sys/host"
	"shellfirm/internal/sys/paths"
)

// follows takes in a command that is not measured, but whose effect on later ones is known. It reports whether the step is one.
func (s *simulation) follows(step *effect.Step) bool {
	g := step.Git
	if _, stopped := g.At.StoppedAt(); stopped || g.At.Root == "" || step.Command.Unordered || !predictable(step) || !staysAt(s.tally.Paths, step.Command, g.At) {
		return false
	}
	state := s.stateOf(g.At)
	switch {
	case isPlainStash(g):
		state.stale, state.stashedBy = state.stale|effect.GitStash, step
	case g.Verb == "apply": // Like any other editor, unless it is told to stage.
		return g.Args.Only("-R", "--reverse", "-v", "--verbose", "--check", "--stat", "--whitespace", "--ignore-whitespace", "--reject", "-p")
	case unstages(step):
		state.unstaged = true
	case stagesAll(step):
		state.recordedBy = append(state.recordedBy, step)
	case g.Verb == effect.GitCommit && len(g.Args.Operands) == 0 && g.Args.Has("-m", "--message") &&
		g.Args.Only("-a", "--all", "-m", "--message", "-q", "--quiet", "-n", "--no-verify", "-s", "--signoff"):
		state.recordedBy = append(state.recordedBy, step)
	default:
		return false
	}
	return true
}

// unstages reports whether a step only gives entries of the index the versions in HEAD.
func unstages(step *effect.Step) bool {
	g := step.Git
	if g.Verb == effect.GitRestore {
		return g.Args.Has("-S", "--staged") && g.Args.Only("-S", "--staged", "-q", "--quiet")
	}
	operands := g.Args.Operands
	// With paths, another revision would be staged. Without, HEAD would move.
	return g.Verb == effect.GitReset && g.Args.Only("-q", "--quiet", "--mixed") &&
		(len(operands) == 0 || g.Args.Dashes == 0 || operands[0].Is("HEAD") || g.Args.Dashes < 0 && host.Exists(step.Command.Path(operands[0])))
}

// stagesAll reports whether a step stages every change in the working tree, new files included.
func stagesAll(step *effect.Step) bool {
	g := step.Git
	if g.Verb != effect.GitAdd || !g.Args.Only("-A", "--all") {
		return false
	}
	return len(g.Args.Operands) == 0 && g.Args.Has("-A", "--all") || slices.Equal(shell.Texts(g.Args.Operands), []string{"."}) && step.Command.Dir == g.At.Root
}

// copiesFiles reports whether a command overwrites tracked files with the versions in the index or a commit, and does no more.
func copiesFiles(g *effect.Git) bool {
	return g.Verb == effect.GitRestore || g.Verb == effect.GitCheckout && g.Paths || g.Verb == effect.GitReset
}

// staysAtHead reports whether a command that [copiesFiles] takes them from the index or HEAD.
func staysAtHead(g *effect.Git) bool {
	operands := g.Args.Operands
	return copiesFiles(g) && !g.Args.Has("-s", "--source") && (len(operands) == 0 || operands[0].Is("HEAD") || g.Verb == effect.GitRestore ||
		g.Verb == effect.GitCheckout && (g.Args.Dashes == 0 || len(operands) == 1))
}

// isCommitted reports whether the command runs straight after a commit of all edits has succeeded, and goes back to that commit.
func (c call) isCommitted() bool {
	step := c.entry.Step
	changesNothing := func(s *effect.Step) bool {
		return s.Git == nil && !s.Opaque && !slices.ContainsFunc(s.Files, func(f effect.File) bool { return !paths.IsStream(f.Real) })
	}
	if len(c.recordedBy) == 0 {
		return false
	}
	steps := slices.DeleteFunc(slices.Clone(c.tally.Plan.Steps), changesNothing)
	at := slices.Index(steps, step)
	// leadsTo reports whether the step at a position was followed, and the next one depends on it.
	leadsTo := func(at int, verb effect.GitVerb) bool {
		if at < 0 || !slices.Contains(c.recordedBy, steps[at]) || steps[at].Git.Verb != verb || steps[at].Git.At != c.Location {
			return false
		}
		return steps[at+1].Command.Requires(steps[at].Command)
	}
	return staysAtHead(step.Git) && leadsTo(at-1, effect.GitCommit) && (steps[at-1].Git.Args.Has("-a", "--all") || leadsTo(at-2, effect.GitAdd))
}

// outdated returns what the commands that were only followed have changed for this one.
func (c call) outdated() (parts effect.GitParts) {
	if c.unstaged && !copiesFiles(c.entry.Step.Git) {
		parts = effect.GitFiles
	}
	for _, step := range c.recordedBy {
		if !c.committed {
			parts |= step.Git.Changes
		}
	}
	return parts
}
